import type { OpenedImage, Raster, Samples } from '../raster.ts';
import { apngFrames, type Frame } from './apng-frames.ts';
import { corrupt, requireWithinLimits } from './faults.ts';
import type { PngChunk } from './png-chunks.ts';
import { differsFromSrgb } from './profile.ts';
import { load, pixelsOf } from './sharp-pixels.ts';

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

/** sharp decodes each frame, and they are laid over one another here. */
async function compose(frames: Frame[], width: number, height: number, ignoreIcc: boolean): Promise<Raster> {
  const backdrop = new Uint8Array(width * height * 4);
  const data = new Uint8Array(backdrop.length * frames.length);
  for (const [nth, frame] of frames.entries()) {
    const patch = await pixelsOf(
      load(frame.toPng(), { ignoreIcc, autoOrient: false, failOn: 'error' }).ensureAlpha(),
      'srgb',
    );
    const shown = data.subarray(nth * backdrop.length, (nth + 1) * backdrop.length);
    shown.set(backdrop);
    for (const [y, onto] of rowsUnder(frame, shown, width).entries()) {
      const row = patch.data.subarray(y * onto.length, (y + 1) * onto.length);
      if (frame.blend === BLEND_OVER) blendOver(row, onto);
      else onto.set(row);
    }
    if (frame.dispose !== RESTORE_AFTER) backdrop.set(shown);
    if (frame.dispose === CLEAR_AFTER) for (const row of rowsUnder(frame, backdrop, width)) row.fill(0);
  }
  return { data, width, height, channels: 4 };
}

export async function openApng(
  bytes: Buffer,
  chunks: PngChunk[],
  control: PngChunk,
  profile: Uint8Array | undefined,
): Promise<OpenedImage> {
  const [width, height] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
  const [count, loop] = [bytes.readUInt32BE(control.start), bytes.readUInt32BE(control.start + 4)];
  requireWithinLimits(width, height, count);
  const frames = apngFrames(bytes, chunks);
  if (frames.length !== count) throw corrupt(`it has ${frames.length} frames instead of ${count}`);
  if (frames.some((frame) => frame.left + frame.width > width || frame.top + frame.height > height)) {
    throw corrupt('a frame lies outside it');
  }
  const reading = (ignoreIcc: boolean) => async (): Promise<Raster> => ({
    ...(await compose(frames, width, height, ignoreIcc)),
    animation: { delays: frames.map(({ delay }) => delay), loop },
  });
  return {
    format: 'png',
    width,
    height,
    frames: count,
    bytesPerPixel: 4,
    hdr: false,
    read: reading(true),
    ...((await differsFromSrgb(profile)) && { readSrgb: reading(false) }),
  };
}
