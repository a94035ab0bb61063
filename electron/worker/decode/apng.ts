import apngModule, { type Frame } from 'apng-js';
import type { OpenedImage, Raster, Samples } from '../raster.ts';
import { corrupt, requireWithinLimits } from './faults.ts';
import { ownBuffer } from './own-buffer.ts';
import { differsFromSrgb } from './profile.ts';
import { load, pixelsOf } from './sharp-pixels.ts';

// Node and the bundler disagree on the default export of this CommonJS package.
const parseApng = (apngModule as { default?: typeof apngModule }).default ?? apngModule;
const [CLEAR_AFTER, RESTORE_AFTER] = [1, 2];
const BLEND_OVER = 1;

function blendOver(row: Samples, onto: Uint8Array): void {
  for (let at = 0; at < row.length; at += 4) {
    const above = row[at + 3]!;
    if (above === 0) continue;
    const below = (onto[at + 3]! * (255 - above)) / 255;
    for (let channel = at; channel < at + 3; channel++) {
      onto[channel] = (row[channel]! * above + onto[channel]! * below) / (above + below) + 0.5;
    }
    onto[at + 3] = above + below + 0.5;
  }
}

function rowsUnder(frame: Frame, canvas: Uint8Array, width: number): Uint8Array[] {
  return Array.from({ length: frame.height }, (_, y) => {
    const start = ((frame.top + y) * width + frame.left) * 4;
    return canvas.subarray(start, start + frame.width * 4);
  });
}

/** apng-js splits the file into one PNG a frame, sharp decodes each, and they are laid over one another here. */
async function compose(bytes: Buffer, frameCount: number, ignoreIcc: boolean): Promise<Raster> {
  const animation = parseApng(ownBuffer(bytes));
  if (animation instanceof Error) throw animation;
  const { width, height, frames, numPlays } = animation;
  if (frames.length !== frameCount) throw corrupt(`it has ${frames.length} frames instead of ${frameCount}`);
  const backdrop = new Uint8Array(width * height * 4);
  const data = new Uint8Array(backdrop.length * frameCount);
  for (const [nth, frame] of frames.entries()) {
    if (frame.left + frame.width > width || frame.top + frame.height > height) throw corrupt('a frame lies outside it');
    const png = Buffer.from(await frame.imageData!.arrayBuffer());
    const patch = await pixelsOf(load(png, { ignoreIcc, autoOrient: false, failOn: 'error' }).ensureAlpha(), 'srgb');
    const shown = data.subarray(nth * backdrop.length, (nth + 1) * backdrop.length);
    shown.set(backdrop);
    for (const [y, onto] of rowsUnder(frame, shown, width).entries()) {
      const row = patch.data.subarray(y * onto.length, (y + 1) * onto.length);
      if (frame.blendOp === BLEND_OVER) blendOver(row, onto);
      else onto.set(row);
    }
    if (frame.disposeOp !== RESTORE_AFTER) backdrop.set(shown);
    if (frame.disposeOp === CLEAR_AFTER) for (const row of rowsUnder(frame, backdrop, width)) row.fill(0);
  }
  return {
    data,
    width,
    height,
    channels: 4,
    animation: { delays: frames.map(({ delay }) => Math.round(delay)), loop: numPlays },
  };
}

export async function openApng(bytes: Buffer, frames: number, profile: Uint8Array | undefined): Promise<OpenedImage> {
  const [width, height] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
  requireWithinLimits(width, height, frames);
  return {
    format: 'png',
    width,
    height,
    frames,
    bytesPerPixel: 4,
    hdr: false,
    read: () => compose(bytes, frames, true),
    ...((await differsFromSrgb(profile)) && { readSrgb: (): Promise<Raster> => compose(bytes, frames, false) }),
  };
}
