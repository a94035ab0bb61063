import { expect, test } from 'vitest';
import { opened, storedValues } from '../support/decoding.ts';
import { join, tiff } from '../support/format-writers.ts';

test('a TIFF that sharp would silently misread is refused by name', async () => {
  const colour = (photometric) => tiff({ tags: { 262: photometric, 277: 3 }, strip: join([124, 85, 181, 0]) });
  expect(await storedValues(colour(2))).toEqual([124, 85, 181]);
  await expect(opened(colour(6), 'a.tif')).rejects.toMatchObject({ code: 'unsupported' });

  const greyAndAlpha = tiff({
    tags: { 258: 32, 262: 1, 277: 2, 338: 2, 339: 3 },
    strip: Buffer.from(new Float32Array([0.5, 0.5]).buffer),
  });
  await expect(opened(greyAndAlpha, 'a.tif')).rejects.toMatchObject({ code: 'unsupported' });
});
