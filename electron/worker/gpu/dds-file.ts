import { blocksIn } from '../../../shared/plan/gpu-bytes.ts';
import { bytesOf, texelFormats, type StoredTexture } from './stored-texture.ts';

export const DX10_HEADER_BYTES = 148;
const [CAPS, HEIGHT, WIDTH, PITCH, PIXEL_FORMAT, MIP_COUNT, LINEAR_SIZE] = [1, 2, 4, 8, 0x1000, 0x20000, 0x80000];
const [COMPLEX, TEXTURE, MIPMAP, WHOLE_CUBE] = [8, 0x1000, 0x400000, 0xfe00];
const [HAS_CODE, TEXTURE_2D, IS_CUBE] = [4, 3, 4];
const ALPHA_MODES = { straight: 1, premultiplied: 2, opaque: 3 };

const code = (letters: string): number => Buffer.from(letters).readUInt32LE();

/** Always with the DX10 header, since no other can say sRGB. */
function headerOf({ format, width, height, layers, holds, alpha, levels }: StoredTexture): Uint8Array {
  const { side, bytes, dxgi } = texelFormats[format];
  const [hasMips, isCube, isPlain] = [levels.length > 1, layers?.kind === 'cube', side === 1];
  const words = new Uint32Array(DX10_HEADER_BYTES / 4);
  const flags = CAPS | HEIGHT | WIDTH | PIXEL_FORMAT | (isPlain ? PITCH : LINEAR_SIZE) | (hasMips ? MIP_COUNT : 0);
  const pitchOrSize = bytes * (isPlain ? width : blocksIn({ width, height }, side));
  words.set([code('DDS '), 124, flags, height, width, pitchOrSize, 0, levels.length]);
  words.set([32, HAS_CODE, code('DX10')], 19);
  words.set([TEXTURE | (hasMips ? MIPMAP : 0) | (hasMips || isCube ? COMPLEX : 0), isCube ? WHOLE_CUBE : 0], 27);
  const arraySize = (layers?.count ?? 1) / (isCube ? 6 : 1);
  words.set([dxgi! + Number(holds === 'srgb'), TEXTURE_2D, isCube ? IS_CUBE : 0, arraySize, ALPHA_MODES[alpha]], 32);
  return bytesOf(words);
}

/** Views of the levels in a file's order: all of one layer, then all of the next. */
function inFileOrder({ levels, layers }: StoredTexture): Uint8Array[] {
  const count = layers?.count ?? 1;
  return Array.from({ length: count }, (_, layer) =>
    levels.map((level) => level.subarray((layer * level.length) / count, ((layer + 1) * level.length) / count)),
  ).flat();
}

export function writeDds(texture: StoredTexture): Buffer {
  return Buffer.concat([headerOf(texture), ...inFileOrder(texture)]);
}

/** Fills a texture's levels from a file that `writeDds` made of one just like it. */
export function fillFromDds(texture: StoredTexture, file: Uint8Array): void {
  let at = DX10_HEADER_BYTES;
  for (const part of inFileOrder(texture)) part.set(file.subarray(at, (at += part.length)));
}
