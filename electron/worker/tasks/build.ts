import { rm } from 'node:fs/promises';
import { failureOf } from '../../../shared/errors.ts';
import type { Analysis } from '../../../shared/model.ts';
import { specsFor } from '../../../shared/plan/outputs.ts';
import { canonical, isSlow, type AnalysisSpec, type VariantSpec } from '../../../shared/plan/specs.ts';
import { type Role } from '../../../shared/roles.ts';
import type { Built, TaskInput } from '../../../shared/tasks.ts';
import type { Allowance } from '../allowance.ts';
import { ScratchFault, toContent } from '../content.ts';
import { variantMaker, type Decoded } from '../encode/make-variant.ts';
import { factsOf, openSource, readAs, type OpenedSource } from '../open-source.ts';
import { withoutIdleAlpha } from '../pixels.ts';
import type { Raster } from '../raster.ts';
import { detectRole } from '../role/detect-role.ts';
import { isLookupTable } from '../role/lookup-table.ts';

async function decodeAs(role: Role, image: OpenedSource, stored?: Raster): Promise<Decoded> {
  const raster = withoutIdleAlpha(await readAs(role, image, stored));
  const floats = await image.readFloats?.();
  image.release(raster);
  return { role, raster, floats };
}

async function analyse(spec: AnalysisSpec, image: OpenedSource): Promise<{ analysis: Analysis; decoded: Decoded }> {
  const stored = spec.role ? undefined : await image.read();
  const { role, reason } = stored
    ? detectRole(spec.hint, image.format, stored)
    : { role: spec.role!, reason: 'Set by you.' };
  const decoded = await decodeAs(role, image, stored);
  const facts = factsOf(image, decoded.raster);
  if (role === 'data' && isLookupTable(decoded.raster)) facts.isLookupTable = true;
  return { decoded, analysis: { role, reason, facts } };
}

/** One that fails costs only itself. */
async function makeAll(specs: VariantSpec[], decoded: Decoded, scratch: string): Promise<Built> {
  const built: Built = { made: [], failed: [] };
  const makeVariant = variantMaker(decoded);

  async function make(spec: VariantSpec): Promise<Built['made'][number]> {
    const { bytes, traits } = await makeVariant(spec);
    return { spec, content: await toContent(bytes, scratch), traits };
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

export async function build({ source, scratch, ...order }: TaskInput<'build'>, allowance: Allowance): Promise<Built> {
  const image = await openSource(source, allowance);
  if ('specs' in order) return makeAll(order.specs, await decodeAs(order.specs[0]!.role, image), scratch);
  const { analysis, decoded } = await analyse(order.analyse, image);
  const specs = specsFor(analysis, order.demands).filter(
    (spec) => !isSlow(spec) && !order.have.includes(canonical(spec)),
  );
  return { analysis, ...(await makeAll(specs, decoded, scratch)) };
}
