import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import sharp from 'sharp';
import { samples } from '../../electron/worker/tasks/samples.ts';
import { save } from '../support/images.ts';
import { freshFolder } from './measure.ts';

let drawn;
/** The app's own sample art, by the end of its name. */
export async function sample(ending) {
  return (await (drawn ??= samples())).find(({ name }) => name.endsWith(ending)).bytes;
}

export async function drawnArt() {
  const folder = freshFolder();
  for (const side of [2048, 1536, 1024]) {
    for (const map of ['albedo', 'normal', 'orm']) {
      const tiled = sharp(await sample(`${map}.png`)).extend({
        right: side - 1024,
        bottom: side - 1024,
        extendWith: 'mirror',
      });
      save(join(folder, `brick_${side}_${map}.png`), await tiled.toBuffer());
    }
  }
  for (const width of [3840, 2560, 1920, 1600])
    save(
      join(folder, `cover_${width}.png`),
      await sharp(await sample('key_art.png'))
        .resize(width)
        .toBuffer(),
    );
  for (const name of ['logo.png', 'flame.png', 'potions.png']) save(join(folder, name), await sample(name));
  return folder;
}

/** The same picture with other bytes, so that nothing is shared between copies. */
export function stamped(png, serial) {
  const text = Buffer.from(`tEXtSerial\0${serial}`);
  const [length, check] = [Buffer.alloc(4), Buffer.alloc(4)];
  length.writeUInt32BE(text.length - 4);
  check.writeUInt32BE(crc32(text));
  return Buffer.concat([png.subarray(0, -12), length, text, check, png.subarray(-12)]);
}

/** Pieces of a texture, square or cut out like icons, 200 to a folder. Past 2,000 the pictures repeat, but the files still differ. */
export async function tiles(count, side, { cutOut = false } = {}) {
  const folder = freshFolder();
  const { data, info } = await sharp(await sample('albedo.png'))
    .raw()
    .toBuffer({ resolveWithObject: true });
  const outline = async (n) => ({
    input: await sharp(await sample('flame.png'))
      .rotate(n, { background: '#0000' })
      .trim()
      .resize(side, side, { fit: 'fill' })
      .toBuffer(),
    blend: 'dest-in',
  });
  const outlines = cutOut ? await Promise.all([0, 25, 80, 130, 200, 290].map(outline)) : [];
  const pictures = [];
  for (let n = 0; n < count; n++) {
    const area = {
      left: (n * 37) % (1025 - side),
      top: ((n * 101) % (1024 - side + 3)) % (1025 - side),
      width: side,
      height: side,
    };
    const distinct = side > 256 ? 20 : 2000;
    pictures[n % distinct] ??= await sharp(data, { raw: { width: info.width, height: info.height, channels: 3 } })
      .extract(area)
      .composite(cutOut ? [outlines[n % outlines.length]] : [])
      .png({ compressionLevel: 1 })
      .toBuffer();
    save(join(folder, `set_${Math.floor(n / 200)}`, `tile_${n}.png`), stamped(pictures[n % distinct], n));
  }
  return folder;
}
