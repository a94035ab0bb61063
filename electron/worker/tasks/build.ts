import { rm } from 'node:fs/promises';
import { failureOf } from '../../../shared/errors.ts';
import type { Analysis } from '../../../shared/model.ts';
import { sum } from '../../../shared/numbers.ts';
import { specsFor } from '../../../shared/plan/outputs.ts';
import { canonical, isSlow, type AnalysisSpec, type VariantSpec } from '../../../shared/plan/specs.ts';
import { type Role } from '../../../shared/roles.ts';
import type { Built, EarlierBuild, Source, TaskInput } from '../../../shared/tasks.ts';
import type { Allowance } from '../allowance.ts';
import { cutOf } from '../atlas/cut.ts';
import { ScratchFault, toContent } from '../content.ts';
import { variantMaker, type Decoded } from '../encode/make-variant.ts';
import { factsOf, openSource, readAs, type OpenedSource } from '../open-source.ts';
import { withoutIdleAlpha } from '../pixels.ts';
import type { Raster } from '../raster.ts';
import { detectRole } from '../role/detect-role.ts';
import { isLookupTable } from '../role/lookup-table.ts';
import { keepDecoded, keptDecoded } from './last-decoded.ts';

async function decodeAs(role: Role, image: OpenedSource, stored?: Raster): Promise<Decoded> {
  const raster = withoutIdleAlpha(await readAs(role, image, stored));
  const floats = await image.readFloats?.();
  image.release(raster);
  return { role, raster, floats };
}

async function analyse(spec: AnalysisSpec, image: OpenedSource): Promise<{ analysis: Analysis; decoded: Decoded }> {
  const stored = spec.role ? undefined : await image.read();
  const { role, reason } = stored ? detectRole(spec.hint, image, stored) : { role: spec.role!, reason: 'Set by you.' };
  const decoded = await decodeAs(role, image, stored);
  const facts = factsOf(image, decoded.raster);
  if (role === 'data' && isLookupTable(decoded.raster)) facts.isLookupTable = true;
  const measures = spec.measures ? await (await import('../measure/measure.ts')).measure(decoded) : undefined;
  const cut = spec.cutting && (await cutOf(decoded.raster, role, facts, spec.cutting));
  return { decoded, analysis: { role, reason, facts, measures, ...(cut && { cut }) } };
}

/** These are encoded a few tiles at a time, in little memory. */
const isSplittable = ({ codec }: VariantSpec): boolean => !!codec && codec !== 'etc1s' && codec !== 'none';

interface Job {
  scratch: string;
  earlier?: EarlierBuild[];
  onProgress?(fraction: number): void;
}

/** One that fails costs only itself. */
async function makeAll(specs: VariantSpec[], decoded: Decoded, { scratch, earlier, onProgress }: Job): Promise<Built> {
  const built: Built = { made: [], failed: [] };
  const makeVariant = variantMaker(decoded);

  const pixels = specs.map(({ width, height }) => width * height);
  const pixelsDone = specs.map(() => 0);

  async function make(spec: VariantSpec, index: number): Promise<Built['made'][number]> {
    const { bytes, ...rest } = await makeVariant(spec, {
      earlier: earlier?.find((build) => canonical(build.spec) === canonical(spec)),
      onProgress(fraction) {
        pixelsDone[index] = fraction * pixels[index]!;
        onProgress?.(sum(pixelsDone) / sum(pixels));
      },
    });
    return { spec, content: await toContent(bytes, scratch), ...rest };
  }

  const results = await Promise.allSettled(specs.map(make));
  for (const [index, result] of results.entries()) {
    if (result.status === 'fulfilled') built.made.push(result.value);
    else built.failed.push({ spec: specs[index]!, failure: failureOf(result.reason, 'encode-failed') });
  }
  const refusal = results.find((result) => result.status === 'rejected' && result.reason instanceof ScratchFault);
  if (!refusal) return built;
  await Promise.allSettled(built.made.map(({ content }) => 'path' in content && rm(content.path)));
  throw (refusal as PromiseRejectedResult).reason;
}

async function decodeFor(specs: VariantSpec[], source: Source, allowance: Allowance): Promise<Decoded> {
  const { role } = specs[0]!;
  if (specs.every(isSplittable)) allowance.expectOnlyBlocks();
  const kept = keptDecoded(source, role);
  if (!kept) return decodeAs(role, await openSource(source, allowance));
  allowance.claim(kept.header, 0);
  return kept.decoded;
}

export async function build(
  { source, scratch, ...order }: TaskInput<'build'>,
  allowance: Allowance,
  onProgress?: Job['onProgress'],
): Promise<Built> {
  if ('specs' in order) {
    const decoded = await decodeFor(order.specs, source, allowance);
    return makeAll(order.specs, decoded, { scratch, earlier: order.earlier, onProgress });
  }
  const image = await openSource(source, allowance);
  const { analysis, decoded } = await analyse(order.analyse, image);
  const missing = specsFor(analysis, order.demands).filter((spec) => !order.have.includes(canonical(spec)));
  if (missing.some(isSlow)) keepDecoded(source, image, decoded);
  const quick = missing.filter((spec) => !isSlow(spec));
  return { analysis, ...(await makeAll(quick, decoded, { scratch, onProgress })) };
}
