import { readPsd, type Psd } from 'ag-psd';
import { AssetError } from '../../../shared/errors.ts';
import { withoutIdleAlpha } from '../pixels.ts';
import type { OpenedImage, Raster, Samples } from '../raster.ts';
import { fullScale, removeMatte, withSpareAlpha } from './alpha.ts';
import { cmykToSrgb } from './cmyk.ts';
import { corrupt, requireLength, requireOneArray, requireWithinLimits } from './faults.ts';
import { allocatePlanes, floatImage } from './floats.ts';
import { omitting, unreadChannels } from './omissions.ts';
import { convertToSrgb, withProfile } from './profile.ts';
import { PSD_HEADER_BYTES, psdPlanes, type PlaneReader } from './psd-planes.ts';
import { still } from './still.ts';
import type { DevicePixels } from './tiff-wrapper.ts';

const MODE_AT = 25;
const MOST_CHANNELS = 56;
const [BITMAP, GREY, INDEXED, RGB, CMYK, MULTICHANNEL, DUOTONE, LAB] = [0, 1, 2, 3, 4, 7, 8, 9];

/** The flattened picture. */
interface Composite {
  width: number;
  height: number;
  bits: number;
  colours: number;
  /** The colours, and the first extra channel if there is one. */
  channels: number;
  /** The colours are blended with white by that channel. */
  matted: boolean;
  readPlane: PlaneReader;
}

/** No pixel is decoded. ag-psd refuses some modes, so it is shown one with the same layout for the moment. */
function readStructure(bytes: Buffer, mode: number, channels: number): Psd {
  if (mode === LAB || mode === DUOTONE || mode === MULTICHANNEL)
    bytes[MODE_AT] = mode === DUOTONE || channels < 3 ? GREY : RGB;
  try {
    return readPsd(bytes, {
      useRawData: true,
      skipThumbnail: true,
      skipLinkedFilesData: true,
      imageResourcesWhitelist: ['versionInfo', 'iccProfile', 'alphaChannelNames', 'transparencyIndex'],
      totalMemoryLimit: undefined,
    });
  } finally {
    bytes[MODE_AT] = mode;
  }
}

/** Photoshop names every saved selection, so an extra channel without a name is transparency too. */
function hasTransparency({ imageResources, rawCompositeDataInfo: info }: Psd, extras: number): boolean {
  const names = imageResources?.alphaChannelNames ?? [];
  return info!.globalAlpha || extras > names.length || (!!info!.layersInGlobalInfo && names[0] === 'Transparency');
}

/** `white` is the stored value of each colour on bare paper, from 0 to 1. */
function readSamples(
  { width, height, bits, channels, matted, readPlane }: Composite,
  white: number[],
): Omit<DevicePixels, 'space'> {
  const data: Samples = new (bits === 16 ? Uint16Array : Uint8Array)(width * height * channels);
  for (let channel = 0; channel < channels; channel++) {
    readPlane(channel, (row, y) => {
      for (let x = 0, to = y * width * channels + channel; x < width; x++, to += channels) {
        if (bits === 8) data[to] = row[x]!;
        else if (bits === 16) data[to] = (row[2 * x]! << 8) | row[2 * x + 1]!;
        else data[to] = row[x >> 3]! & (128 >> (x & 7)) ? 0 : 255;
      }
    });
  }
  if (matted) removeMatte(data, white);
  return { data, width, height, channels };
}

function readFloatPlanes({ width, height, colours, channels, matted, readPlane }: Composite): Float32Array[] {
  const planes = allocatePlanes(channels, width * height);
  for (const [channel, plane] of planes.entries()) {
    readPlane(channel, (row, y) => new Uint8Array(plane.buffer).set(row.swap32(), y * row.length));
  }
  for (const plane of matted ? planes.slice(0, colours) : []) {
    for (let at = 0; at < plane.length; at++) {
      const alpha = planes[colours]![at]!;
      if (alpha > 0 && alpha < 1) plane[at] = Math.max(0, (plane[at]! - 1 + alpha) / alpha);
    }
  }
  return planes;
}

function flipBits(data: Samples, channels: number, masks: number[]): void {
  for (const [channel, mask] of masks.entries())
    for (let at = channel; at < data.length; at += channels) data[at]! ^= mask;
}

function readLab(composite: Composite): Promise<Raster> {
  const lab = readSamples(composite, [1, 0.5, 0.5]);
  // A PSD offsets the two colour axes, and a TIFF signs them.
  const sign = (fullScale(lab.data) + 1) / 2;
  flipBits(lab.data, lab.channels, [0, sign, sign]);
  return convertToSrgb({ ...lab, space: 'lab' });
}

function readCmyk(composite: Composite, profile: Uint8Array | undefined): Promise<Raster> {
  const inks = readSamples(composite, [1, 1, 1, 1]);
  // A PSD stores how much paper shows.
  flipBits(inks.data, inks.channels, Array<number>(4).fill(fullScale(inks.data)));
  return cmykToSrgb({ ...inks, profile });
}

function readIndexed({ width, height, readPlane }: Composite, { palette = [], imageResources }: Psd): Raster {
  const entries = palette.flatMap(({ r, g, b }, index) => [
    r,
    g,
    b,
    index === imageResources?.transparencyIndex ? 0 : 255,
  ]);
  const table = new Uint32Array(Uint8Array.from(entries).buffer);
  const pixels = new Uint32Array(width * height);
  readPlane(0, (row, y) => {
    for (let x = 0; x < width; x++) pixels[y * width + x] = table[row[x]!]!;
  });
  return { data: new Uint8Array(pixels.buffer), width, height, channels: 4 };
}

function openIntegers(
  format: string,
  mode: number,
  composite: Composite,
  psd: Psd,
): Promise<OpenedImage> | OpenedImage {
  const { width, height, bits, colours, channels } = composite;
  const storedBytes = mode === INDEXED ? 4 : channels * Math.ceil(bits / 8);
  requireOneArray(width, height, storedBytes);
  const image = (copies: number, decode: () => Raster | Promise<Raster>): OpenedImage =>
    still({ format, width, height, bytesPerPixel: storedBytes * copies }, async () => withoutIdleAlpha(await decode()));
  const profile = psd.imageResources?.iccProfile;
  // Converting holds the stored pixels, their wrapped copy and the result.
  if (mode === LAB) return image(3, () => readLab(composite));
  if (mode === CMYK) return image(3, () => readCmyk(composite, profile));
  if (mode === INDEXED)
    return withProfile(
      image(1, () => readIndexed(composite, psd)),
      profile,
    );
  const plain = image(1, () => readSamples(composite, Array<number>(colours).fill(1)) as Raster);
  // Photoshop tags grey documents with a press's dot gain by default, which would shift the values that were painted.
  return colours === 1 ? plain : withProfile(plain, profile);
}

export async function openPsd(bytes: Buffer): Promise<OpenedImage> {
  requireLength(bytes, PSD_HEADER_BYTES);
  const [stored, bits, mode] = [bytes.readUInt16BE(12), bytes.readUInt16BE(22), bytes[MODE_AT]!];
  const [height, width] = [bytes.readUInt32BE(14), bytes.readUInt32BE(18)];
  requireWithinLimits(width, height);
  const colours = mode === CMYK ? 4 : mode === RGB || mode === LAB || (mode === MULTICHANNEL && stored >= 3) ? 3 : 1;
  const depths = mode === BITMAP ? [1] : mode === INDEXED ? [8] : mode === GREY || mode === RGB ? [8, 16, 32] : [8, 16];
  if (stored < colours || stored > MOST_CHANNELS || !depths.includes(bits))
    throw corrupt('its channels do not fit its colour mode');
  const readPlane = psdPlanes(bytes, stored, height, Math.ceil((width * bits) / 8));
  const psd = readStructure(bytes, mode, stored);
  if (psd.imageResources?.versionInfo?.hasRealMergedData === false) {
    throw new AssetError(
      'no-composite',
      'This PSD holds layers but no flattened picture. Save it again with "Maximize compatibility" on.',
    );
  }

  const format = bytes[5] === 2 ? 'psb' : 'psd';
  const channels = mode === BITMAP || mode === INDEXED ? 1 : Math.min(stored, colours + 1);
  const matted = channels > colours && psd.rawCompositeDataInfo!.globalAlpha;
  const spareAlpha = channels > colours && !hasTransparency(psd, stored - colours);
  const composite = { width, height, bits, colours, channels, matted, readPlane };
  const omitted = omitting(unreadChannels(stored - channels));
  if (bits === 32) {
    return {
      ...floatImage({ format, width, height, channels, spareAlpha }, () => readFloatPlanes(composite)),
      ...omitted,
    };
  }
  const image = await openIntegers(format, mode, composite, psd);
  return { ...(spareAlpha ? withSpareAlpha(image) : image), ...omitted };
}
