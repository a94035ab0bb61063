import { MaxRectsBin } from 'maxrects-packer/dist/maxrects-packer.mjs';
import type { Size } from '../model.ts';
import { clamp, sum } from '../numbers.ts';
import { roomIn, spanOf, type Geometry } from './sprites.ts';

export interface Place {
  /** Among the sizes that were packed. */
  index: number;
  x: number;
  y: number;
  isRotated: boolean;
}

export interface PackedPage extends Size {
  places: Place[];
}

/** Cells of one height, side by side, which are placed as one. All is in steps of the grid. */
interface Strip extends Size {
  cells: { index: number; offset: number }[];
}

type PlacedStrip = Strip & { x: number; y: number; rot?: boolean };

/** The packer's time grows with the cube of what it places, so more cells than this are joined into strips first. */
const MOST_PLACED_SINGLY = 128;
const STRIPS_ACROSS = 6;
/** A page is tried at these multiples of its cells' area, in each of these shapes. */
const SLACKS = [1.01, 1.025, 1.04, 1.06, 1.08, 1.11, 1.15, 1.2, 1.27, 1.35, 1.5, 1.7, 2, 2.5, 3];
const SHAPES = [1, 1.6, 0.625];
/** A page that is this full has too little to gain from being packed again. */
const FULL_SHARE = 0.94;

const areaOf = ({ width, height }: Size): number => width * height;
const largest = (values: number[]): number => values.reduce((most, value) => Math.max(most, value), 0);

/** Tallest first. Equal cells stay in the order given. */
function stripsOf(cells: Size[], room: number): Strip[] {
  const side = Math.min(room, Math.sqrt(sum(cells.map(areaOf))));
  const widest = cells.length > MOST_PLACED_SINGLY ? side / STRIPS_ACROSS : 0;
  const bySize = (a: Size, b: Size): number => b.height - a.height || b.width - a.width;
  const strips: Strip[] = [];
  for (const { index, width, height } of cells.map((cell, at) => ({ ...cell, index: at })).sort(bySize)) {
    const last = strips.at(-1);
    if (last?.height !== height || last.width + width > widest) strips.push({ width: 0, height, cells: [] });
    const strip = strips.at(-1)!;
    strip.cells.push({ index, offset: strip.width });
    strip.width += width;
  }
  return strips.sort(bySize);
}

/** Places one strip after another in an area, or says that one has no room. */
function placerIn({ width, height }: Size, allowRotation: boolean): (strip: Strip) => PlacedStrip | undefined {
  const bin = new MaxRectsBin<PlacedStrip>(width, height, 0, { smart: false, pot: false, allowRotation });
  return (strip) => bin.add({ ...strip, x: 0, y: 0 });
}

/** The areas that might hold the strips, smallest first. */
function areasFor(strips: Strip[], geometry: Geometry): Size[] {
  const room = roomIn(geometry.limit, geometry);
  const needed = sum(strips.map(areaOf));
  if (geometry.powerOfTwo) {
    const sides = Array.from({ length: Math.log2(geometry.limit) + 1 }, (_, power) => roomIn(2 ** power, geometry));
    return sides
      .flatMap((height) => sides.map((width) => ({ width, height })))
      .filter((size) => areaOf(size) >= needed)
      .sort((a, b) => areaOf(a) - areaOf(b) || a.width + a.height - b.width - b.height);
  }
  const [widest, tallest] = [largest(strips.map(({ width }) => width)), strips[0]!.height];
  const areas = SLACKS.flatMap((slack) =>
    SHAPES.map((shape) => {
      const area = needed * slack;
      const wanted = clamp(Math.sqrt(area * shape), area / room, area / tallest);
      const width = clamp(Math.ceil(wanted), widest, room);
      return { width, height: clamp(Math.ceil(area / width), tallest, room) };
    }),
  ).filter((size) => areaOf(size) < room * room);
  return [...new Map(areas.map((size) => [`${size.width} ${size.height}`, size])).values()];
}

function tightened(strips: Strip[], geometry: Geometry): PlacedStrip[] | undefined {
  for (const area of areasFor(strips, geometry)) {
    const place = placerIn(area, geometry.rotate);
    const placed: (PlacedStrip | undefined)[] = [];
    if (strips.every((strip, index) => (placed[index] = place(strip)))) return placed as PlacedStrip[];
  }
  return undefined;
}

function pageOf(strips: PlacedStrip[], sizes: Size[], { grid, extrude, step, powerOfTwo }: Geometry): PackedPage {
  const places = strips.flatMap(({ x, y, rot = false, cells }) =>
    cells.map(({ index, offset }) => ({
      index,
      x: (rot ? x : x + offset) * grid + extrude,
      y: (rot ? y + offset : y) * grid + extrude,
      isRotated: rot,
    })),
  );
  const sideFor = (ends: number[]): number => {
    const side = Math.ceil((largest(ends) + extrude) / step) * step;
    return powerOfTwo ? 2 ** (32 - Math.clz32(side - 1)) : side;
  };
  return {
    width: sideFor(places.map(({ index, x, isRotated }) => x + sizes[index]![isRotated ? 'height' : 'width'])),
    height: sideFor(places.map(({ index, y, isRotated }) => y + sizes[index]![isRotated ? 'width' : 'height'])),
    places: places.sort((a, b) => a.index - b.index),
  };
}

/** Lays pictures out on pages. Only their sizes and their order decide where. Each must fit a page. */
export function pack(sizes: Size[], geometry: Geometry): PackedPage[] {
  const room = roomIn(geometry.limit, geometry);
  const cells = sizes.map(({ width, height }) => ({
    width: spanOf(width, geometry),
    height: spanOf(height, geometry),
  }));
  const pages: PackedPage[] = [];
  for (let left = stripsOf(cells, room); left.length > 0;) {
    const place = placerIn({ width: room, height: room }, geometry.rotate);
    const placed = left.map(place);
    const taken = left.filter((_, index) => placed[index]);
    if (taken.length === 0) throw new RangeError('A picture is larger than a page.');
    left = left.filter((_, index) => !placed[index]);
    const isFull = sum(taken.map(areaOf)) > FULL_SHARE * room * room;
    pages.push(pageOf((!isFull && tightened(taken, geometry)) || placed.filter((strip) => !!strip), sizes, geometry));
  }
  return pages;
}
