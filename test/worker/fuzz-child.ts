import { readFileSync } from 'node:fs';
import { AssetError } from '../../shared/errors.ts';
import { MiB } from '../../shared/numbers.ts';
import { opened } from '../support/decoding.ts';
import { mutated, seedFiles } from './fuzz-inputs.ts';

// A process of its own, so that a hang or a crash can be seen from outside. See fuzz-run.ts.

const MOST_GROWTH = 256 * MiB;
/** A changed header may rightly describe a large picture, which would only be slow to read. */
const MOST_PIXELS_READ = 2 ** 21;
/** These mean that a decoder tripped, rather than that it noticed the damage. */
const SLIP = /undefined|is not a function|is not iterable|Invalid (typed )?array length|call stack/;

async function outcomeOf({ name, bytes }) {
  try {
    const image = await opened(bytes, name);
    const pixels = image.width * image.height * image.frames;
    if (pixels > MOST_PIXELS_READ) return { outcome: 'large' };
    for (const read of [image.read, image.readSrgb].filter(Boolean)) {
      const { data, width, height, channels } = await read();
      if (width !== image.width || height !== image.height || channels > 4 || data.length !== pixels * channels) {
        return { fault: 'its pixels do not match its header' };
      }
    }
    return { outcome: 'picture' };
  } catch (error) {
    const isRefusal = error instanceof AssetError && error.code !== 'out-of-memory' && !SLIP.test(error.message);
    return isRefusal ? { outcome: error.code } : { fault: String(error) };
  }
}

const [first, end, ...paths] = process.argv.slice(2);
const seeds = [...seedFiles(), ...paths.map((path) => [path, readFileSync(path)])];
const tell = (message) => new Promise((sent) => process.send(message, sent));
for (let number = Number(first); number < Number(end); number++) {
  const input = mutated(seeds, number);
  await tell({ number, name: input.name });
  const peak = process.resourceUsage().maxRSS;
  const result = await outcomeOf(input);
  const growth = (process.resourceUsage().maxRSS - peak) * 1024;
  await tell(growth > MOST_GROWTH ? { fault: `it took ${Math.round(growth / MiB)} MiB` } : result);
}
process.disconnect();
