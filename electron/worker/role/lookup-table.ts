import type { Raster } from '../raster.ts';

/** A place in the colour cube. Which axis is which colour, and which way it runs, is left open. */
type Cell = [number, number, number];
type Axis = 0 | 1 | 2;

interface Layout {
  sides: Cell;
  /** The index of a cell's pixel. */
  pixelOf(cell: Cell): number;
  /** Axes that start again within the image, each with the distance to the pixel that follows its end. */
  restarts: [Axis, number][];
}

/** Sums over lines through the cube along one axis, in levels of 255. */
interface Course {
  /** All movement. */
  travel: number;
  /** Movement from end to end, of each line by itself. */
  reach: number;
  /** The same, where lines that go opposite ways cancel. */
  sharedReach: number;
  /** Change of pace or direction. */
  bend: number;
}

const AXES: Axis[] = [0, 1, 2];
const SMALLEST_SIDE = 8;
const MOST_STOPS = 16;
/** Where the lines cross the other two axes. */
const CROSSINGS = [0.1, 0.37, 0.63, 0.9];
const LINES = CROSSINGS.length ** 2;

/** Square slices in rows. A strip is one row, or one column. */
function tiled(width: number, height: number, side: number): Layout {
  const [columns, rows] = [width / side, height / side];
  const restarts: Layout['restarts'] = [];
  if (columns > 1) restarts.push([0, 1]);
  if (rows > 1) restarts.push([1, width]);
  return {
    sides: [side, side, columns * rows],
    pixelOf: ([x, y, slice]) => (Math.floor(slice / columns) * side + y) * width + (slice % columns) * side + x,
    restarts,
  };
}

function hald(side: number): Layout {
  return { sides: [side, side, side], pixelOf: ([x, y, slice]) => (slice * side + y) * side + x, restarts: [[0, 1]] };
}

function layoutsOf(width: number, height: number): Layout[] {
  const side = Math.round(Math.cbrt(width * height));
  if (side >= SMALLEST_SIDE && side ** 3 === width * height && width % side === 0 && height % side === 0) {
    return width === height ? [tiled(width, height, side), hald(side)] : [tiled(width, height, side)];
  }
  // These hold no whole cube, so the slices are fewer or more than their side.
  return width === height && (width === 128 || width === 256)
    ? [4, 8].map((columns) => tiled(width, height, width / columns))
    : [];
}

function colourAt({ data, channels }: Raster, pixel: number): Cell {
  const [at, step, scale] = [pixel * channels, channels < 3 ? 0 : 1, data.BYTES_PER_ELEMENT === 2 ? 257 : 1];
  return [data[at]! / scale, data[at + step]! / scale, data[at + 2 * step]! / scale];
}

function distance(from: Cell, to: Cell): number {
  return Math.abs(to[0] - from[0]) + Math.abs(to[1] - from[1]) + Math.abs(to[2] - from[2]);
}

/** The pixel at `place` along each of the lines. */
function pixelsAt({ sides, pixelOf }: Layout, axis: Axis, place: number): number[] {
  const [second, third] = [(axis + 1) % 3, (axis + 2) % 3];
  const cell: Cell = [place, place, place];
  const pixels: number[] = [];
  for (const one of CROSSINGS) {
    for (const other of CROSSINGS) {
      cell[second] = Math.floor(one * sides[second]!);
      cell[third] = Math.floor(other * sides[third]!);
      pixels.push(pixelOf(cell));
    }
  }
  return pixels;
}

/** A plain gradient is a smooth cube too, but it runs on where a table jumps back. */
function jumpsBack(raster: Raster, layout: Layout, axis: Axis, next: number): boolean {
  let [jump, step] = [0, 0];
  for (const pixel of pixelsAt(layout, axis, layout.sides[axis] - 1)) {
    const atImageEdge = axis === 0 ? (pixel + 1) % raster.width === 0 : pixel + next >= raster.width * raster.height;
    if (atImageEdge) continue;
    jump += distance(colourAt(raster, pixel), colourAt(raster, pixel + next));
    // From a little way back, since compression smears the jump.
    step += distance(colourAt(raster, pixel - 2 * next), colourAt(raster, pixel - 3 * next));
  }
  return jump > 2.5 * step + LINES;
}

function stopsAlong(layout: Layout, axis: Axis): number[][] {
  const side = layout.sides[axis];
  // Compression smears each slice into the next, so the ends are left out where they can be spared.
  const inset = Math.floor(side / 32);
  const count = Math.min(MOST_STOPS, side);
  const stride = (side - 1 - 2 * inset) / (count - 1);
  return Array.from({ length: count }, (_, nth) => pixelsAt(layout, axis, inset + Math.round(nth * stride)));
}

function courseOf(stops: Cell[][]): Course {
  const course = { travel: 0, reach: 0, sharedReach: 0, bend: 0 };
  for (const channel of AXES) {
    let shared = 0;
    for (let line = 0; line < LINES; line++) {
      let [net, pace] = [0, 0];
      for (let nth = 1; nth < stops.length; nth++) {
        const step = stops[nth]![line]![channel] - stops[nth - 1]![line]![channel];
        course.travel += Math.abs(step);
        if (nth > 1) course.bend += Math.abs(step - pace);
        net += step;
        pace = step;
      }
      course.reach += Math.abs(net);
      shared += net;
    }
    course.sharedReach += Math.abs(shared);
  }
  return course;
}

function hasOneAlpha({ data, channels }: Raster, pixels: number[]): boolean {
  return channels % 2 === 1 || pixels.every((pixel) => data[(pixel + 1) * channels - 1] === data[channels - 1]);
}

function holdsCube(raster: Raster, layout: Layout): boolean {
  if (!layout.restarts.every(([axis, next]) => jumpsBack(raster, layout, axis, next))) return false;
  const courses: Course[] = [];
  const tones = new Set<number>();
  for (const axis of AXES) {
    const pixels = stopsAlong(layout, axis);
    if (!pixels.every((stop) => hasOneAlpha(raster, stop))) return false;
    const stops = pixels.map((stop) => stop.map((pixel) => colourAt(raster, pixel)));
    const course = courseOf(stops);
    if (course.reach <= 0.3 * course.travel) return false;
    courses.push(course);
    for (const stop of stops) for (const [red, green, blue] of stop) tones.add((red << 16) | (green << 8) | blue);
  }
  const total = (key: keyof Course): number => courses.reduce((sum, course) => sum + course[key], 0);
  // Every input counts for something: blue is 7% of a monochrome table. A wipe has only two tones.
  if (tones.size < 4 || courses.some(({ travel }) => travel < 0.025 * total('travel'))) return false;
  // A grade keeps the order of tones, even if in steps. False colour does not, but it is smooth.
  return (
    courses.every(({ sharedReach, travel }) => sharedReach > 0.6 * travel) || total('bend') < 0.5 * total('travel')
  );
}

/** Whether the image is a colour cube laid flat, graded or not: a strip, a grid of slices, or a Hald table. */
export function isLookupTable(raster: Raster): boolean {
  return !raster.animation && layoutsOf(raster.width, raster.height).some((layout) => holdsCube(raster, layout));
}
