import { MAX_PIXELS, MAX_SIDE } from '../../../shared/limits.ts';
import type { Layers, Size } from '../../../shared/model.ts';
import { bcCodec, type BlockCodec } from './block-compression.ts';
import { BGR555_MASKS, BGR_MASKS, BGRA_MASKS, maskUnpacker, type RowUnpacker } from './packed-pixels.ts';

export type Encoding =
  | { kind: 'blocks'; codec: BlockCodec }
  | { kind: 'hdrBlocks'; codec: BlockCodec }
  | { kind: 'bc6h'; isSigned: boolean }
  | { kind: 'packed'; pixelBytes: number; unpacker: RowUnpacker; lacksBlue?: boolean }
  | { kind: 'float'; sampleBytes: 2 | 4; samples: number };

/** In the last two, a fourth channel is not transparency. */
export type AlphaMode = 'straight' | 'premultiplied' | 'opaque' | 'spare';

export const CUBE_FACES = 6;
export const RGBA_MASKS = [0xff, 0xff00, 0xff0000, 0xff000000];

const bc = (...args: Parameters<typeof bcCodec>): Encoding => ({ kind: 'blocks', codec: bcCodec(...args) });
const floats = (sampleBytes: 2 | 4, samples: number): Encoding => ({ kind: 'float', sampleBytes, samples });
export const masked = (pixelBytes: number, masks: number[]): Encoding => ({
  kind: 'packed',
  pixelBytes,
  unpacker: maskUnpacker(pixelBytes, masks),
  lacksBlue: masks[2] === 0,
});
const shorts = (channels: 3 | 4): Encoding => ({
  kind: 'packed',
  pixelBytes: 2 * channels,
  unpacker: { channels, deep: true, unpack: (row, into) => maskUnpacker(2, [0xffff]).unpack(row, into) },
});

/** By DXGI number in a DX10 header, by the letters or Direct3D 9 number in an older one, and by Vulkan number in KTX2. */
export const encodings: { dxgi: number[]; vulkan?: number[]; codes?: (string | number)[]; encoding: Encoding }[] = [
  { dxgi: [70, 71, 72], vulkan: [131, 132, 133, 134], codes: ['DXT1'], encoding: bc('bc1') },
  { dxgi: [73, 74, 75], vulkan: [135, 136], codes: ['DXT2', 'DXT3'], encoding: bc('bc2') },
  { dxgi: [76, 77, 78], vulkan: [137, 138], codes: ['DXT4', 'DXT5'], encoding: bc('bc3') },
  { dxgi: [79, 80], vulkan: [139], codes: ['ATI1', 'BC4U'], encoding: bc('bc4') },
  { dxgi: [81], vulkan: [140], codes: ['BC4S'], encoding: bc('bc4', true) },
  { dxgi: [82, 83], vulkan: [141], codes: ['ATI2', 'BC5U'], encoding: bc('bc5') },
  { dxgi: [84], vulkan: [142], codes: ['BC5S'], encoding: bc('bc5', true) },
  { dxgi: [94, 95], vulkan: [143], encoding: { kind: 'bc6h', isSigned: false } },
  { dxgi: [96], vulkan: [144], encoding: { kind: 'bc6h', isSigned: true } },
  { dxgi: [97, 98, 99], vulkan: [145, 146], encoding: bc('bc7') },
  { dxgi: [], vulkan: [23, 29], encoding: masked(3, RGBA_MASKS.slice(0, 3)) },
  { dxgi: [27, 28, 29], vulkan: [37, 43], encoding: masked(4, RGBA_MASKS) },
  { dxgi: [87, 90, 91], vulkan: [44, 50], encoding: masked(4, BGRA_MASKS) },
  { dxgi: [88, 92, 93], encoding: masked(4, BGR_MASKS) },
  { dxgi: [23, 24], vulkan: [64], encoding: masked(4, [0x3ff, 0xffc00, 0x3ff00000, 0xc0000000]) },
  { dxgi: [35], vulkan: [77], encoding: masked(4, [0xffff, 0xffff0000, 0]) },
  { dxgi: [48, 49], vulkan: [16, 22], encoding: masked(2, [0xff, 0xff00, 0]) },
  { dxgi: [56], vulkan: [70], encoding: masked(2, [0xffff]) },
  { dxgi: [60, 61, 65], vulkan: [9, 15], encoding: masked(1, [0xff]) },
  { dxgi: [85], vulkan: [4], encoding: masked(2, [0xf800, 0x7e0, 0x1f]) },
  { dxgi: [86], encoding: masked(2, [...BGR555_MASKS, 0x8000]) },
  { dxgi: [115], encoding: masked(2, [0xf00, 0xf0, 0xf, 0xf000]) },
  { dxgi: [11], vulkan: [91], codes: [36], encoding: shorts(4) },
  { dxgi: [], vulkan: [84], encoding: shorts(3) },
  { dxgi: [], vulkan: [90], encoding: floats(2, 3) },
  { dxgi: [54], vulkan: [76], codes: [111], encoding: floats(2, 1) },
  { dxgi: [34], vulkan: [83], codes: [112], encoding: floats(2, 2) },
  { dxgi: [10], vulkan: [97], codes: [113], encoding: floats(2, 4) },
  { dxgi: [41], vulkan: [100], codes: [114], encoding: floats(4, 1) },
  { dxgi: [16], vulkan: [103], codes: [115], encoding: floats(4, 2) },
  { dxgi: [6], vulkan: [106], encoding: floats(4, 3) },
  { dxgi: [2], vulkan: [109], codes: [116], encoding: floats(4, 4) },
];

export function levelBytes(encoding: Encoding, width: number, height: number): number {
  if (encoding.kind === 'packed') return width * height * encoding.pixelBytes;
  if (encoding.kind === 'float') return width * height * encoding.samples * encoding.sampleBytes;
  const block = encoding.kind === 'bc6h' ? { width: 4, height: 4, bytes: 16 } : encoding.codec.block;
  return Math.ceil(width / block.width) * Math.ceil(height / block.height) * block.bytes;
}

/** As many faces or slices as make a strip within the limits. */
export function stackWithinLimits(
  { width, height }: Size,
  stored: number,
  areFaces: boolean,
): { count: number; layers?: Layers } {
  const room = Math.floor(Math.min(MAX_SIDE, MAX_PIXELS / width) / height);
  const isCube = areFaces && room >= CUBE_FACES;
  const count = Math.min(stored, isCube ? room - (room % CUBE_FACES) : room);
  return { count, ...(count > 1 && { layers: { kind: isCube ? 'cube' : 'array', count } }) };
}
