import { AssetError, messageOf } from '../../../shared/errors.ts';
import { MAX_PIXELS, MAX_SIDE } from '../../../shared/limits.ts';

export function incomplete(): AssetError {
  return new AssetError('incomplete', 'The picture stops early: the file is incomplete. Save or copy it again.');
}

export function corrupt(detail: string): AssetError {
  return new AssetError('corrupt', `The file is damaged (${detail}). Save it again from the program that made it.`);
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

/** Names the cause of whatever a decoder threw. */
export function asAssetError(error: unknown): AssetError {
  if (error instanceof AssetError) return error;
  const detail = messageOf(error).trim().split('\n')[0] ?? '';
  if (/allocation failed|out of memory|allocate enough memory/i.test(detail)) {
    return new AssetError('out-of-memory', 'There was not enough memory to open it. Close other programs and retry.');
  }
  return corrupt(detail.replace(/^([\w.]+: )+/, ''));
}
