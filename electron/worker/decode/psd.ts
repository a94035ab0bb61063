import { getCompositeImageData, initializeCanvas, readPsd, type Psd } from 'ag-psd';
import { AssetError } from '../../../shared/errors.ts';
import type { OpenedImage, Raster, Samples } from '../raster.ts';
import { fullScale, removeMatte } from './alpha.ts';
import { requireLength, requireWithinLimits, unsupported } from './faults.ts';
import { floatImage } from './floats.ts';
import { convertToSrgb, withProfile } from './profile.ts';
import { still } from './still.ts';

const HEADER_BYTES = 26;
const MODE_AT = 25;
const [BITMAP, GREY, RGB, CMYK, MULTICHANNEL, DUOTONE, LAB] = [0, 1, 3, 4, 7, 8, 9];
const [RAW, RUN_LENGTH] = [0, 1];

// ag-psd asks a canvas for its 8-bit arrays, and a worker has none.
initializeCanvas(
  () => {
    throw new Error('No canvas is available');
  },
  (width, height) => ({ width, height, data: new Uint8ClampedArray(width * height * 4), colorSpace: 'srgb' }),
);

/** ag-psd fills in what is missing from a file that was cut short. */
function requireWholeComposite(bytes: Buffer, rows: number, rowBytes: number): void {
  const large = bytes[5] === 2;
  let at = HEADER_BYTES;
  for (const lengthBytes of [4, 4, large ? 8 : 4]) {
    requireLength(bytes, at + lengthBytes);
    at += lengthBytes + bytes.readUInt32BE(at + lengthBytes - 4);
  }
  requireLength(bytes, at + 2);
  const compression = bytes.readUInt16BE(at);
  if (compression === RAW) return requireLength(bytes, at + 2 + rows * rowBytes);
  if (compression !== RUN_LENGTH) throw unsupported('a PSD whose flattened picture is ZIP-compressed', 'PNG');
  const entryBytes = large ? 4 : 2;
  let end = at + 2 + rows * entryBytes;
  requireLength(bytes, end);
  for (let row = 0; row < rows; row++) end += bytes.readUIntBE(at + 2 + row * entryBytes, entryBytes);
  requireLength(bytes, end);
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
      imageResourcesWhitelist: ['versionInfo', 'iccProfile'],
      totalMemoryLimit: undefined,
    });
  } finally {
    bytes[MODE_AT] = mode;
  }
}

/** Always four channels. */
function composite(psd: Psd): Samples | Float32Array {
  const { data } = getCompositeImageData(psd)!;
  return data instanceof Uint8ClampedArray ? new Uint8Array(data.buffer) : data;
}

/** The first four channels untouched: three, and one that is taken for transparency without a matte. */
function storedChannels(psd: Psd): Samples {
  const rawCompositeDataInfo = { large: psd.rawCompositeDataInfo!.large, globalAlpha: false };
  return composite({ ...psd, colorMode: RGB, imageResources: {}, rawCompositeDataInfo }) as Samples;
}

/** In place: one colour channel for grey, and no alpha where every pixel is opaque. */
function narrowed<T extends Samples | Float32Array>(rgba: T, grey: boolean): { data: T; channels: Raster['channels'] } {
  const full = rgba instanceof Float32Array ? 1 : fullScale(rgba);
  let opaque = true;
  for (let at = 3; opaque && at < rgba.length; at += 4) opaque = rgba[at] === full;
  if (!grey && !opaque) return { data: rgba, channels: 4 };
  const kept = grey ? (opaque ? [0] : [0, 3]) : [0, 1, 2];
  let to = 0;
  for (let from = 0; from < rgba.length; from += 4) {
    for (let nth = 0; nth < kept.length; nth++) rgba[to++] = rgba[from + kept[nth]!]!;
  }
  return { data: rgba.subarray(0, to) as T, channels: kept.length as Raster['channels'] };
}

function labToSrgb(psd: Psd): Promise<Raster> {
  const matted = psd.rawCompositeDataInfo!.globalAlpha;
  const lab = matted ? storedChannels(psd) : (composite(psd) as Samples);
  if (matted) removeMatte(lab, [1, 0.5, 0.5]);
  // A PSD offsets the two colour axes, and a TIFF signs them.
  const sign = (fullScale(lab) + 1) / 2;
  for (let at = 0; at < lab.length; at += 4) {
    lab[at + 1]! ^= sign;
    lab[at + 2]! ^= sign;
  }
  return convertToSrgb({ ...narrowed(lab, false), width: psd.width, height: psd.height, space: 'lab' });
}

/** ag-psd's own conversion ignores the profile, so only its alpha is used. */
function cmykToSrgb(psd: Psd): Promise<Raster> {
  const paper = storedChannels(psd);
  const rgba = psd.channels! > 4 ? composite(psd) : undefined;
  const channels = rgba ? 5 : 4;
  const full = fullScale(paper);
  const data = new (full > 255 ? Uint16Array : Uint8Array)((paper.length / 4) * channels);
  for (let from = 0, to = 0; from < paper.length; from += 4) {
    for (let ink = 0; ink < 4; ink++) data[to++] = full - paper[from + ink]!;
    if (rgba) data[to++] = rgba[from + 3]!;
  }
  if (rgba && psd.rawCompositeDataInfo!.globalAlpha) removeMatte(data, [0, 0, 0, 0]);
  const { width, height, imageResources } = psd;
  return convertToSrgb({ data, width, height, channels, space: 'cmyk', profile: imageResources?.iccProfile });
}

export async function openPsd(bytes: Buffer): Promise<OpenedImage> {
  requireLength(bytes, HEADER_BYTES);
  const [channels, bits, mode] = [bytes.readUInt16BE(12), bytes.readUInt16BE(22), bytes[MODE_AT]!];
  const [height, width] = [bytes.readUInt32BE(14), bytes.readUInt32BE(18)];
  requireWithinLimits(width, height);
  requireWholeComposite(bytes, channels * height, Math.ceil((width * bits) / 8));
  const psd = readStructure(bytes, mode, channels);
  if (psd.imageResources?.versionInfo?.hasRealMergedData === false) {
    throw new AssetError(
      'no-composite',
      'This PSD holds layers but no flattened picture. Save it again with "Maximize compatibility" on.',
    );
  }

  const header = { format: bytes[5] === 2 ? 'psb' : 'psd', width, height };
  const grey = psd.colorMode === GREY || psd.colorMode === BITMAP;
  const pixels = <T extends Samples | Float32Array>(): Omit<Raster, 'data'> & { data: T } => ({
    ...narrowed(composite(psd) as T, grey),
    width,
    height,
  });
  if (bits === 32) return floatImage({ ...header, channels: 4 }, pixels<Float32Array>);
  const bytesPerPixel = bits === 16 ? 8 : 4;
  // Converting holds the stored pixels, their wrapped copy and the result.
  if (mode === LAB) return still({ ...header, bytesPerPixel: bytesPerPixel * 3 }, () => labToSrgb(psd));
  if (mode === CMYK) return still({ ...header, bytesPerPixel: bytesPerPixel * 4 }, () => cmykToSrgb(psd));
  // Photoshop tags grey documents with a press's dot gain by default, which would shift the values that were painted.
  const profile = grey ? undefined : psd.imageResources?.iccProfile;
  return withProfile(still({ ...header, bytesPerPixel }, pixels<Samples>), profile);
}
