import { channels, type Channel } from '../../../shared/model.ts';
import { fittedWithin } from '../../../shared/planner.ts';
import type { TaskInput } from '../../../shared/tasks.ts';
import type { Allowance } from '../allowance.ts';
import { openSource, readAs } from '../open-source.ts';
import type { Raster } from '../raster.ts';
import { channelsOf, frameOf, hasAlphaChannel, pipelineOf, spaceOf, to8Bits } from '../render/pixels.ts';
import { resizerFor } from '../render/resize.ts';

function isolate(raster: Raster, channel: Channel): Raster {
  if (channel !== 'a') return channelsOf(raster, raster.channels < 3 ? 0 : channels.indexOf(channel), 1);
  if (hasAlphaChannel(raster)) return channelsOf(raster, raster.channels - 1, 1);
  return { ...raster, channels: 1, data: new Uint8Array(raster.width * raster.height).fill(255) };
}

/** A PNG that the window can show. Channels are split here because a canvas forgets the colour under alpha 0. */
export async function preview(
  { source, role, channel, longestSide }: TaskInput<'preview'>,
  allowance: Allowance,
): Promise<Uint8Array> {
  const whole = frameOf(await readAs(role, await openSource(source, allowance)), 0);
  const shown = channel ? isolate(whole, channel) : whole;
  const raster = to8Bits(await resizerFor(shown, role)(fittedWithin(shown, longestSide)));
  return pipelineOf(raster).toColourspace(spaceOf(raster)).png({ compressionLevel: 1 }).toBuffer();
}
