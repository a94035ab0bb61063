import filenamify from 'filenamify';

const LONGEST_NAME_BYTES = 200;

/** So that letter case, width and the way a system composes accents make no difference. */
export function fold(text: string): string {
  return text.normalize('NFKC').toUpperCase().toLowerCase().replaceAll('ς', 'σ');
}

/** Puts tile_2 before tile_10. */
export function sortKey(name: string): string {
  return fold(name).replace(/\d+/g, (digits) => digits.padStart(10, '0'));
}

function splitExtension(name: string): [string, string] {
  const extension = /\.\w{1,10}$/.exec(name)?.[0] ?? '';
  return [name.slice(0, name.length - extension.length), extension];
}

/** One file or folder name that every system can hold. */
export function portableSegment(segment: string): string {
  const [stem, extension] = splitExtension(filenamify(segment, { replacement: '_', maxLength: 1000 }));
  const { read } = new TextEncoder().encodeInto(stem, new Uint8Array(LONGEST_NAME_BYTES));
  return stem.slice(0, read) + extension;
}

/**
 * An export name that every system can hold and no other asset has. It keeps the source's extension, which tells
 * `a.png` from `a.tga`, and variants add `-<width>.<format>` to it, so a name of that shape counts as taken.
 */
export function freeExportName(name: string, isTaken: (key: string) => boolean): string {
  const portable = name.split('/').map(portableSegment).join('/');
  const isReserved = /\.\w+-\d+\.\w+$|^manifest\.json$/i.test(portable);
  const [stem, extension] = splitExtension(portable);
  const whole = extension || '.image';
  for (let copy = isReserved ? 2 : 1; ; copy++) {
    const candidate = copy === 1 ? stem + whole : `${stem}~${copy}${whole}`;
    if (!isTaken(fold(candidate))) return candidate;
  }
}

/** The same for names that would be exported under one name, but for a number. */
export const exportGroupOf = (name: string): string => fold(freeExportName(name, () => false));
