import { to8Bits } from '../pixels.ts';
import type { Raster } from '../raster.ts';
import { lightOf, srgbOf } from '../srgb.ts';
import { printOnPress } from './press.ts';
import { convertToSrgb } from './profile.ts';
import type { DevicePixels } from './tiff-wrapper.ts';

/** Photoshop's default black: 75, 68, 67 and 90 per cent. */
const RICH_BLACK = Uint8Array.of(191, 173, 171, 230);
const [TAG_TABLE, TAG_BYTES] = [132, 12];

/** sharp always asks for the perceptual table, so a copy of the profile gives it the colorimetric one by that name. */
function colorimetric(profile: Uint8Array | undefined): Buffer | undefined {
  const copy = Buffer.from(profile ?? []);
  if (copy.length < TAG_TABLE || copy.toString('latin1', 16, 20) !== 'CMYK') return undefined;
  const tags = copy.subarray(TAG_TABLE, TAG_TABLE + TAG_BYTES * copy.readUInt32BE(TAG_TABLE - 4));
  const [perceptual, relative] = [tags.indexOf('A2B0'), tags.indexOf('A2B1')];
  if (perceptual >= 0 && relative >= 0) tags.copy(tags, perceptual + 4, relative + 4, relative + TAG_BYTES);
  return perceptual >= 0 ? copy : undefined;
}

/**
 * In place. Stretches the light so that the press's black is the screen's, which sharp cannot be asked to do. A tint
 * that the black may still have is taken out of the deepest shadows only.
 */
function compensateBlack({ data, channels }: Raster, black: Raster): void {
  const floor = lightOf(Math.min(...black.data) / 255);
  const levels = Uint8ClampedArray.from(
    { length: 256 },
    (_, level) => 255 * srgbOf((lightOf(level / 255) - floor) / (1 - floor)),
  );
  const tint = Array.from(black.data, (level) => levels[level]!);
  const reach = Math.max(1, ...tint);
  for (let at = 0; at < data.length; at += channels) {
    const brightest = levels[Math.max(data[at]!, data[at + 1]!, data[at + 2]!)]!;
    const share = Math.max(0, Math.min(1, 2 - brightest / reach));
    for (let channel = 0; channel < 3; channel++) {
      data[at + channel] = Math.max(0, levels[data[at + channel]!]! - tint[channel]! * share);
    }
  }
}

/** Relative colorimetric with black point compensation. A fifth channel is alpha. */
export async function cmykToSrgb(inks: Omit<DevicePixels, 'space'>): Promise<Raster> {
  const { width, height, channels } = inks;
  const data = to8Bits(inks as Raster).data as Uint8Array;
  const profile = colorimetric(inks.profile);
  if (!profile) return printOnPress(data, width, height, channels > 4);
  const raster = await convertToSrgb({ data, width, height, channels, space: 'cmyk', profile });
  const black = await convertToSrgb({ data: RICH_BLACK, width: 1, height: 1, channels: 4, space: 'cmyk', profile });
  compensateBlack(raster, black);
  return raster;
}
