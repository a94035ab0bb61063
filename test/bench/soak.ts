// Usage: npm run soak, or node test/bench/soak.ts [kills] [seed] after a build. It stops at the first breach of the rule.
import { killAtRandom } from '../support/faults/kill-harness.ts';

const [kills = 1000, seed = Date.now() % 2 ** 31] = process.argv.slice(2).map(Number);
console.log(`Killing Artkiln ${kills} times, with seed ${seed}.`);
const onProgress = (count) => count % 50 === 0 && console.log(`${count} kills`);
const figures = await killAtRandom({ kills, seed, onProgress });
console.log({ ...figures, seconds: Math.round(performance.now() / 1000) });
console.log('No original was lost or altered, no done asset lacked a variant, and none became an error.');
