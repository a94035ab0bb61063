import { blockOf, isGpuFormat } from '../codecs.ts';
import { AssetError } from '../errors.ts';
import type { Analysis, Size } from '../model.ts';
import type { Settings } from '../project/schema.ts';
import { formatSize } from '../words.ts';
import type { Cut, Cutting, SpriteEntry } from './model.ts';

/** What the packer is to keep to. */
export interface Geometry {
  /** A page's longest side. */
  limit: number;
  /** What is left of the padding between two extruded borders. */
  gap: number;
  extrude: number;
  /** Every cell starts on a multiple of this, so that no block of a GPU format holds two. */
  grid: number;
  /** A page's sides are multiples of this. */
  step: number;
  powerOfTwo: boolean;
  rotate: boolean;
}

export function geometryOf(settings: Settings): Geometry {
  const { pageSize = 2048, maxSize = Infinity, padding = 2, extrude = 1, format = 'png', codec = 'bc7' } = settings;
  const { powerOfTwo = false, rotate = false } = settings;
  const grid = isGpuFormat(format) ? blockOf[codec].side : 1;
  const step = grid > 1 ? 4 : 1;
  const most = Math.min(pageSize, maxSize);
  const limit = powerOfTwo ? 2 ** (31 - Math.clz32(most)) : most;
  return {
    limit: limit - (limit % step),
    gap: Math.max(0, padding - 2 * extrude),
    extrude,
    grid,
    step,
    powerOfTwo,
    rotate,
  };
}

/** How many steps of the grid a picture's side takes, with its border. */
export const spanOf = (side: number, { gap, extrude, grid }: Geometry): number =>
  Math.ceil((side + 2 * extrude + gap) / grid);

/** How many steps of the grid a page's side has. The last gap need not be on the page. */
export const roomIn = (side: number, { gap, grid }: Geometry): number => Math.floor((side + gap) / grid);

/** Why no page can hold a sprite, if none can. */
export function sizeProblem({ frames }: Cut, geometry: Geometry): string | undefined {
  const room = roomIn(geometry.limit, geometry);
  const large: Size | undefined = frames.find(({ width, height }) => spanOf(Math.max(width, height), geometry) > room);
  if (!large) return undefined;
  return (
    `At ${formatSize(large)}, with its border, it does not fit an atlas page of ${geometry.limit} pixels a side. ` +
    'Allow larger pages, give it a scale, or leave it out of the atlas.'
  );
}

/** Nothing for an image that is in no atlas. It leaves out what would make no difference. */
export function cuttingOf({ atlas, scale = 1, trim = true, flipGreen, alphaCutoff }: Settings): Cutting | undefined {
  if (!atlas) return undefined;
  return { scale, trim, flipGreen: flipGreen || undefined, alphaCutoff: scale < 1 ? alphaCutoff : undefined };
}

/** Throws an AssetError for an image that its atlas cannot hold. */
export function spriteEntryOf(
  { sha256, extension }: { sha256: string; extension: string },
  { facts, role, cut }: Analysis,
  settings: Settings,
): SpriteEntry {
  if (!cut) {
    const lost = facts.hdr ? 'the range of an HDR image' : 'the layers of a cube map or an array';
    throw new AssetError('unsuitable-settings', `An atlas cannot hold ${lost}. Give it "atlas": false.`);
  }
  const problem = sizeProblem(cut, geometryOf(settings));
  if (problem) throw new AssetError('too-large', problem);
  const { hasAlpha, width, height, frames } = facts;
  const pixels = width * height * frames;
  return { original: sha256, extension, role, hasAlpha, pixels, cutting: cuttingOf(settings)!, cut };
}
