import { channels, type Channel } from '../../../shared/model.ts';
import type { Picture, TaskInput } from '../../../shared/tasks.ts';
import type { Allowance } from '../allowance.ts';
import { openSource, readAs } from '../open-source.ts';
import { channelsOf, frameOf, hasAlphaChannel } from '../pixels.ts';
import { browserPicture } from '../preview/browser-picture.ts';
import type { Raster } from '../raster.ts';

function isolate(raster: Raster, channel: Channel): Raster {
  if (channel !== 'a') return channelsOf(raster, raster.channels < 3 ? 0 : channels.indexOf(channel), 1);
  if (hasAlphaChannel(raster)) return channelsOf(raster, raster.channels - 1, 1);
  return { ...raster, channels: 1, data: new Uint8Array(raster.width * raster.height).fill(255) };
}

/** Channels are split here because a canvas forgets the colour under alpha 0. */
export async function preview(
  { source, role, channel, isStill }: TaskInput<'preview'>,
  allowance: Allowance,
): Promise<Picture> {
  const raster = await readAs(role, await openSource(source, allowance));
  if (channel) return browserPicture(isolate(frameOf(raster, 0), channel), 'data');
  return browserPicture(isStill ? frameOf(raster, 0) : raster, role);
}
