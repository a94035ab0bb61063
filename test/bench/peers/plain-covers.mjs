// Steam's covers as a plain script makes them: one pipeline a file, all started at once.
import sharp from 'sharp';

const [art, logo, out, slots] = process.argv.slice(2);

async function make({ name, sizes: [{ width, height }], format, logo: rule }) {
  const cover =
    rule === 'alone' ? sharp(logo).resize(width, height, { fit: 'inside' }) : sharp(art).resize(width, height);
  if (rule === 'required') {
    const mark = await sharp(logo)
      .resize(width >> 1, height >> 1, { fit: 'inside' })
      .toBuffer();
    cover.composite([{ input: mark, gravity: 'south' }]);
  }
  await (format === 'png' ? cover.png() : cover.jpeg({ quality: 92, chromaSubsampling: '4:4:4' })).toFile(
    `${out}/${name}.${format}`,
  );
}
await Promise.all(JSON.parse(slots).map(make));
