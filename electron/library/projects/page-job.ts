import type { PageOrder } from '../../../shared/atlas/pages.ts';
import { sum } from '../../../shared/numbers.ts';
import type { PageSpec } from '../../../shared/plan/specs.ts';
import type { Content, TaskOutput } from '../../../shared/tasks.ts';
import type { BlobRef } from '../blobs/blob-store.ts';
import { discardFiles, type Vault } from '../blobs/vault.ts';
import { sizingOfPage } from '../executors/page-sizing.ts';
import type { PageOrigin, StoredPage } from '../store/atlas-pages.ts';
import { keyOf } from '../store/builds.ts';
import type { ProjectParts } from './parts.ts';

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
function unchangedSince({ key, spec: before, inputs }: PageOrigin, order: PageOrder): boolean[] | undefined {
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
  // Another version of Artkiln may have drawn the same sprites otherwise.
  if (key !== keyOf(before, inputs)) return undefined;
  const isExact = before.format === 'png' || (before.format === 'webp' && before.quality === 'lossless');
  if (!isExact || placesOf(before) !== placesOf(spec)) return undefined;
  const drawingOf = ({ extension, role, cutting, cells }: PageSpec['readings'][number]): string =>
    [extension, role, cutting.scale, cutting.flipGreen, cutting.alphaCutoff, cells].join();
  return spec.readings.map(
    (reading, index) =>
      inputs[index] === order.inputs[index]!.original && drawingOf(reading) === drawingOf(before.readings[index]!),
  );
}

async function encodePage(
  { store, session, vault, pool }: ProjectParts,
  order: PageOrder,
  previous: StoredPage | undefined,
  signal: AbortSignal,
): Promise<TaskOutput<'page'>> {
  const { spec, inputs } = order;
  const origin = previous && store.atlasPages.originOf(previous.build);
  const unchanged = origin && unchangedSince(origin, order);
  const digests = origin?.spec.format === spec.format ? origin.digests : undefined;
  const drawn = inputs.filter((_, index) => !unchanged?.[index]);
  const blobs = [...new Set(drawn.map(({ original }) => original))].map((sha256) => ({
    sha256,
    size: store.holdings.original(sha256)?.size ?? 0,
  }));
  if (unchanged || digests) blobs.push({ sha256: previous!.sha256, size: previous!.size });
  const { atOnce, ...sizing } = sizingOfPage(spec, drawn);
  const options = { ...sizing, signal, fileSize: sum(blobs.map(({ size }) => size)) };
  const scratch = await session.scratchFolder();
  return lendAll(vault, blobs, (lent) => {
    const content = previous && lent.get(previous.sha256);
    const originals = inputs.map(({ original }, index) => (unchanged?.[index] ? null : lent.get(original)!));
    const { readings: _readings, ...encoding } = spec;
    const earlier = digests && { spec: { ...encoding, kind: 'variant' as const }, content: content!, digests };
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
