import type { TaskInput, TaskOutput } from '../../../shared/tasks.ts';
import type { Allowance } from '../allowance.ts';
import { openSource, readAs } from '../open-source.ts';
import { frameOf, withoutIdleAlpha } from '../pixels.ts';
import { browserPicture } from '../preview/browser-picture.ts';
import { compare } from '../preview/compare.ts';
import { mipmapsOf } from '../resize/mipmaps.ts';
import { resizerFor } from '../resize/resize.ts';
import { withGreenFlipped } from '../vectors.ts';

/** What compression did: the variant against the original, shrunk to its size as the pipeline shrinks it. */
export async function difference(
  { original, variant, role, spec }: TaskInput<'difference'>,
  allowance: Allowance,
): Promise<TaskOutput<'difference'>> {
  const images = [await openSource(original, allowance), await openSource(variant, allowance)] as const;
  const [whole, made] = await Promise.all([readAs(role, images[0]), readAs(role, images[1])]);
  const still = { ...frameOf(withoutIdleAlpha(whole), 0), layers: whole.layers };
  const source = spec?.flipGreen ? withGreenFlipped(still) : still;
  const { level = 0 } = variant;
  const expected = await (spec?.codec
    ? mipmapsOf(source, { ...spec, role }, level + 1)[level]!
    : resizerFor(source, role, spec)(made));
  const { difference: errors, ...fidelity } = compare(expected, frameOf(made, 0), role);
  return { ...fidelity, picture: await browserPicture(errors, 'data') };
}
