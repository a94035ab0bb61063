import type { KTX2GlobalDataBasisLZ } from 'ktx-parse';
import { blockOf, type Codec } from '../../../shared/codecs.ts';
import type { Layers, Size } from '../../../shared/model.ts';

export type PlainFormat = 'rgba8' | `${'r' | 'rgba'}${'16' | '16f' | '32f'}`;
export type BlockFormat = Exclude<Codec, 'none' | 'etc1s'> | 'uastcHdr';
export type TexelFormat = PlainFormat | BlockFormat | 'etc1s' | 'bc2';

interface FormatFacts {
  /** Of a block, which is one texel where there is no compression. */
  side: number;
  bytes: number;
  /** Direct3D's number and Vulkan's. Where there is an sRGB form, its number is the next, unless it is given. */
  dxgi?: number;
  vulkan: number;
  srgb?: true | { vulkan: number };
}

export const texelFormats: Record<TexelFormat, FormatFacts> = {
  rgba8: { side: 1, bytes: 4, dxgi: 28, vulkan: 37, srgb: { vulkan: 43 } },
  r16: { side: 1, bytes: 2, dxgi: 56, vulkan: 70 },
  r16f: { side: 1, bytes: 2, dxgi: 54, vulkan: 76 },
  r32f: { side: 1, bytes: 4, dxgi: 41, vulkan: 100 },
  rgba16: { side: 1, bytes: 8, dxgi: 11, vulkan: 91 },
  rgba16f: { side: 1, bytes: 8, dxgi: 10, vulkan: 97 },
  rgba32f: { side: 1, bytes: 16, dxgi: 2, vulkan: 109 },
  bc1: { ...blockOf.bc1, dxgi: 71, vulkan: 131, srgb: true },
  // It is only ever read.
  bc2: { side: 4, bytes: 16, dxgi: 74, vulkan: 135, srgb: true },
  bc3: { ...blockOf.bc3, dxgi: 77, vulkan: 137, srgb: true },
  bc4: { ...blockOf.bc4, dxgi: 80, vulkan: 139 },
  bc5: { ...blockOf.bc5, dxgi: 83, vulkan: 141 },
  bc6h: { ...blockOf.bc6h, dxgi: 95, vulkan: 143 },
  bc7: { ...blockOf.bc7, dxgi: 98, vulkan: 145, srgb: true },
  astc4x4: { ...blockOf.astc4x4, vulkan: 157, srgb: true },
  astc6x6: { ...blockOf.astc6x6, vulkan: 165, srgb: true },
  astc8x8: { ...blockOf.astc8x8, vulkan: 171, srgb: true },
  uastc: { ...blockOf.uastc, vulkan: 0, srgb: { vulkan: 0 } },
  etc1s: { ...blockOf.etc1s, vulkan: 0, srgb: { vulkan: 0 } },
  uastcHdr: { ...blockOf.uastc, vulkan: 1000066000 },
};

/** All that a DDS or KTX2 file says about its texels. The size is that of one layer. */
export interface TextureHeader extends Size {
  format: TexelFormat;
  layers?: Layers;
  /** `srgb` only in a format that has that form. */
  holds: 'srgb' | 'light' | 'numbers';
  alpha: 'opaque' | 'straight' | 'premultiplied';
}

export interface StoredTexture extends TextureHeader {
  /** Largest first, each with one layer after another, and each of those top row first. */
  levels: Uint8Array[];
  /** Of ETC1S. */
  codebook?: KTX2GlobalDataBasisLZ;
}

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array<ArrayBuffer> {
  return new Uint8Array(buffer as ArrayBuffer, byteOffset, byteLength);
}
