import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { paint, pixelsOf, pngOf } from './images.ts';

/** A shaded, soft-edged blob inside a clear margin. It has no symmetry, and each seed has other colours in the same shape. */
export function spriteRaster(width, height, seed = 0, margin = 2) {
  return paint(width, height, (x, y) => {
    const [u, v] = [(2 * x + 1 - width) / (width - 2 * margin), (2 * y + 1 - height) / (height - 2 * margin)];
    const alpha = Math.min(255, Math.round((1 - u ** 4 - v ** 4) * 1200));
    const wave = (t) => 128 + 100 * Math.sin(t);
    return alpha > 0 ? [wave(2 * u + seed), wave(3 * v + seed * 1.37), wave(u + v + seed * 0.61), alpha] : [0, 0, 0, 0];
  });
}

export const sprite = (...args) => pngOf(spriteRaster(...args));

/** An atlas as an engine finds it, in either form: its pages, its frames by name, and its animations. */
export function readAtlas(path) {
  const read = (file) => JSON.parse(readFileSync(file, 'utf8'));
  const beside = (name) => name && join(dirname(path), name);
  const first = read(path);
  const linked = (first.meta.related_multi_packs ?? []).map((name) => read(beside(name)));
  const sheets = first.textures
    ? first.textures.map((page) => ({ ...page, frames: page.frames.map((frame) => [frame.filename, frame]) }))
    : [first, ...linked].map(({ meta, frames }) => ({
        ...meta,
        normalMap: meta.normal_map,
        frames: Object.entries(frames),
      }));
  const pages = sheets.map(({ image, normalMap, size }) => ({
    path: beside(image),
    normals: beside(normalMap),
    ...size,
  }));
  const frames = sheets.flatMap((sheet, index) =>
    sheet.frames.map(([name, frame]) => [name, { ...frame, page: pages[index] }]),
  );
  return { pages, frames: Object.fromEntries(frames), animations: first.animations, scale: first.meta.scale };
}

/** A frame's whole picture, put together from its page or from that page's twin. */
export async function pictureOf({ frame, rotated, spriteSourceSize: part, sourceSize, page }, file = 'path') {
  const { at } = await ((page.decoded ??= {})[file] ??= pixelsOf(page[file]));
  return paint(sourceSize.w, sourceSize.h, (x, y) => {
    const [u, v] = [x - part.x, y - part.y];
    if (u < 0 || v < 0 || u >= frame.w || v >= frame.h) return [0, 0, 0, 0];
    return rotated ? at(frame.x + frame.h - 1 - v, frame.y + u) : at(frame.x + u, frame.y + v);
  });
}
