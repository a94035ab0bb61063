import { fittedWithin } from '../../../shared/plan/sizes.ts';
import type { Picture, TaskInput } from '../../../shared/tasks.ts';
import type { Allowance } from '../allowance.ts';
import { toWebp } from '../encode/webp.ts';
import { openSource, readAs } from '../open-source.ts';
import { frameOf, to8Bits } from '../pixels.ts';
import { resizerFor } from '../resize/resize.ts';

/** A still that is small enough to be put inside a page. */
export async function snapshot({ source, role, side }: TaskInput<'snapshot'>, allowance: Allowance): Promise<Picture> {
  const whole = frameOf(await readAs(role, await openSource(source, allowance)), 0);
  const small = await resizerFor(whole, role === 'pixel' ? 'color' : role)(fittedWithin(whole, side));
  const options = role === 'pixel' ? { lossless: true } : { quality: 88, smartSubsample: true };
  return { bytes: await toWebp(to8Bits(small), options), format: 'webp' };
}
