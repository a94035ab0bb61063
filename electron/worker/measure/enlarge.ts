import type { Size } from '../../../shared/model.ts';
import { clamp, sum } from '../../../shared/numbers.ts';
import type { Raster } from '../raster.ts';

const LOBES = 3;
const TAPS = 2 * LOBES;

const sinc = (x: number): number => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));

/** For each of `to` places, the Lanczos taps among `from`. */
function tapsFor(from: number, to: number): { places: Int32Array; weights: Float32Array } {
  const [places, weights] = [new Int32Array(to * TAPS), new Float32Array(to * TAPS)];
  for (let at = 0; at < to; at++) {
    const centre = ((at + 0.5) * from) / to - 0.5;
    const near = Array.from({ length: TAPS }, (_, tap) => Math.floor(centre) - LOBES + 1 + tap);
    const raw = near.map((place) => sinc(place - centre) * sinc((place - centre) / LOBES));
    const total = sum(raw);
    places.set(
      near.map((place) => clamp(place, 0, from - 1)),
      at * TAPS,
    );
    weights.set(
      raw.map((weight) => weight / total),
      at * TAPS,
    );
  }
  return { places, weights };
}

/** Row by row, into one array. sharp's own enlarging shifts the picture by part of a pixel, which would count as loss. */
export function* enlargedRows(small: Raster, { width, height }: Size): Iterable<Float32Array> {
  const { data, channels } = small;
  const [across, down] = [tapsFor(small.width, width), tapsFor(small.height, height)];
  const [narrow, row] = [new Float32Array(small.width * channels), new Float32Array(width * channels)];
  for (let y = 0; y < height; y++) {
    narrow.fill(0);
    for (let tap = y * TAPS; tap < (y + 1) * TAPS; tap++) {
      const [start, weight] = [down.places[tap]! * narrow.length, down.weights[tap]!];
      for (let at = 0; at < narrow.length; at++) narrow[at]! += data[start + at]! * weight;
    }
    for (let x = 0, at = 0; x < width; x++)
      for (let channel = 0; channel < channels; channel++) {
        let value = 0;
        for (let tap = x * TAPS; tap < (x + 1) * TAPS; tap++)
          value += narrow[across.places[tap]! * channels + channel]! * across.weights[tap]!;
        row[at++] = value;
      }
    yield row;
  }
}
