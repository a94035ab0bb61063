import { gunzipSync } from 'node:zlib';
import { MiB } from '../../../shared/numbers.ts';
import type { OpenedImage } from '../raster.ts';
import { sharp } from '../sharp.ts';
import { incomplete, requireWithinLimits, tooLarge } from './faults.ts';
import { omitting } from './omissions.ts';
import { load, pixelsOf } from './sharp-pixels.ts';

// It is drawn from memory, where librsvg has no address to resolve a link against, and so follows none.

const LARGEST_TEXT = 256 * MiB;
const PIXELS_IN: Record<string, number> = { in: 96, cm: 96 / 2.54, mm: 96 / 25.4, pt: 96 / 72, pc: 16 };
const LINKED_PICTURE = /<(?:\w+:)?(?:image|feImage|use)\b[^<>]*?\bhref\s*=\s*["'](?!#|data:)/;

/** libvips takes an inch for 72 pixels, where editors and browsers take 96. */
function withSizeInPixels(text: string): string {
  return text.replace(/<svg\s[^<>]*>/, (tag) =>
    tag.replace(
      /(\s(?:width|height)\s*=\s*["'])([\d.]+)(in|cm|mm|pt|pc)/g,
      (_all, name: string, amount: string, unit: string) => name + Number(amount) * PIXELS_IN[unit]!,
    ),
  );
}

export async function openSvg(file: Buffer): Promise<OpenedImage> {
  const bytes = file[0] === 0x1f ? gunzipSync(file, { maxOutputLength: LARGEST_TEXT }) : file;
  if (bytes.length > LARGEST_TEXT) throw tooLarge('The drawing is over the limit of 256 MiB');
  const isWide = bytes[0] === 0xff;
  const text = isWide ? bytes.toString('utf16le', 2).replace(/^<\?xml.*?\?>/, '') : bytes.toString('latin1');
  if (!/<\/(\w+:)?svg\s*>|<svg[^<>]*\/>/.test(text)) throw incomplete();
  const drawing = Buffer.from(withSizeInPixels(text), isWide ? 'utf8' : 'latin1');
  // Its limits on the XML are lifted only for a file that is large in earnest, as one with embedded pictures is.
  const options = { unlimited: !text.includes('<!ENTITY') };
  const { width, height } = await sharp(drawing, { ...options, limitInputPixels: false }).metadata();
  requireWithinLimits(width, height);
  return {
    format: 'svg',
    width,
    height,
    frames: 1,
    bytesPerPixel: 4,
    hdr: false,
    ...omitting(LINKED_PICTURE.test(text) && 'A linked picture is left out. Embed it in the drawing.'),
    read: () => pixelsOf(load(drawing, options), 'srgb'),
  };
}
