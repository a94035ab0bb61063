import type { Rect } from '../../../shared/covers/model.ts';
import type { Size } from '../../../shared/model.ts';
import { hasAlphaChannel } from '../pixels.ts';
import type { Raster } from '../raster.ts';
import { lightTableFor, toLight } from './light.ts';

/** The least that is left to the real filter. Real art then comes out within 45 dB of a single step. */
const LEAST_LAST_STEP = 1.2;

/** Two rows, from `top` on, become one. */
function averageOpaque({ data, width, channels }: Raster, top: number, toLight: Uint16Array, out: Uint16Array): void {
  const row = width * channels;
  for (let channel = 0; channel < channels; channel++) {
    for (let at = top + channel, to = (top >> 2) + channel; at < top + row; at += 2 * channels, to += channels) {
      const upper = toLight[data[at]!]! + toLight[data[at + channels]!]!;
      out[to] = (upper + toLight[data[at + row]!]! + toLight[data[at + row + channels]!]! + 2) >> 2;
    }
  }
}

function averageByAlpha({ data, width, channels }: Raster, top: number, out: Uint16Array): void {
  const [row, alpha] = [width * channels, channels - 1];
  for (let a = top, to = top >> 2; a < top + row; a += 2 * channels) {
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

let unchanged: Uint16Array | undefined;

/** A picture in 16-bit light, and its halvings, each made when first needed. */
export class Pyramid {
  readonly #picture: Raster;
  readonly #levels: Raster[] = [];

  constructor(picture: Raster) {
    this.#picture = picture;
  }

  #level(depth: number): Raster {
    return (this.#levels[depth] ??= depth === 0 ? toLight(this.#picture) : this.#halving(depth));
  }

  #halving(depth: number): Raster {
    const hasAlpha = hasAlphaChannel(this.#picture);
    // Large art is seldom needed in light at its full size, which takes as long to make as all its halvings.
    const [source, table] =
      depth === 1 && !hasAlpha
        ? [this.#picture, lightTableFor(this.#picture)]
        : [this.#level(depth - 1), (unchanged ??= new Uint16Array(65536).map((_, value) => value))];
    const { width, height, channels } = source;
    const data = new Uint16Array(source.data.length / 4);
    for (let top = 0; top < source.data.length; top += 2 * width * channels) {
      if (hasAlpha) averageByAlpha(source, top, data);
      else averageOpaque(source, top, table, data);
    }
    return { data, width: width / 2, height: height / 2, channels };
  }

  /** The smallest level from which it, or a crop, can be brought to a size, and that part's place in it. */
  startFor(size: Size, crop?: Rect): [Raster, Rect] {
    const { width, height } = this.#picture;
    const part = crop ?? { x: 0, y: 0, width, height };
    const shrinking = Math.min(part.width / size.width, part.height / size.height);
    const suits = (step: number): boolean =>
      step * LEAST_LAST_STEP <= shrinking && width % step === 0 && height % step === 0;
    let depth = 0;
    while (suits(2 ** (depth + 1))) depth++;
    const inLevel = (place: number): number => Math.round(place / 2 ** depth);
    const [x, y] = [inLevel(part.x), inLevel(part.y)];
    return [
      this.#level(depth),
      { x, y, width: inLevel(part.x + part.width) - x, height: inLevel(part.y + part.height) - y },
    ];
  }
}
