import type { TaskInput, TaskOutput } from '../../../shared/tasks.ts';
import type { Allowance } from '../allowance.ts';
import { openSource, readAs } from '../open-source.ts';
import { frameOf, withoutIdleAlpha } from '../pixels.ts';
import { browserPicture } from '../preview/browser-picture.ts';
import { compare } from '../preview/compare.ts';
import { resizerFor } from '../resize/resize.ts';

/** What compression did: the variant against the original, shrunk to its size as the pipeline shrinks it. */
export async function difference(
  { original, variant, role }: TaskInput<'difference'>,
  allowance: Allowance,
): Promise<TaskOutput<'difference'>> {
  const images = [await openSource(original, allowance), await openSource(variant, allowance)] as const;
  const [whole, made] = await Promise.all([readAs(role, images[0]), readAs(role, images[1])]);
  const expected = await resizerFor(frameOf(withoutIdleAlpha(whole), 0), role)(made);
  const { difference: errors, ...fidelity } = compare(expected, frameOf(made, 0), role);
  return { ...fidelity, picture: await browserPicture(errors, 'data') };
}
