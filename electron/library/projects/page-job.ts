import type { PageOrder } from '../../../shared/atlas/pages.ts';
import { MiB } from '../../../shared/numbers.ts';
import { isSlow, type PageSpec } from '../../../shared/plan/specs.ts';
import type { Content, TaskOutput, TileDigests } from '../../../shared/tasks.ts';
import type { BlobRef } from '../blobs/blob-store.ts';
import { discardFiles, type Vault } from '../blobs/vault.ts';
import type { StoredPage } from '../store/atlas-pages.ts';
import type { ProjectParts } from './parts.ts';

/** What the hungriest encoder holds, and what decoding and shrinking a sprite may. */
const BYTES_PER_PIXEL = 40;
const SPRITES_AT_ONCE = 4;
const LARGEST_SMALL_SPRITE = 1024 * 1024;
const SLOW_PATIENCE = 6;

type Lent = Map<string, Content>;

async function lendAll<Result>(
  vault: Vault,
  blobs: BlobRef[],
  borrower: (lent: Lent) => Promise<Result>,
  lent: Lent = new Map(),
): Promise<Result> {
  // Unwinds the stack, which thousands of sprites would overflow.
  await Promise.resolve();
  const blob = blobs.pop();
  if (!blob) return borrower(lent);
  return vault.lend(blob, (content) => lendAll(vault, blobs, borrower, lent.set(blob.sha256, content)));
}

/** Which sprites an exact, earlier version of a page already shows. Nothing if it cannot be painted over. */
function unchangedSince(before: PageSpec, inputs: string[], order: PageOrder): boolean[] | undefined {
  const { spec } = order;
  const placesOf = ({ format, width, height, role, hasAlpha, extrude, readings }: PageSpec): string =>
    JSON.stringify([
      format,
      width,
      height,
      role,
      hasAlpha,
      extrude,
      readings.map(({ cells }) => cells.map((cell) => cell.slice(3))),
    ]);
  const isExact = before.format === 'png' || (before.format === 'webp' && before.quality === 'lossless');
  if (!isExact || placesOf(before) !== placesOf(spec)) return undefined;
  const lookOf = ({ extension, role, cutting, cells }: PageSpec['readings'][number]): string =>
    [extension, role, cutting.scale, cutting.flipGreen, cutting.alphaCutoff, cells].join();
  return spec.readings.map(
    (reading, index) =>
      inputs[index] === order.inputs[index]!.original && lookOf(reading) === lookOf(before.readings[index]!),
  );
}

async function encodePage(
  { store, session, vault, pool }: ProjectParts,
  order: PageOrder,
  previous: StoredPage | undefined,
  signal: AbortSignal,
): Promise<TaskOutput<'page'>> {
  const { spec, inputs } = order;
  const recipe = previous && store.atlasPages.recipeOf(previous.build);
  const unchanged = recipe && unchangedSince(JSON.parse(recipe.spec) as PageSpec, recipe.inputs, order);
  const digests = previous?.traits.format === spec.format && recipe?.result;
  const drawn = inputs.filter((_, index) => !unchanged?.[index]);
  const blobs = [...new Set(drawn.map(({ original }) => original))].map((sha256) => ({
    sha256,
    size: store.holdings.original(sha256)?.size ?? 0,
  }));
  if (unchanged || digests) blobs.push({ sha256: previous!.sha256, size: previous!.size });
  const largest = drawn.reduce((most, { pixels }) => Math.max(most, pixels), 0);
  const atOnce = largest > LARGEST_SMALL_SPRITE ? 1 : SPRITES_AT_ONCE;
  const options = {
    signal,
    fileSize: blobs.reduce((total, { size }) => total + size, 0),
    allowance: 32 * MiB + BYTES_PER_PIXEL * (spec.width * spec.height + atOnce * largest),
    load: 1,
    isSlow: isSlow(spec),
    patience: isSlow(spec) ? SLOW_PATIENCE : 1,
  };
  const scratch = await session.scratchFolder();
  return lendAll(vault, blobs, (lent) => {
    const content = previous && lent.get(previous.sha256);
    const originals = inputs.map(({ original }, index) => (unchanged?.[index] ? null : lent.get(original)!));
    const { readings: _readings, ...encoding } = spec;
    const earlier = digests
      ? {
          spec: { ...encoding, kind: 'variant' as const },
          content: content!,
          digests: JSON.parse(digests) as TileDigests,
        }
      : undefined;
    return pool.run('page', { spec, originals, base: unchanged && content, earlier, atOnce, scratch }, options);
  });
}

/** Builds a page and enters it under its key. `previous` saves time, and never changes the result. Returns its hash. */
export async function buildPage(
  parts: ProjectParts,
  order: PageOrder,
  previous: StoredPage | undefined,
  signal: AbortSignal,
): Promise<string> {
  const { store, vault } = parts;
  const { content, traits, digests } = await encodePage(parts, order, previous, signal);
  const { sha256, size } = content;
  const inputs = order.inputs.map(({ original }) => original);
  try {
    await vault.put([content], () => {
      if (inputs.every((input) => store.holdings.hasOriginal(input)))
        store.builds.finish(order.spec, inputs, {
          result: digests,
          artifacts: [{ sha256, size, description: traits }],
        });
    });
  } finally {
    await discardFiles([content]);
  }
  return sha256;
}
