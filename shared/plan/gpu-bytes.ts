import { blockOf } from '../codecs.ts';
import type { Size, VariantTraits } from '../model.ts';
import { sum } from '../numbers.ts';

/** How many levels run from this size down to 1×1. */
export function fullLevelCount({ width, height }: Size): number {
  return 32 - Math.clz32(Math.max(width, height));
}

export function levelSizes({ width, height }: Size, count: number): Size[] {
  return Array.from({ length: count }, (_, level) => ({
    width: Math.max(1, width >> level),
    height: Math.max(1, height >> level),
  }));
}

export function blocksIn({ width, height }: Size, side: number): number {
  return Math.ceil(width / side) * Math.ceil(height / side);
}

type Texture = Pick<VariantTraits, 'width' | 'height' | 'depth' | 'codec' | 'levels' | 'layers' | 'blockBytes'>;

/**
 * Exact for the traits of a GPU texture, which has its own levels. Anything else is unpacked to four channels, and
 * `mipmaps` says whether the engine then makes levels of it.
 */
export function gpuBytesOf(texture: Texture, mipmaps = false): number {
  const { width, height, depth, codec = 'none', layers = 1 } = texture;
  const layer = { width, height: height / layers };
  const { side, bytes } = blockOf[codec];
  const blockBytes = texture.blockBytes ?? (codec === 'none' ? (bytes * depth) / 8 : bytes);
  const sizes = levelSizes(layer, texture.levels ?? (mipmaps ? fullLevelCount(layer) : 1));
  return layers * blockBytes * sum(sizes.map((size) => blocksIn(size, side)));
}
