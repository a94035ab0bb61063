import { clamp, mix } from '../../../shared/numbers.ts';
import type { Raster } from '../raster.ts';
import { clouds, scatter } from './noise.ts';

const SIDE = 1024;
const ROWS = 8;
const COLUMNS = 4;

function paint(shade: (x: number, y: number, at: number) => number[]): Raster {
  const data = new Uint8ClampedArray(SIDE * SIDE * 3);
  for (let at = 0; at < SIDE * SIDE; at++) data.set(shade(at % SIDE, Math.floor(at / SIDE), at), at * 3);
  return { data: new Uint8Array(data.buffer), width: SIDE, height: SIDE, channels: 3 };
}

/** A tiling brick wall, as the three maps that an engine takes. */
export function brickMaterial(): Record<'albedo' | 'normal' | 'orm', Raster> {
  const [face, grain, tone] = [
    new Float32Array(SIDE * SIDE),
    new Float32Array(SIDE * SIDE),
    new Float32Array(SIDE * SIDE),
  ];
  for (let at = 0; at < SIDE * SIDE; at++) {
    const [u, v] = [(at % SIDE) / SIDE, Math.floor(at / SIDE) / SIDE];
    const row = Math.floor(v * ROWS);
    const along = u * COLUMNS + (row % 2) / 2;
    const toEdge = Math.min((0.5 - Math.abs((along % 1) - 0.5)) * 2, 0.5 - Math.abs(((v * ROWS) % 1) - 0.5));
    grain[at] = clouds(u, v, 32, 4);
    face[at] = clamp((toEdge - 0.02 - grain[at]! * 0.06) * 18, 0, 1);
    tone[at] = scatter(Math.floor(along) % COLUMNS, row);
  }
  const height = (x: number, y: number): number => {
    const at = ((y + SIDE) % SIDE) * SIDE + ((x + SIDE) % SIDE);
    return face[at]! * 4 + grain[at]! * 5;
  };
  return {
    albedo: paint((_x, _y, at) => {
      const clay = [mix(150, 205, tone[at]!), mix(66, 108, tone[at]!), mix(48, 66, tone[at]!)];
      return clay.map((value) => mix(112, value, face[at]!) * (0.72 + grain[at]! * 0.5));
    }),
    normal: paint((x, y) => {
      const slope = [height(x - 1, y) - height(x + 1, y), height(x, y + 1) - height(x, y - 1), 2];
      const length = Math.hypot(...slope);
      return slope.map((part) => (part / length + 1) * 127.5);
    }),
    orm: paint((_x, _y, at) => [mix(110, 255, face[at]!), mix(245, 150 + grain[at]! * 80, face[at]!), 0]),
  };
}
