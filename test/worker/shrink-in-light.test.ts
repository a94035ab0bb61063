import { expect, test } from 'vitest';
import { inLight } from '../../electron/worker/resize/in-light.ts';
import { largestDifference, painted, sharpOf } from '../support/decoding.ts';

const waves = (x, y) => [x / 29, y / 23, (x + y) / 37].map((turn) => 140 + 90 * Math.sin(turn));
const size = { width: 48, height: 30 };

test.for([
  ['all of it', undefined],
  ['a crop', { x: 64, y: 32, width: 288, height: 180 }],
])('a shrink that starts from a halving shows %s where one step would', async ([_what, part]) => {
  const raster = painted(640, 400, waves);
  const direct = sharpOf(raster).pipelineColourspace('scrgb');
  if (part) direct.extract({ left: part.x, top: part.y, width: part.width, height: part.height });
  const expected = await direct
    .resize({ ...size, fit: 'fill', kernel: 'mitchell' })
    .raw()
    .toBuffer();
  expect(largestDifference((await inLight(raster)(size, part)).data, expected)).toBeLessThanOrEqual(3);
});

test('colour that hides under alpha 0 gets into no halving', async () => {
  const lace = painted(640, 400, (x, y) => ((x + y) % 2 ? [200, 40, 40, 255] : [0, 255, 0, 0]));
  const { data } = await inLight(lace)(size);
  expect(largestDifference(data, painted(size.width, size.height, () => [200, 40, 40, 128]).data)).toBeLessThanOrEqual(
    1,
  );
});
