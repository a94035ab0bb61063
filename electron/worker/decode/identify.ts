import { AssetError } from '../../../shared/errors.ts';
import { unreadFormatOf } from '../../../shared/formats.ts';
import { incomplete, unsupported } from './faults.ts';

const signatures = {
  png: ['\x89PNG\r\n\x1a\n'],
  jpeg: ['\xff\xd8\xff'],
  gif: ['GIF87a', 'GIF89a'],
  tiff: ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'],
  psd: ['8BPS'],
  dds: ['DDS '],
  ktx2: ['\xabKTX 20\xbb'],
  exr: ['v/1\x01'],
  hdr: ['#?RADIANCE', '#?RGBE'],
};

export type Format = keyof typeof signatures | 'webp' | 'avif' | 'bmp' | 'tga' | 'svg';

/** By the extension under which each is described, so that one saved as `.png` is still named. */
const unreadSignatures = {
  kra: /^PK.*application\/x-krita/s,
  ora: /^PK.*image\/openraster/s,
  xcf: /^gimp xcf/,
  ase: /^.{4}\xe0\xa5/s,
  ktx: /^\xabKTX /,
  heic: /^.{4}ftyp(hei|hev|mif1|msf1)/s,
  jxl: /^(\xff\n|.{4}JXL )/s,
  jp2: /^(\xffO\xffQ|.{4}jP {2})/s,
  qoi: /^qoif/,
};

const HEAD_BYTES = 256;
const BMP_HEADER_SIZES = [12, 16, 40, 52, 56, 64, 108, 124];
const TGA_TYPES = [1, 2, 3, 9, 10, 11];
const TGA_DEPTHS = [8, 15, 16, 24, 32];

function signedFormat(bytes: Buffer, head: string): Format | undefined {
  for (const [format, starts] of Object.entries(signatures)) {
    if (starts.some((start) => head.startsWith(start))) return format as Format;
  }
  if (/^RIFF.{4}WEBP/s.test(head)) return 'webp';
  if (/^.{4}ftyp(.{4}){0,8}avi[fs]/s.test(head)) return 'avif';
  if (head.startsWith('BM') && BMP_HEADER_SIZES.includes(bytes[14] ?? 0)) return 'bmp';
  return undefined;
}

/** TGA has no signature, but few other files have a valid value in all of these fields. */
function looksLikeTga(bytes: Buffer, named: boolean): boolean {
  if (bytes[1]! > 1 || !TGA_TYPES.includes(bytes[2] ?? 0)) return false;
  return named || (TGA_DEPTHS.includes(bytes[16] ?? 0) && bytes.readUInt16LE(12) > 0 && bytes.readUInt16LE(14) > 0);
}

/** Comments and a doctype may push its first tag far down, and `.svgz` is packed, so the name counts too. */
function looksLikeSvg(head: string, extension: string): boolean {
  if (/^(\xef\xbb\xbf)?\s*(<\?xml.*)?<svg/s.test(head)) return true;
  return /^svgz?$/.test(extension) && /^(.\x8b|\xff\xfe<|(\xef\xbb\xbf)?\s*<)/.test(head);
}

function isCutSignature(head: string): boolean {
  const starts = [...Object.values(signatures).flat(), 'RIFF', 'BM', '\0\0\0'];
  return head.length < 18 && starts.some((start) => start.startsWith(head) || head.startsWith(start));
}

function refuseIfUnread(extension: string): void {
  const format = unreadFormatOf(extension);
  if (format) throw unsupported(format.label, format.exportAs);
}

/** Tells the format by content, or throws what the file is instead. */
export function identify(bytes: Buffer, extension: string): Format {
  if (bytes.length === 0) throw new AssetError('empty', 'The file is empty. Save or copy it again.');
  const head = bytes.toString('latin1', 0, HEAD_BYTES);
  const signed = signedFormat(bytes, head);
  // A camera raw file is a TIFF whose first page is only a thumbnail.
  if (signed === 'tiff') refuseIfUnread(extension);
  if (signed) return signed;
  if (/^version https:\/\/(git-lfs|hawser)\./.test(head)) {
    throw new AssetError(
      'lfs-pointer',
      'This is a Git LFS pointer, not the image itself. Run "git lfs pull", then import it again.',
    );
  }
  if (looksLikeSvg(head, extension)) return 'svg';
  refuseIfUnread(Object.entries(unreadSignatures).find(([, pattern]) => pattern.test(head))?.[0] ?? extension);
  if (looksLikeTga(bytes, extension === 'tga')) return 'tga';
  if (isCutSignature(head)) throw incomplete();
  throw new AssetError('not-an-image', 'The file is not an image, whatever its name says. Replace or delete it.');
}
