import type { Point } from '../../../shared/covers/model.ts';
import type { TaskInput } from '../../../shared/tasks.ts';
import type { Allowance } from '../allowance.ts';
import { guessFocus, readPicture } from '../covers/picture.ts';

export async function focus({ source }: TaskInput<'focus'>, allowance: Allowance): Promise<Point> {
  return guessFocus(await readPicture(source, allowance));
}
