import { sum } from '../../../../shared/numbers.ts';
import { levelSizes } from '../../../../shared/plan/gpu-bytes.ts';
import { loadBasis, withHandle, type Basis } from '../../gpu/basis.ts';
import { bytesOf, type StoredTexture, type TextureHeader } from '../../gpu/stored-texture.ts';
import type { Raster } from '../../raster.ts';
import { interleave } from './interleave.ts';

interface Settings {
  /** From 1 to 100. */
  quality: number;
  isThorough: boolean;
}

const ETC1S = 0;
const CODEBOOK_ROOM = 2 ** 20;

/** Quality 80, the usual one, is the encoder's own usual 128, and 100 is its 255. */
const encoderQuality = (quality: number): number =>
  Math.round(quality <= 80 ? quality * 1.6 : 128 + (quality - 80) * 6.35);

/** The encoder takes no mipmaps but its own. A .basis file, though, may hold images of any sizes under one codebook. */
function basisFileOf(
  basis: Basis,
  header: TextureHeader,
  levels: Raster[],
  { quality, isThorough }: Settings,
): Uint8Array {
  const layerCount = header.layers?.count ?? 1;
  const isPicture = header.holds === 'srgb';
  return withHandle(new basis.BasisEncoder(), (encoder) => {
    for (const [index, { width, height }] of levelSizes(header, levels.length).entries()) {
      const layerBytes = width * height * 4;
      const rgba = new Uint8Array(layerBytes * layerCount);
      interleave(levels[index]!, 'rgba8', rgba);
      for (let layer = 0; layer < layerCount; layer++)
        encoder.setSliceSourceImage(
          index * layerCount + layer,
          rgba.subarray(layer * layerBytes, (layer + 1) * layerBytes),
          width,
          height,
          0,
        );
    }
    encoder.setStatusOutput(false);
    encoder.setFormatMode(ETC1S);
    encoder.setCreateKTX2File(false);
    encoder.setTexType(0);
    encoder.setCheckForAlpha(false);
    encoder.setForceAlpha(header.alpha !== 'opaque');
    encoder.setPerceptual(isPicture);
    // These give up accuracy where an eye would not notice, but lighting would.
    encoder.setNoSelectorRDO(!isPicture);
    encoder.setNoEndpointRDO(!isPicture);
    encoder.setQualityLevel(encoderQuality(quality));
    encoder.setETC1SCompressionLevel(isThorough ? 5 : 1);
    const file = new Uint8Array(sum(levels.map(({ width, height }) => width * height)) + CODEBOOK_ROOM);
    const length = encoder.encode(file);
    if (length === 0) throw new Error('The etc1s encoder refused the image.');
    return file.subarray(0, length);
  });
}

/** In one call that cannot be split, followed or reused, since every block shares one codebook. */
export async function encodeEtc1s(header: TextureHeader, images: Raster[], settings: Settings): Promise<StoredTexture> {
  const basis = await loadBasis();
  const file = basisFileOf(basis, header, images, settings);
  const layerCount = header.layers?.count ?? 1;
  const part = (start: number, length: number): Uint8Array<ArrayBuffer> =>
    bytesOf(file.subarray(start, start + length));
  return withHandle(new basis.BasisFile(file), (opened) => {
    const places = opened.getFileDesc();
    const codebook: StoredTexture['codebook'] = {
      endpointCount: places.numEndpoints,
      selectorCount: places.numSelectors,
      endpointsData: part(places.endpointPaletteOfs, places.endpointPaletteLen),
      selectorsData: part(places.selectorPaletteOfs, places.selectorPaletteLen),
      tablesData: part(places.tablesOfs, places.tablesLen),
      extendedData: new Uint8Array(),
      imageDescs: [],
    };
    const levels = images.map((_, level) => {
      const slices: Uint8Array[] = [];
      for (let layer = 0, at = 0; layer < layerCount; layer++) {
        const { rgbFileOfs, rgbFileLen, alphaFileOfs, alphaFileLen } = opened.getImageLevelDesc(
          level * layerCount + layer,
          0,
        );
        slices.push(part(rgbFileOfs, rgbFileLen), part(alphaFileOfs, alphaFileLen));
        codebook.imageDescs.push({
          imageFlags: 0,
          rgbSliceByteOffset: at,
          rgbSliceByteLength: rgbFileLen,
          alphaSliceByteOffset: alphaFileLen && at + rgbFileLen,
          alphaSliceByteLength: alphaFileLen,
        });
        at += rgbFileLen + alphaFileLen;
      }
      return Buffer.concat(slices);
    });
    return { ...header, levels, codebook };
  });
}
