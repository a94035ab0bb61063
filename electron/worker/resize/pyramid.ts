import type { Rect } from '../../../shared/covers/model.ts';
import type { Size } from '../../../shared/model.ts';
import { hasAlphaChannel } from '../pixels.ts';
import type { Raster } from '../raster.ts';

/** What is left to the real filter. Key art then comes out within 45 dB of a single step, nearer than its JPEG will be. */
const LEAST_LAST_STEP = 1.2;

function averageOpaque({ data, width, height, channels }: Raster, out: Uint16Array): void {
  const row = width * channels;
  for (let y = 0; y < height / 2; y++) {
    for (let channel = 0; channel < channels; channel++) {
      let from = 2 * y * row + channel;
      for (let to = (y * row) / 2 + channel, end = ((y + 1) * row) / 2; to < end; to += channels, from += 2 * channels)
        out[to] = (data[from]! + data[from + channels]! + data[from + row]! + data[from + row + channels]! + 2) >> 2;
    }
  }
}

function averageByAlpha({ data, width, channels }: Raster, out: Uint16Array): void {
  const [row, alpha] = [width * channels, channels - 1];
  for (let top = 0, to = 0; top < data.length; top += 2 * row) {
    for (let a = top; a < top + row; a += 2 * channels) {
      const b = a + channels;
      const c = a + row;
      const d = c + channels;
      const weight = data[a + alpha]! + data[b + alpha]! + data[c + alpha]! + data[d + alpha]!;
      for (let at = 0; at < alpha; at++) {
        const upper = data[a + at]! * data[a + alpha]! + data[b + at]! * data[b + alpha]!;
        const lower = data[c + at]! * data[c + alpha]! + data[d + at]! * data[d + alpha]!;
        out[to++] = weight && (upper + lower) / weight + 0.5;
      }
      out[to++] = (weight + 2) >> 2;
    }
  }
}

function averagedInFours(light: Raster): Raster {
  const data = new Uint16Array(light.data.length / 4);
  (hasAlphaChannel(light) ? averageByAlpha : averageOpaque)(light, data);
  return { data, width: light.width / 2, height: light.height / 2, channels: light.channels };
}

/**
 * For a picture in 16-bit light that is cut to a dozen covers. Gives the smallest halving of it from which a part can
 * be brought to a size, and that part's place in it.
 */
export function pyramidOf(light: Raster): (size: Size, part: Rect) => [Raster, Rect] {
  const levels = [light];
  return (size, part) => {
    const shrinking = Math.min(part.width / size.width, part.height / size.height);
    let depth = 0;
    for (let level = light; 2 ** (depth + 1) * LEAST_LAST_STEP <= shrinking && !((level.width | level.height) & 1);)
      level = levels[++depth] ??= averagedInFours(level);
    const inLevel = (place: number): number => Math.round(place / 2 ** depth);
    const [x, y] = [inLevel(part.x), inLevel(part.y)];
    return [
      levels[depth]!,
      { x, y, width: inLevel(part.x + part.width) - x, height: inLevel(part.y + part.height) - y },
    ];
  };
}
