import { expect, test } from 'vitest';
import { opened } from '../support/decoding.ts';
import { join, le16, le32 } from '../support/format-writers.ts';

/** One pixel. Every tag is a single SHORT. */
function tiff(tags, pixel) {
  const all = Object.entries({ 256: 1, 257: 1, 259: 1, 273: 8, 279: pixel.length, ...tags });
  const entries = all.map(([tag, value]) => join(le16(Number(tag), 3), le32(1, value)));
  return join('II*\0', le32(8 + pixel.length), pixel, le16(all.length), ...entries, le32(0));
}

test('a TIFF that sharp would silently misread is refused by name', async () => {
  const colour = (photometric) => tiff({ 258: 8, 262: photometric, 277: 3 }, Buffer.from([124, 85, 181, 0]));
  expect([...(await (await opened(colour(2), 'a.tif')).read()).data]).toEqual([124, 85, 181]);
  await expect(opened(colour(6), 'a.tif')).rejects.toMatchObject({ code: 'unsupported' });

  const greyAndAlpha = tiff(
    { 258: 32, 262: 1, 277: 2, 338: 2, 339: 3 },
    Buffer.from(new Float32Array([0.5, 0.5]).buffer),
  );
  await expect(opened(greyAndAlpha, 'a.tif')).rejects.toMatchObject({ code: 'unsupported' });
});
