import { expect, test } from 'vitest';
import { opened, storedValues } from '../support/decoding.ts';
import { join, tiff } from '../support/format-writers.ts';

test('a TIFF whose tiles hold one channel each is refused with advice', async () => {
  const tiles = { 322: 16, 323: 16, 324: [8, 264, 520], 325: [256, 256, 256] };
  const planar = tiff({ tags: { 262: 2, 277: 3, 284: 2, ...tiles }, strip: Buffer.alloc(768, 9) });
  await expect(storedValues(planar)).rejects.toMatchObject({
    code: 'unsupported',
    message: expect.stringContaining('Export it as PNG'),
  });
});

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
