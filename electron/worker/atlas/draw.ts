import { clamp } from '../../../shared/numbers.ts';
import type { PageCell, PageSpec } from '../../../shared/plan/specs.ts';
import type { Raster } from '../raster.ts';

const FLAT_NORMAL = [128, 128, 255, 255];

/** A whole RGBA pixel at a time. */
function texelsOf({ data }: Raster): Uint32Array {
  const aligned = data.byteOffset % 4 === 0 ? data : Uint8Array.from(data);
  return new Uint32Array(aligned.buffer, aligned.byteOffset, aligned.length / 4);
}

/** In RGBA. A sprite with no normal map of its own is lit as a flat one. */
export function blankPage({ width, height, role, hasAlpha }: PageSpec): Raster {
  const page: Raster = { width, height, channels: 4, data: new Uint8Array(width * height * 4) };
  const colour = role === 'normal' ? FLAT_NORMAL : [0, 0, 0, hasAlpha ? 0 : 255];
  texelsOf(page).fill(new Uint32Array(Uint8Array.from(colour).buffer)[0]!);
  return page;
}

/** Copies part of a picture to its place, with its edge pixels repeated around it. Rotation is a quarter turn clockwise. */
export function drawCell(page: Raster, picture: Raster, cell: PageCell, extrude: number): void {
  const [, left, top, width, height, x, y, isRotated] = cell;
  const [onto, from] = [texelsOf(page), texelsOf(picture)];
  const [columns, rows] = isRotated ? [height, width] : [width, height];
  const corner = (isRotated ? top + height - 1 : top) * picture.width + left;
  const [across, down] = isRotated ? [-picture.width, 1] : [1, picture.width];
  for (let row = -extrude; row < rows + extrude; row++) {
    const source = corner + clamp(row, 0, rows - 1) * down;
    const target = (y + row) * page.width + x;
    for (let column = -extrude; column < columns + extrude; column++)
      onto[target + column] = from[source + clamp(column, 0, columns - 1) * across]!;
  }
}
