// One process a file, one a core, quality 80.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { promisify } from 'node:util';

const [list, out, program] = process.argv.slice(2);
const queue = JSON.parse(readFileSync(list, 'utf8')).values();

async function drain() {
  for (const { id, path, widths, lossless } of queue) {
    const variants = widths.flatMap((width) => [
      '(',
      '+clone',
      '-resize',
      `${width}x`,
      '-write',
      `${out}/${id}-${width}.webp`,
      '+delete',
      ')',
    ]);
    await promisify(execFile)(program, [
      path,
      '-quality',
      '80',
      '-define',
      `webp:lossless=${lossless}`,
      ...variants,
      'null:',
    ]);
  }
}
await Promise.all(Array.from({ length: availableParallelism() }, drain));
