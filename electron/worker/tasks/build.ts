import { rm } from 'node:fs/promises';
import { failureOf } from '../../../shared/errors.ts';
import type { Analysis } from '../../../shared/model.ts';
import { canonical, isSlow, type AnalysisSpec, type VariantSpec } from '../../../shared/plan/specs.ts';
import { planVariants, specsOf } from '../../../shared/plan/variants.ts';
import { holdsNumbers, type Role } from '../../../shared/roles.ts';
import type { Built, TaskInput } from '../../../shared/tasks.ts';
import type { Allowance } from '../allowance.ts';
import { ScratchFault, toContent } from '../content.ts';
import { encode } from '../encode/encode.ts';
import { factsOf, openSource, readAs, type OpenedSource } from '../open-source.ts';
import { hidesColour, withoutIdleAlpha } from '../pixels.ts';
import type { Raster } from '../raster.ts';
import { resizerFor } from '../resize/resize.ts';
import { thumbnailOf } from '../resize/thumbnail.ts';
import { detectRole } from '../role/detect-role.ts';

async function decodeAs(role: Role, image: OpenedSource, stored?: Raster): Promise<Raster> {
  const raster = withoutIdleAlpha(await readAs(role, image, stored));
  image.release(raster);
  return raster;
}

async function analyse(spec: AnalysisSpec, image: OpenedSource): Promise<{ analysis: Analysis; raster: Raster }> {
  const stored = spec.role ? undefined : await image.read();
  const { role, reason } = stored
    ? detectRole(spec.hint, image.format, stored)
    : { role: spec.role!, reason: 'Set by you.' };
  const raster = await decodeAs(role, image, stored);
  return { raster, analysis: { role, reason, facts: factsOf(image, raster) } };
}

/** All of one role. One that fails costs only itself. */
async function makeAll(specs: VariantSpec[], raster: Raster, isHdr: boolean, scratch: string): Promise<Built> {
  const built: Built = { made: [], failed: [] };
  const role = specs[0]?.role;
  if (!role) return built;
  const resize = resizerFor(raster, role);
  const subject = { role, hidesColour: hidesColour(raster) };

  async function make(spec: VariantSpec): Promise<Built['made'][number]> {
    const pixels = await (spec.kind === 'variant' ? resize(spec) : thumbnailOf(raster, resize, spec));
    const content = await toContent(await encode(pixels, spec, subject), scratch);
    const { format, width, height, depth, quality } = spec;
    const toneMapped = isHdr && !holdsNumbers(spec.role);
    return { spec, content, traits: { format, width, height, depth, lossless: quality === 'lossless', toneMapped } };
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
  if ('specs' in order) return makeAll(order.specs, await decodeAs(order.specs[0]!.role, image), image.hdr, scratch);
  const { analysis, raster } = await analyse(order.analyse, image);
  const { facts, role } = analysis;
  const specs = specsOf(planVariants(facts, role, order.recipes[role])).filter(
    (spec) => !isSlow(spec) && !order.have.includes(canonical(spec)),
  );
  return { analysis, ...(await makeAll(specs, raster, image.hdr, scratch)) };
}
