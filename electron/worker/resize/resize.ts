import type { Size } from '../../../shared/model.ts';
import type { Shrinking } from '../../../shared/plan/specs.ts';
import type { Role } from '../../../shared/roles.ts';
import { allocateLike, frameOf, framesOf, hasAlphaChannel } from '../pixels.ts';
import type { Raster } from '../raster.ts';
import { holdsUnitVectors } from '../role/normals.ts';
import { tilingOf } from '../role/tiling.ts';
import { renormalise } from '../vectors.ts';
import { asNumbers, type Resizer } from './as-numbers.ts';
import { keepingCoverage } from './coverage.ts';
import { asColour } from './in-light.ts';
import { wrapping, type Filter } from './seams.ts';
import { byWholePixels } from './whole-pixels.ts';

export type { Resizer };

/** `wrap` may also be given for each axis. */
type Options = Omit<Shrinking, 'wrap'> & { wrap?: boolean | { x: boolean; y: boolean } };

function stillResizer(raster: Raster, role: Role, { wrap, alphaCutoff }: Options): Resizer {
  if (role === 'pixel') return async (size) => byWholePixels(raster, size);
  const tiles = typeof wrap === 'boolean' ? { x: wrap, y: wrap } : (wrap ?? tilingOf(raster));
  const plain: Filter = role === 'color' ? asColour : asNumbers;
  const resize = (['x', 'y'] as const).filter((axis) => tiles[axis]).reduce(wrapping, plain)(raster);
  const unit: Resizer =
    role === 'normal' && holdsUnitVectors(raster) ? async (size) => renormalise(await resize(size)) : resize;
  return alphaCutoff !== undefined && hasAlphaChannel(raster) ? keepingCoverage(unit, raster, alphaCutoff) : unit;
}

/** Frames, and the faces of a cube map, lie one under another, and must not run into each other. */
async function oneByOne(
  raster: Raster,
  count: number,
  role: Role,
  size: Size,
  options: Options,
): Promise<Raster['data']> {
  let data: Raster['data'] | undefined;
  for (let index = 0; index < count; index++) {
    const part = await stillResizer(frameOf(raster, index), role, options)(size);
    (data ??= allocateLike(part, part.data.length * count)).set(part.data, index * part.data.length);
  }
  return data!;
}

function anyResizer(raster: Raster, role: Role, options: Options): Resizer {
  if (raster.animation)
    return async (size) => ({
      ...raster,
      ...size,
      data: await oneByOne(raster, framesOf(raster), role, size, { ...options, wrap: options.wrap ?? false }),
    });
  const { layers } = raster;
  if (!layers) return stillResizer(raster, role, options);
  return async (size) => {
    if (size.height % layers.count) return stillResizer(raster, role, { wrap: false })(size);
    const stack = { ...raster, height: raster.height / layers.count };
    const face = { ...size, height: size.height / layers.count };
    const data = await oneByOne(
      stack,
      layers.count,
      role,
      face,
      layers.kind === 'cube' ? { ...options, wrap: false } : options,
    );
    return { ...raster, ...size, data };
  };
}

/** Shrinks one image, as its role asks, to any number of sizes. Each size is worked out once. */
export function resizerFor(raster: Raster, role: Role, options: Options = {}): Resizer {
  const results = new Map([[`${raster.width}x${raster.height}`, Promise.resolve(raster)]]);
  let resize: Resizer | undefined;
  return ({ width, height }) => {
    const key = `${width}x${height}`;
    const result = results.get(key) ?? (resize ??= anyResizer(raster, role, options))({ width, height });
    results.set(key, result);
    return result;
  };
}
