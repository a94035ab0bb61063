import { randomBytes } from 'node:crypto';
import sharp from 'sharp';
import { openImage } from '../../../electron/worker/decode/open-image.ts';
import { exr } from '../../support/exr-writer.ts';
import { bmp, ddsHeader, psd, radianceHeader, tga } from '../../support/format-writers.ts';
import { sample } from '../inputs.ts';
import { duration, race, report, timed } from '../measure.ts';

async function filesOf(side) {
  const texture = sharp(await sample('albedo.png')).resize(side, side);
  const size = { width: side, height: side };
  const raster = { ...size, channels: 4, data: await texture.clone().ensureAlpha().raw().toBuffer() };
  const light = Array.from({ length: side * side }, (_, at) => raster.data[at * 4] / 100);
  const files = {
    tga: tga(raster),
    bmp: bmp(raster),
    psd: psd(raster),
    'bc1.dds': Buffer.concat([ddsHeader(size, 'DXT1'), randomBytes((side * side) / 2)]),
    'bc7.dds': Buffer.concat([ddsHeader(size, 98), randomBytes(side * side)]),
    exr: exr(size, { R: light, G: light, B: light }),
    'zip.exr': exr(size, { R: light, G: light, B: light }, { compression: 'zip' }),
    hdr: Buffer.concat([radianceHeader(size), raster.data.map((value, at) => (at % 4 === 3 ? 129 : value))]),
  };
  for (const format of ['png', 'jpeg', 'webp', 'gif', 'tiff', 'avif'])
    files[format] = await texture.clone().toFormat(format, { effort: 1 }).toBuffer();
  return files;
}

export async function decoders({ runs }) {
  const [small, large] = [await filesOf(64), await filesOf(2048)];
  for (const name of Object.keys(small)) {
    const decode = (files) => () => timed(async () => (await openImage(files[name], name)).read());
    // Apart, or the small one would pay for collecting the large one's garbage.
    const times = {
      ...(await race(runs * 7, { small: decode(small) })),
      ...(await race(runs, { large: decode(large) })),
    };
    report(name, `${duration(times.small)} at 64²`, `${duration(times.large)} at 2048²`);
  }
}
