import { grain } from './decoding.ts';
import { paint, pipelineOf, pngOf } from './images.ts';

/** Detail in every pixel, as strong as `contrast`, over waves that differ for each seed. */
export const detail = (side, seed = 0, contrast = 60) =>
  paint(side, side, (x, y) =>
    [0, 1, 2].map(
      (channel) =>
        90 + 60 * Math.sin(x / 5 + seed + channel) * Math.cos(y / 7 + channel) + contrast * grain(x + seed, y),
    ),
  );

export const detailed = (...args) => pngOf(detail(...args));
export const flat = (side, colour = [128, 128, 255]) => pngOf(paint(side, side, () => colour));
export const upscaled = (side, factor, kernel = 'cubic') =>
  pipelineOf(detail(side / factor, 3, 12))
    .resize(side, side, { kernel })
    .png()
    .toBuffer();
