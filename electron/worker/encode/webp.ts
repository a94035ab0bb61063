import type { WebpOptions } from 'sharp';
import type { VariantSpec } from '../../../shared/plan/specs.ts';
import { allocateLike, frameOf, pipelineOf } from '../pixels.ts';
import type { Raster } from '../raster.ts';
import { estimateLosslessBytes } from './lossless-size.ts';

export interface Encoded {
  bytes: Buffer;
  isLossless: boolean;
}

/** The most that sharp takes for a loop count or for a delay in milliseconds. */
const LARGEST_TIMING = 65535;
/** On 2,100 pictures from games, lossless never won where its estimate was above the lossy size. This adds a margin. */
const ESTIMATE_MARGIN = 1.5;
/** A larger picture is judged by about this many of its pixels. */
const SAMPLED_PIXELS = 2 ** 15;
const SAMPLED_BANDS = 4;
/** A sample misses what repeats from afar, and pays for its tables and first rows over fewer pixels. */
const SAMPLE_PESSIMISM = 2;
const SAMPLE_OVERHEAD = 2000;

/** A frame that is held too long for sharp goes in several times, and libwebp joins those again. */
function withShortDelays(raster: Raster): Raster {
  const { delays = [], loop = 0 } = raster.animation ?? {};
  if (delays.every((delay) => delay <= LARGEST_TIMING)) return raster;
  const pieces = delays.flatMap((delay, index) =>
    Array.from({ length: Math.ceil(delay / LARGEST_TIMING) || 1 }, (_, piece) => ({
      index,
      delay: Math.min(LARGEST_TIMING, delay - piece * LARGEST_TIMING),
    })),
  );
  const length = raster.data.length / delays.length;
  const data = allocateLike(raster, length * pieces.length);
  for (const [at, { index }] of pieces.entries()) data.set(frameOf(raster, index).data, at * length);
  return { ...raster, data, animation: { loop, delays: pieces.map(({ delay }) => delay) } };
}

export function toWebp(source: Raster, options: WebpOptions): Promise<Buffer> {
  const raster = withShortDelays(source);
  const { animation } = raster;
  // A count that WebP cannot hold is how programs write "for ever".
  const timing = animation && { delay: animation.delays, loop: animation.loop > LARGEST_TIMING ? 0 : animation.loop };
  return pipelineOf(raster)
    .webp({ ...options, ...timing })
    .toBuffer();
}

/** docs/performance.md has what these efforts cost and save. */
function losslessOptions({ width, height, effort, role }: VariantSpec): WebpOptions {
  // For lossless WebP, `quality` is how hard it searches. Pixel art repeats itself, and repays the search.
  if (effort === 'thorough') return { lossless: true };
  if (role === 'pixel') return { lossless: true, effort: 2, quality: 50 };
  // Effort 2 predicts in smaller tiles than 1. That pays on small images, and on large ones mostly costs time.
  return { lossless: true, effort: width * height < 1_000_000 ? 2 : 1, quality: 1 };
}

function bandsOf(raster: Raster): Raster {
  const { width, height, channels } = raster;
  const rows = Math.max(4, Math.round(SAMPLED_PIXELS / SAMPLED_BANDS / width));
  if (height <= 2 * rows * SAMPLED_BANDS) return raster;
  const length = rows * width * channels;
  const data = allocateLike(raster, length * SAMPLED_BANDS);
  for (let band = 0; band < SAMPLED_BANDS; band++) {
    const from = Math.floor(((band + 0.5) * height) / SAMPLED_BANDS - rows / 2) * width * channels;
    data.set(raster.data.subarray(from, from + length), band * length);
  }
  return { ...raster, data, height: rows * SAMPLED_BANDS };
}

/** Flat graphics, gradients and few colours pack smaller losslessly. Photographs are several times larger. */
async function couldBeSmaller(raster: Raster, than: number): Promise<boolean> {
  if (raster.animation) return true;
  const sample = bandsOf(raster);
  if (sample === raster) return estimateLosslessBytes(raster) <= ESTIMATE_MARGIN * than;
  const most = SAMPLE_OVERHEAD + (SAMPLE_PESSIMISM * than * sample.height) / raster.height;
  if (estimateLosslessBytes(sample) > most) return false;
  const trial = await toWebp(sample, { lossless: true, effort: 1, quality: 1 });
  return trial.length <= most;
}

/** `exact` keeps the colour under alpha 0. Keeping mere black would darken lossy edges, and can triple the bytes. */
export async function encodeWebp(
  raster: Raster,
  spec: VariantSpec,
  { hidesColour, keepsFineColour }: { hidesColour: boolean; keepsFineColour: boolean },
): Promise<Encoded> {
  const { kind, role, quality, effort } = spec;
  const lossless = async (): Promise<Encoded> => ({
    bytes: await toWebp(raster, { ...losslessOptions(spec), exact: kind === 'variant' }),
    isLossless: true,
  });
  if (quality === 'lossless') return lossless();
  // libwebp's "sharp YUV" cannot save a stroke either. Near-lossless keeps every pixel's colour, within 8 levels.
  const options = keepsFineColour
    ? { nearLossless: true, quality: 20, effort: 2 }
    : { quality, effort: effort === 'thorough' ? 4 : kind === 'thumbnail' ? 0 : 2 };
  const exact = kind === 'variant' && (hidesColour || role !== 'color');
  const lossy = { bytes: await toWebp(raster, { ...options, exact }), isLossless: false };
  if (kind === 'thumbnail' || !(await couldBeSmaller(raster, lossy.bytes.length))) return lossy;
  const other = await lossless();
  return other.bytes.length <= lossy.bytes.length ? other : lossy;
}
