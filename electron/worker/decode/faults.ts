import { AssetError, messageOf } from '../../../shared/errors.ts';
import { MAX_ARRAY_BYTES, MAX_FILE_BYTES, MAX_PIXELS, MAX_SIDE } from '../../../shared/limits.ts';
import { MiB } from '../../../shared/numbers.ts';

/** Beyond what any run-length coding reaches with a real picture. */
const MOST_PIXELS_A_BYTE = 4096;
const HARMLESS_PIXELS = 2048 * 2048;

export function incomplete(): AssetError {
  return new AssetError('incomplete', 'The picture stops early: the file is incomplete. Save or copy it again.');
}

export function corrupt(detail: string): AssetError {
  return new AssetError('corrupt', `The file is damaged (${detail}). Save it again from the program that made it.`);
}

export function wrongLength(): AssetError {
  return corrupt('a block of pixels has the wrong length');
}

/** `what` completes "This is …", and `exportAs` completes "Export it as …". */
export function unsupported(what: string, exportAs: string): AssetError {
  return new AssetError('unsupported', `This is ${what}, which Artkiln cannot read. Export it as ${exportAs}.`);
}

export function tooLarge(detail: string): AssetError {
  return new AssetError('too-large', `${detail}. Split it up, or save a smaller copy.`);
}

export function requireLength(bytes: Uint8Array, length: number): void {
  if (bytes.length < length) throw incomplete();
}

export function requireWithinLimits(width: number, height: number, frames = 1): void {
  if (!(width >= 1 && height >= 1 && frames >= 1)) throw corrupt('its header gives no size');
  if (Math.max(width, height) <= MAX_SIDE && width * height * frames <= MAX_PIXELS) return;
  const size = `${width}×${height}${frames > 1 ? ` in ${frames} frames` : ''}`;
  const square = Math.sqrt(MAX_PIXELS);
  throw tooLarge(`The image is ${size}; the limit is ${square}×${square} pixels in all, and ${MAX_SIDE} a side`);
}

export function requireFileWithinLimit(size: number): void {
  if (size > MAX_FILE_BYTES) throw tooLarge(`The file is over the limit of ${MAX_FILE_BYTES / MiB} MiB`);
}

/** Node could go further than Electron, but a file must fare the same in both. */
export function requireOneArray(width: number, height: number, pixelBytes: number): void {
  if (width * height * pixelBytes <= MAX_ARRAY_BYTES) return;
  const square = Math.floor(Math.sqrt(MAX_ARRAY_BYTES / pixelBytes));
  throw tooLarge(
    `The image is ${width}×${height}; at its depth and channels the limit is ${square}×${square} pixels in all`,
  );
}

/** For codings in which a few bytes can stand for a whole row or more, and so could claim gigabytes. */
export function requireDataFor(packed: Uint8Array, pixels: number): void {
  if (pixels > HARMLESS_PIXELS) requireLength(packed, pixels / MOST_PIXELS_A_BYTE);
}

/** Names the cause of whatever a decoder threw. */
export function asAssetError(error: unknown): AssetError {
  if (error instanceof AssetError) return error;
  const detail = messageOf(error).trim().split('\n')[0] ?? '';
  if (/allocation failed|out of memory|allocate enough memory/i.test(detail)) {
    return new AssetError('out-of-memory', 'There was not enough memory to open it. Close other programs and retry.');
  }
  // Node's own words for these would mean nothing to an artist.
  const code = (error as NodeJS.ErrnoException | undefined)?.code ?? '';
  if (/^Z_|ERR_BUFFER_TOO_LARGE/.test(code)) return corrupt('its compressed pixels fail their check');
  if (/OUT_OF_(RANGE|BOUNDS)/.test(code)) return corrupt('a part of it is too short');
  return corrupt(detail.replace(/^([\w.]+: )+/, ''));
}
