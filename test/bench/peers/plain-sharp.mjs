// The script that Artkiln replaces: one pipeline a variant, default encoder settings, one in flight a core.
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import sharp from 'sharp';

const [list, out] = process.argv.slice(2);
const jobs = JSON.parse(readFileSync(list, 'utf8')).flatMap(({ id, path, widths, lossless }) =>
  widths.map((width) => ({ id, path, width, lossless })),
);
const queue = jobs.values();

async function drain() {
  for (const { id, path, width, lossless } of queue)
    await sharp(path).resize({ width }).webp({ lossless }).toFile(`${out}/${id}-${width}.webp`);
}
await Promise.all(Array.from({ length: availableParallelism() }, drain));
