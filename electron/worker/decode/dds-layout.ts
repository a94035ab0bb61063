import { requireLength, unsupported } from './faults.ts';
import { maskUnpacker, paletteUnpacker } from './packed-pixels.ts';
import { encodings, masked, RGBA_MASKS, type AlphaMode, type Encoding } from './texture-encodings.ts';

export interface DdsLayout {
  encoding: Encoding;
  /** Of the largest level of the first face or slice. */
  start: number;
  alpha: AlphaMode;
}

export const DDS_HEADER_BYTES = 128;
const [HAS_ALPHA, ALPHA_ONLY, HAS_CODE, HAS_PALETTE, LUMINANCE, SIGNED] = [1, 2, 4, 0x20, 0x20000, 0xc0000];
/** Unknown, straight, premultiplied, opaque and custom. */
const ALPHA_MODES = ['straight', 'straight', 'premultiplied', 'opaque', 'spare'] as const;
const EXPORT_AS = 'PNG, TGA, EXR, or a DDS that is uncompressed or BC1–BC7';

function dx10Layout(bytes: Buffer): DdsLayout {
  const start = DDS_HEADER_BYTES + 20;
  requireLength(bytes, start);
  const format = bytes.readUInt32LE(128);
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
