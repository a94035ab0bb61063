import { deflateSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { pngChunks, writeChunk } from '../../electron/worker/decode/png-chunks.ts';
import { readSmallPng } from '../../electron/worker/decode/small-png.ts';
import { sharp } from '../../electron/worker/sharp.ts';
import { decoded, grain } from '../support/decoding.ts';

const noise = (length, seed) => Buffer.from(Array.from({ length }, (_, at) => 256 * grain(at, seed)));

/** Any bytes are valid lines, so long as each begins with one of the five filters. */
function pngOf({ width, height, kind: [type, bits, samples], alphas, seed }, alter = (lines) => lines) {
  const row = 1 + Math.ceil((width * samples * bits) / 8);
  const lines = noise(row * height, seed).map((byte, at) => (at % row ? byte : byte % 5));
  const header = Buffer.of(0, 0, 0, width, 0, 0, 0, height, bits, type, 0, 0, 0);
  const chunks = [
    ['IHDR', header],
    type === 3 && ['PLTE', noise(3 << bits, seed + 1)],
    type === 3 && alphas && ['tRNS', noise(Math.min(alphas, 1 << bits), seed + 2)],
    ['IDAT', deflateSync(alter(lines))],
    ['IEND', Buffer.alloc(0)],
  ].filter(Boolean);
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    ...chunks.map(([name, content]) => writeChunk(name, [content])),
  ]);
}

test('a small PNG gives what libpng gives, for every filter, colour type and palette depth', async () => {
  const side = fc.integer({ min: 1, max: 21 });
  const kind = fc.constantFrom([0, 8, 1], [2, 8, 3], [6, 8, 4], ...[1, 2, 4, 8].map((bits) => [3, bits, 1]));
  const plans = fc.record({ width: side, height: side, kind, alphas: fc.nat(9), seed: fc.nat(999) });
  for (const plan of await fc.sample(plans, { seed: 19, numRuns: 200 })) {
    const bytes = pngOf(plan);
    const { data, info } = await sharp(bytes)
      .toColourspace(plan.kind[0] === 0 ? 'b-w' : 'srgb')
      .raw()
      .toBuffer({ resolveWithObject: true });
    const { width, height, channels } = info;
    expect(readSmallPng(bytes, pngChunks(bytes))).toEqual({ data: Uint8Array.from(data), width, height, channels });
  }
});

test.for([
  ['ends early', (lines) => lines.subarray(0, -1)],
  ['has an unknown filter', (lines) => lines.fill(5, 0, 1)],
])('one that %s is refused, though its checksums hold', async ([_flaw, alter]) => {
  const bytes = pngOf({ width: 9, height: 9, kind: [2, 8, 3], seed: 1 }, alter);
  await expect(decoded(bytes)).rejects.toHaveProperty('code', expect.stringMatching(/corrupt|truncated|incomplete/));
});
