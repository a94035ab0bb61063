import { bc1, bc2, bc3, bc4, bc5, type BlockCodec } from './block-compression.ts';
import { requireLength, unsupported } from './faults.ts';
import {
  BGR555_MASKS,
  BGR_MASKS,
  BGRA_MASKS,
  maskUnpacker,
  paletteUnpacker,
  type RowUnpacker,
} from './packed-pixels.ts';

export type Encoding =
  | { kind: 'blocks'; codec: BlockCodec }
  | { kind: 'bc7' }
  | { kind: 'packed'; pixelBytes: number; unpacker: RowUnpacker; lacksBlue?: boolean }
  | { kind: 'float'; sampleBytes: 2 | 4; samples: number };

export interface DdsLayout {
  encoding: Encoding;
  /** Of the largest level of the first face or slice. */
  start: number;
  /** A spare fourth channel is not transparency. */
  alpha: 'straight' | 'premultiplied' | 'spare';
}

export const DDS_HEADER_BYTES = 128;
const [HAS_ALPHA, ALPHA_ONLY, HAS_CODE, HAS_PALETTE, LUMINANCE, SIGNED] = [1, 2, 4, 0x20, 0x20000, 0xc0000];
const RGBA_MASKS = [0xff, 0xff00, 0xff0000, 0xff000000];
/** Unknown, straight, premultiplied, opaque and custom. */
const ALPHA_MODES = ['straight', 'straight', 'premultiplied', 'spare', 'spare'] as const;
const EXPORT_AS = 'PNG, TGA, EXR, or a DDS that is uncompressed, BC1–BC5 or BC7';

const blocks = (codec: BlockCodec): Encoding => ({ kind: 'blocks', codec });
const floats = (sampleBytes: 2 | 4, samples: number): Encoding => ({ kind: 'float', sampleBytes, samples });
const masked = (pixelBytes: number, masks: number[]): Encoding => ({
  kind: 'packed',
  pixelBytes,
  unpacker: maskUnpacker(pixelBytes, masks),
  lacksBlue: masks[2] === 0,
});
const rgba16: Encoding = {
  kind: 'packed',
  pixelBytes: 8,
  unpacker: { channels: 4, deep: true, unpack: (row, into) => maskUnpacker(2, [0xffff]).unpack(row, into) },
};

/** By DXGI number in a DX10 header, and by the letters or Direct3D 9 number in an older one. */
const encodings: { dxgi: number[]; codes?: (string | number)[]; encoding: Encoding }[] = [
  { dxgi: [70, 71, 72], codes: ['DXT1'], encoding: blocks(bc1) },
  { dxgi: [73, 74, 75], codes: ['DXT2', 'DXT3'], encoding: blocks(bc2) },
  { dxgi: [76, 77, 78], codes: ['DXT4', 'DXT5'], encoding: blocks(bc3) },
  { dxgi: [79, 80], codes: ['ATI1', 'BC4U'], encoding: blocks(bc4(false)) },
  { dxgi: [81], codes: ['BC4S'], encoding: blocks(bc4(true)) },
  { dxgi: [82, 83], codes: ['ATI2', 'BC5U'], encoding: blocks(bc5(false)) },
  { dxgi: [84], codes: ['BC5S'], encoding: blocks(bc5(true)) },
  { dxgi: [97, 98, 99], encoding: { kind: 'bc7' } },
  { dxgi: [27, 28, 29], encoding: masked(4, RGBA_MASKS) },
  { dxgi: [87, 90, 91], encoding: masked(4, BGRA_MASKS) },
  { dxgi: [88, 92, 93], encoding: masked(4, BGR_MASKS) },
  { dxgi: [23, 24], encoding: masked(4, [0x3ff, 0xffc00, 0x3ff00000, 0xc0000000]) },
  { dxgi: [35], encoding: masked(4, [0xffff, 0xffff0000, 0]) },
  { dxgi: [48, 49], encoding: masked(2, [0xff, 0xff00, 0]) },
  { dxgi: [56], encoding: masked(2, [0xffff]) },
  { dxgi: [60, 61, 65], encoding: masked(1, [0xff]) },
  { dxgi: [85], encoding: masked(2, [0xf800, 0x7e0, 0x1f]) },
  { dxgi: [86], encoding: masked(2, [...BGR555_MASKS, 0x8000]) },
  { dxgi: [115], encoding: masked(2, [0xf00, 0xf0, 0xf, 0xf000]) },
  { dxgi: [11], codes: [36], encoding: rgba16 },
  { dxgi: [54], codes: [111], encoding: floats(2, 1) },
  { dxgi: [34], codes: [112], encoding: floats(2, 2) },
  { dxgi: [10], codes: [113], encoding: floats(2, 4) },
  { dxgi: [41], codes: [114], encoding: floats(4, 1) },
  { dxgi: [16], codes: [115], encoding: floats(4, 2) },
  { dxgi: [6], encoding: floats(4, 3) },
  { dxgi: [2], codes: [116], encoding: floats(4, 4) },
];

function dx10Layout(bytes: Buffer): DdsLayout {
  const start = DDS_HEADER_BYTES + 20;
  requireLength(bytes, start);
  const format = bytes.readUInt32LE(128);
  if (format >= 94 && format <= 96) throw unsupported('a DDS compressed as BC6H', 'EXR or Radiance HDR');
  const known = encodings.find(({ dxgi }) => dxgi.includes(format));
  if (!known) throw unsupported(`a DDS in DXGI format ${format}`, EXPORT_AS);
  return { encoding: known.encoding, start, alpha: ALPHA_MODES[bytes[144]! & 7] ?? 'straight' };
}

function codedLayout(bytes: Buffer): DdsLayout {
  const number = bytes.readUInt32LE(84);
  const code = number < 256 ? number : bytes.toString('latin1', 84, 88);
  if (code === 'DX10') return dx10Layout(bytes);
  const known = encodings.find(({ codes }) => codes?.includes(code));
  if (!known) throw unsupported(`a DDS in format ${JSON.stringify(code)}`, EXPORT_AS);
  return {
    encoding: known.encoding,
    start: DDS_HEADER_BYTES,
    alpha: code === 'DXT2' || code === 'DXT4' ? 'premultiplied' : 'straight',
  };
}

function masksOf(bytes: Buffer, flags: number, bits: number): number[] {
  const [red = 0, green = 0, blue = 0, alpha = 0] = [92, 96, 100, 104].map((at) => bytes.readUInt32LE(at));
  if (flags & ALPHA_ONLY && !red) return [alpha];
  // Some programs fill in the masks of a grey picture as if it were 32-bit colour.
  if (flags & LUMINANCE && (!red || Math.max(red, alpha) >= 2 ** bits)) return bits === 16 ? [0xff, 0xff00] : [0xff];
  const colours = flags & LUMINANCE || !(green || blue) ? [red] : [red, green, blue];
  return flags & HAS_ALPHA && alpha ? [...colours, alpha] : colours;
}

export function ddsLayout(bytes: Buffer): DdsLayout {
  const flags = bytes.readUInt32LE(80);
  if (flags & HAS_CODE) return codedLayout(bytes);
  if (flags & HAS_PALETTE) {
    const unpacker = paletteUnpacker(8, {
      table: bytes.subarray(DDS_HEADER_BYTES),
      entries: maskUnpacker(4, RGBA_MASKS),
      count: 256,
    });
    return {
      encoding: { kind: 'packed', pixelBytes: 1, unpacker },
      start: DDS_HEADER_BYTES + 1024,
      alpha: 'straight',
    };
  }
  const bits = bytes.readUInt32LE(88);
  if (flags & SIGNED || ![8, 16, 24, 32].includes(bits)) throw unsupported('a rare kind of DDS', EXPORT_AS);
  return { encoding: masked(bits / 8, masksOf(bytes, flags, bits)), start: DDS_HEADER_BYTES, alpha: 'straight' };
}
