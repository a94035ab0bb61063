import { codecProblem, type Codec, type GpuFormat } from '../codecs.ts';
import { AssetError } from '../errors.ts';
import type { ImageFacts, Size } from '../model.ts';
import { sum } from '../numbers.ts';
import type { Recipe } from '../recipe.ts';
import { holdsNumbers, type Role } from '../roles.ts';
import { formatCount, formatSize } from '../words.ts';
import { fullLevelCount, levelSizes } from './gpu-bytes.ts';
import { fittedWithin } from './sizes.ts';
import type { VariantSpec } from './specs.ts';

type Asked = Omit<Recipe, 'widths'> & { format: GpuFormat };

/** ETC1S shares one codebook among all its levels and layers, so its encoder must take them at once. */
const MOST_ETC1S_TEXELS = 12 * 2 ** 20;
const LONGEST_ETC1S_SIDE = 16384;
/** The nearest kin of each codec that has no alpha. */
const WITH_ALPHA: Partial<Record<Codec, Codec>> = { bc1: 'bc3', bc4: 'bc7', bc5: 'bc7', bc6h: 'bc7' };

export function usualCodec(facts: Pick<ImageFacts, 'depth'>, role: Role, format: GpuFormat): Codec {
  if (role === 'pixel' || (facts.depth === 16 && holdsNumbers(role))) return 'none';
  return format === 'ktx2' ? 'uastc' : role === 'normal' ? 'bc5' : 'bc7';
}

export const usuallyHasMipmaps = (facts: ImageFacts, role: Role): boolean => role !== 'pixel' && !facts.isLookupTable;

/** The codec asked for, unless that would lose alpha, range, a table's exact values or pixel art's grid. */
function codecFor(facts: ImageFacts, role: Role, layer: Size, asked: Asked): Codec {
  const codec = asked.codec ?? usualCodec(facts, role, asked.format);
  const isOffGrid = role === 'pixel' && (layer.width % 4 > 0 || layer.height % 4 > 0);
  if (codec === 'none' || facts.isLookupTable || isOffGrid || Math.min(layer.width, layer.height) < 4) return 'none';
  if (!facts.hdr) return (facts.hasAlpha && WITH_ALPHA[codec]) || codec;
  // The HDR codecs hold neither alpha nor a value below zero.
  if (facts.hasAlpha || holdsNumbers(role)) return 'none';
  return codec.startsWith('bc') ? 'bc6h' : 'uastc';
}

function assertEtc1sHolds(layer: Size, count: number, mipmaps: boolean): void {
  const fits = (size: Size): boolean =>
    Math.max(size.width, size.height) <= LONGEST_ETC1S_SIDE &&
    count * sum(levelSizes(size, mipmaps ? fullLevelCount(size) : 1).map(({ width, height }) => width * height)) <=
      MOST_ETC1S_TEXELS;
  if (fits(layer)) return;
  let side = Math.floor(Math.max(layer.width, layer.height) / 4) * 4;
  while (side > 4 && !fits(fittedWithin(layer, side))) side -= 4;
  const { width } = fittedWithin(layer, side);
  throw new AssetError(
    'unsuitable-settings',
    `${formatSize(layer)} is too large for ETC1S, which holds ${formatCount(MOST_ETC1S_TEXELS)} texels in all. ` +
      `A maxSize of ${side} (a width of ${width}) would do, and so would uastc.`,
  );
}

/** A still as one GPU texture. `size` is that of all its layers, one under another. */
export function textureAt(facts: ImageFacts, role: Role, size: Size, asked: Asked): VariantSpec {
  const problem = codecProblem(asked.format, asked.codec);
  if (problem) throw new AssetError('unsuitable-settings', problem);
  const count = facts.layers?.count ?? 1;
  const wanted = { width: size.width, height: Math.floor(size.height / count) };
  const codec = codecFor(facts, role, wanted, asked);
  // Direct3D and glTF want whole blocks at the top level, and padding would shift UVs.
  const fitted = (side: number): number => (codec === 'none' ? side : side - (side % 4));
  const layer = { width: fitted(wanted.width), height: fitted(wanted.height) };
  const mipmaps = asked.mipmaps ?? usuallyHasMipmaps(facts, role);
  if (codec === 'etc1s') assertEtc1sHolds(layer, count, mipmaps);
  const keeps16Bits = codec === 'none' && facts.depth === 16 && holdsNumbers(role);
  // Only ETC1S can trade quality for size. Leaving it out of the others' keys spares them a rebuild.
  const quality = codec === 'etc1s' && asked.quality !== 'lossless' ? asked.quality : 100;
  return {
    kind: 'variant',
    role,
    format: asked.format,
    codec,
    mipmaps,
    width: layer.width,
    height: layer.height * count,
    depth: facts.hdr || codec === 'bc6h' ? 32 : keeps16Bits ? 16 : 8,
    quality: codec === 'none' ? 'lossless' : quality,
    effort: codec === 'none' ? 'fast' : asked.effort,
  };
}
