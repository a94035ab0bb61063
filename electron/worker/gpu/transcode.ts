import { withHandle, type Basis, type TextureFile } from './basis.ts';

const TARGETS = { rgba8: 13, bc6h: 22, rgba16f: 25 };
export type TranscodeTarget = keyof typeof TARGETS;
/** A GPU does none, and the module would for the largest ASTC blocks. */
const NO_DEBLOCKING = 128;

export interface ImageIndex {
  level: number;
  layer: number;
  face: number;
}

/** Images of a whole DDS or KTX2 file, decoded or in another codec. */
export function transcode(
  basis: Basis,
  file: Uint8Array,
  target: TranscodeTarget,
  images: ImageIndex[] = [{ level: 0, layer: 0, face: 0 }],
): Uint8Array[] {
  const opened: TextureFile = file[0] === 0xab ? new basis.KTX2File(file) : new basis.DDSFile(file);
  return withHandle(opened, () => {
    if (!opened.isValid() || !opened.startTranscoding()) throw new Error('its header makes no sense');
    return images.map(({ level, layer, face }) => {
      const out = new Uint8Array(opened.getImageTranscodedSizeInBytes(level, layer, face, TARGETS[target]));
      if (opened.transcodeImageWithFlags(out, level, layer, face, TARGETS[target], NO_DEBLOCKING, -1, -1)) return out;
      throw new Error('some of its blocks make no sense');
    });
  });
}
