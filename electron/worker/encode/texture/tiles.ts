import type { Size } from '../../../../shared/model.ts';
import type { FloatImage, Raster } from '../../raster.ts';
import type { Texels } from './encode-blocks.ts';

/** One level, with its layers one under another. */
export type Level = Raster | FloatImage;

/** In blocks. It is the unit of reuse: smaller would re-encode less around a stroke, and keep more digests. */
const TILE_SIDE = 16;

/** A rectangle of one layer's blocks. */
export interface Tile {
  layer: number;
  left: number;
  top: number;
  columns: number;
  rows: number;
}

export function* tilesOf(layer: Size, count: number, side: number): Generator<Tile> {
  const [across, down] = [Math.ceil(layer.width / side), Math.ceil(layer.height / side)];
  for (let index = 0; index < count; index++)
    for (let top = 0; top < down; top += TILE_SIDE)
      for (let left = 0; left < across; left += TILE_SIDE)
        yield {
          layer: index,
          left,
          top,
          columns: Math.min(TILE_SIDE, across - left),
          rows: Math.min(TILE_SIDE, down - top),
        };
}

/** Where each texel of a tile comes from, block by block. Past an edge, the last texel repeats. */
function sourcesOf({ layer, left, top, columns, rows }: Tile, { width, height }: Size, side: number): Int32Array {
  const sources = new Int32Array(columns * rows * side * side);
  for (let y = 0; y < rows * side; y++) {
    const row = (layer * height + Math.min(height - 1, top * side + y)) * width;
    let to = (Math.floor(y / side) * columns * side + (y % side)) * side;
    for (let x = left * side, column = 0; column < columns; column++, to += side * side)
      for (let across = 0; across < side; across++, x++) sources[to + across] = row + Math.min(width - 1, x);
  }
  return sources;
}

function gatherBytes({ data, channels }: Raster, sources: Int32Array): Uint8Array {
  const out = new Int32Array(sources.length);
  const step = channels < 3 ? 0 : 1;
  const hasAlpha = channels % 2 === 0;
  for (let to = 0; to < out.length; to++) {
    const from = sources[to]! * channels;
    const alpha = hasAlpha ? data[from + channels - 1]! : 255;
    out[to] = data[from]! | (data[from + step]! << 8) | (data[from + 2 * step]! << 16) | (alpha << 24);
  }
  return new Uint8Array(out.buffer);
}

function gatherFloats({ planes }: FloatImage, sources: Int32Array): Float32Array {
  const out = new Float32Array(sources.length * 4).fill(1);
  for (let channel = 0; channel < 3; channel++) {
    const plane = planes[planes.length < 3 ? 0 : channel]!;
    for (let texel = 0; texel < sources.length; texel++) out[4 * texel + channel] = plane[sources[texel]!]!;
  }
  return out;
}

export function texelsIn(level: Level, layer: Size, tile: Tile, side: number): Texels {
  const sources = sourcesOf(tile, layer, side);
  return 'planes' in level ? gatherFloats(level, sources) : gatherBytes(level, sources);
}

/** Copies a tile's blocks to their places among a level's. */
export function placeTile(into: Uint8Array, blocks: Uint8Array, tile: Tile, layer: Size, side: number): void {
  const [across, down] = [Math.ceil(layer.width / side), Math.ceil(layer.height / side)];
  const rowBytes = blocks.length / tile.rows;
  for (let row = 0; row < tile.rows; row++) {
    const first = (tile.layer * down + tile.top + row) * across + tile.left;
    into.set(blocks.subarray(row * rowBytes, (row + 1) * rowBytes), (first * rowBytes) / tile.columns);
  }
}
