import { rm } from 'node:fs/promises';
import { failureOf } from '../../../shared/errors.ts';
import type { Analysis } from '../../../shared/model.ts';
import { planVariants, specsOf, type VariantSpec } from '../../../shared/planner.ts';
import { holdsNumbers } from '../../../shared/roles.ts';
import type { Derived, TaskInput } from '../../../shared/tasks.ts';
import type { Allowance } from '../allowance.ts';
import { ScratchFault, toContent } from '../content.ts';
import { factsOf, openSource, readAs } from '../open-source.ts';
import type { Raster } from '../raster.ts';
import { encode } from '../render/encode.ts';
import { frameOf, hidesColour, withoutIdleAlpha } from '../render/pixels.ts';
import { resizerFor } from '../render/resize.ts';
import { detectRole } from '../role/detect-role.ts';

async function analyse(
  input: TaskInput<'derive'>,
  allowance: Allowance,
): Promise<{ analysis: Analysis; raster: Raster }> {
  const image = await openSource(input.source, allowance);
  const stored = input.role ? undefined : await image.read();
  const { role, reason } = stored
    ? detectRole(input.source.name, stored)
    : { role: input.role!, reason: 'Set by you.' };
  const raster = withoutIdleAlpha(await readAs(role, image, stored));
  image.release(raster);
  return { raster, analysis: { role, reason, facts: factsOf(image, raster) } };
}

/** Decodes once, and makes whatever the plan holds that the library does not have yet. */
export async function derive(input: TaskInput<'derive'>, allowance: Allowance): Promise<Derived> {
  const { analysis, raster } = await analyse(input, allowance);
  const { facts, role } = analysis;
  const plan = planVariants(facts, role, input.recipes[role]);
  const missing = specsOf(plan).filter((spec) => !input.have.includes(spec.key));
  const resize = resizerFor(raster, role);
  const subject = { role, hidesColour: hidesColour(raster) };

  async function pixelsFor(spec: VariantSpec): Promise<Raster> {
    if (spec.kind === 'variant') return resize(spec);
    // The smallest variant being made is a far cheaper start for the thumbnail than the original.
    const start = missing.findLast((other) => other.kind === 'variant' && other.width >= spec.width);
    return resizerFor(frameOf(start ? await resize(start) : raster, 0), holdsNumbers(role) ? 'data' : 'color')(spec);
  }

  const results = await Promise.allSettled(
    missing.map(async (spec) => ({
      spec,
      content: await toContent(await encode(await pixelsFor(spec), spec, subject), input.scratch),
    })),
  );
  const made = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  const rejected = results.find((result) => result.status === 'rejected');
  if (rejected?.reason instanceof ScratchFault) {
    await Promise.allSettled(made.map(({ content }) => 'path' in content && rm(content.path)));
    throw rejected.reason;
  }
  return { analysis, made, failure: rejected && failureOf(rejected.reason, 'encode-failed') };
}
