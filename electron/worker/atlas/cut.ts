import { hash } from 'node:crypto';
import type { Cut, Cutting } from '../../../shared/atlas/model.ts';
import type { Rect } from '../../../shared/covers/model.ts';
import type { ImageFacts } from '../../../shared/model.ts';
import { sizeAtScale, wholeFactorFor } from '../../../shared/plan/variants.ts';
import { holdsNumbers, type Role } from '../../../shared/roles.ts';
import { interleave } from '../encode/texture/interleave.ts';
import { frameOf, framesOf, to8Bits } from '../pixels.ts';
import type { Raster } from '../raster.ts';
import { cropOf } from '../regions.ts';
import { resizerFor } from '../resize/resize.ts';
import { withGreenFlipped } from '../vectors.ts';

/** From 8 bits, in any channels. */
export function toRgba(raster: Raster): Raster {
  if (raster.channels === 4) return raster;
  const data = new Uint8Array((raster.data.length / raster.channels) * 4);
  interleave(raster, 'rgba8', data);
  return { ...raster, data, channels: 4 };
}

/** An image's frames as a page takes them: shrunk, and in RGBA of 8 bits. */
export async function spriteFrames(raster: Raster, role: Role, facts: ImageFacts, cutting: Cutting): Promise<Raster[]> {
  const { scale, flipGreen, alphaCutoff } = cutting;
  const own = flipGreen && role === 'normal' ? withGreenFlipped(raster) : raster;
  const shrunk = await resizerFor(own, role, { wrap: false, alphaCutoff })(sizeAtScale(facts, role, scale));
  const whole = toRgba(to8Bits(shrunk));
  return Array.from({ length: framesOf(raster) }, (_, index) => frameOf(whole, index));
}

/** One pixel where nothing is visible, since engines take no empty frame. */
function visiblePartOf({ data, width, height }: Raster): Rect {
  let [left, right, top, bottom] = [width, -1, -1, -1];
  for (let y = 0; y < height; y++) {
    const alphas = y * width * 4 + 3;
    let [first, last] = [0, width - 1];
    while (first < width && data[alphas + first * 4] === 0) first++;
    if (first === width) continue;
    while (data[alphas + last * 4] === 0) last--;
    left = Math.min(left, first);
    right = Math.max(right, last);
    if (top < 0) top = y;
    bottom = y;
  }
  if (top < 0) return { x: 0, y: 0, width: 1, height: 1 };
  return { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
}

/** Nothing for an image that no page can hold. */
export async function cutOf(raster: Raster, role: Role, facts: ImageFacts, cutting: Cutting): Promise<Cut | undefined> {
  if (facts.hdr || facts.layers) return undefined;
  const pictures = await spriteFrames(raster, role, facts, cutting);
  const { width, height } = pictures[0]!;
  const frames = pictures.map((picture, index) => {
    // In a map, what lies under alpha 0 may matter as much as the rest.
    const box = cutting.trim && !holdsNumbers(role) ? visiblePartOf(picture) : { x: 0, y: 0, width, height };
    const digest = `${box.width} ${hash('sha256', cropOf(picture, box).data, 'base64').slice(0, 24)}`;
    return { ...box, digest, duration: raster.animation?.delays[index] };
  });
  const scale = facts.isLookupTable ? 1 : role === 'pixel' ? 1 / wholeFactorFor(cutting.scale) : cutting.scale;
  return { width, height, scale, frames };
}
