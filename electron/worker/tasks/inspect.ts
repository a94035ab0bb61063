import type { Inspection, TaskInput } from '../../../shared/tasks.ts';
import type { Allowance } from '../allowance.ts';
import { asPicture, guessFocus } from '../covers/picture.ts';
import { factsOf, openSource, readAs } from '../open-source.ts';
import { withoutIdleAlpha } from '../pixels.ts';

export async function inspect({ source }: TaskInput<'inspect'>, allowance: Allowance): Promise<Inspection> {
  const image = await openSource(source, allowance);
  const raster = withoutIdleAlpha(await readAs('color', image));
  return { facts: factsOf(image, raster), focus: await guessFocus(asPicture(raster)) };
}
