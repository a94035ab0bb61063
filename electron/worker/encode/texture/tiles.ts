import type { Size } from '../../../../shared/model.ts';
import type { FloatImage, Raster } from '../../raster.ts';
import type { Texels } from './encode-blocks.ts';

/** One level, with its layers one under another. */
export type Level = Raster | FloatImage;

/** In blocks. It is the unit of reuse: smaller would re-encode less around a stroke, and keep more digests. */
export const TILE_SIDE = 16;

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

/** Copies one row of a tile, whose texels lie `side` at a time in each block. Past `last`, that texel repeats. */
type RowCopier = (first: number, last: number, to: number, columns: number) => void;

/** Nearly every row of the quick codecs: RGB or RGBA, in blocks of 4, and clear of the edge. A texel is read as one word. */
function copyFours(view: DataView, from: number, channels: number, out: Int32Array, to: number, columns: number): void {
  const opaque = channels === 3 ? 255 << 24 : 0;
  for (const end = to + 16 * columns; to < end; to += 16, from += 4 * channels) {
    out[to] = view.getInt32(from, true) | opaque;
    out[to + 1] = view.getInt32(from + channels, true) | opaque;
    out[to + 2] = view.getInt32(from + 2 * channels, true) | opaque;
    out[to + 3] = view.getInt32(from + 3 * channels, true) | opaque;
  }
}

function byteCopier({ data, channels }: Raster, out: Int32Array, side: number): RowCopier {
  const view = new DataView(data.buffer, data.byteOffset, data.length);
  const step = channels < 3 ? 0 : 1;
  const opaque = channels % 2 ? 255 << 24 : 0;
  return (first, last, to, columns) => {
    const isInside = step > 0 && first + columns * side <= last + 1 && last * channels + 4 <= data.length;
    if (isInside && side === 4) return copyFours(view, first * channels, channels, out, to, columns);
    for (let column = 0, texel = first; column < columns; column++, to += side * side)
      for (let x = 0; x < side; x++) {
        const from = Math.min(last, texel++) * channels;
        const colour = data[from]! | (data[from + step]! << 8) | (data[from + 2 * step]! << 16);
        out[to + x] = colour | (data[from + channels - 1]! << 24) | opaque;
      }
  };
}

function floatCopier({ planes }: FloatImage, out: Float32Array, side: number): RowCopier {
  return (first, last, to, columns) => {
    for (let column = 0, texel = first; column < columns; column++, to += side * side) {
      for (let x = 0; x < side; x++, texel++) {
        for (let channel = 0; channel < 3; channel++)
          out[4 * (to + x) + channel] = planes[planes.length < 3 ? 0 : channel]![Math.min(last, texel)]!;
        out[4 * (to + x) + 3] = 1;
      }
    }
  };
}

/** Returns a function that writes a tile's texels into `out`, block by block, from the texel at `start`. */
export function tileReader(
  level: Level,
  { width, height }: Size,
  side: number,
  out: Texels,
): (tile: Tile, start: number) => void {
  const copyRow =
    'planes' in level
      ? floatCopier(level, out as Float32Array, side)
      : byteCopier(level, new Int32Array(out.buffer), side);
  return ({ layer, left, top, columns, rows }, start) => {
    for (let y = 0; y < rows * side; y++) {
      const row = (layer * height + Math.min(height - 1, top * side + y)) * width;
      copyRow(
        row + left * side,
        row + width - 1,
        start + (Math.floor(y / side) * columns * side + (y % side)) * side,
        columns,
      );
    }
  };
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
