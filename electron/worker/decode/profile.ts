import { hash } from 'node:crypto';
import type { OpenedImage, Raster } from '../raster.ts';
import { load, srgbPixelsOf } from './sharp-pixels.ts';
import { wrapAsTiff, type DevicePixels } from './tiff-wrapper.ts';

const LEVELS = [0, 24, 64, 128, 192, 255];
const PROBE_COLOURS = LEVELS.flatMap((red) => LEVELS.flatMap((green) => LEVELS.flatMap((blue) => [red, green, blue])));
/** The many copies of sRGB differ by this much in their rounding. */
const SAME_WITHIN = 3;
const verdicts = new Map<string, boolean>();

export function convertToSrgb(pixels: DevicePixels): Promise<Raster> {
  return srgbPixelsOf(load(wrapAsTiff(pixels), { failOn: 'error' }), pixels.space === 'grey');
}

function isGrey(profile: Uint8Array): boolean {
  return String.fromCharCode(...profile.subarray(16, 20)) === 'GRAY';
}

async function probe(profile: Uint8Array): Promise<boolean> {
  const grey = isGrey(profile);
  const data = Uint8Array.from(grey ? LEVELS : PROBE_COLOURS);
  const channels = grey ? 1 : 3;
  const converted = await convertToSrgb({
    data,
    width: data.length / channels,
    height: 1,
    channels,
    space: grey ? 'grey' : 'rgb',
    profile,
  });
  return data.some((value, at) => Math.abs(value - converted.data[grey ? at * 3 : at]!) > SAME_WITHIN);
}

/** Told by what the profile does, since its name proves nothing. Each profile is tried once. */
export async function differsFromSrgb(profile: Uint8Array | undefined): Promise<boolean> {
  if (!profile) return false;
  const key = hash('sha1', profile);
  const verdict = verdicts.get(key) ?? (await probe(profile));
  verdicts.set(key, verdict);
  return verdict;
}

/** Gives `readSrgb` to a still that sharp did not decode, if its profile calls for one. */
export async function withProfile(image: OpenedImage, profile: Uint8Array | undefined): Promise<OpenedImage> {
  if (!(await differsFromSrgb(profile))) return image;
  const readSrgb = async (): Promise<Raster> => {
    const raster = await image.read();
    return convertToSrgb({ ...raster, space: raster.channels < 3 ? 'grey' : 'rgb', profile });
  };
  return { ...image, readSrgb };
}
