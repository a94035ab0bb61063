import { corrupt, incomplete, requireLength } from '../faults.ts';

export const [WHOLE, HALF, FLOAT] = [0, 1, 2];

export interface Channel {
  name: string;
  /** `WHOLE`, `HALF` or `FLOAT`. */
  type: number;
  /** Its values are already even to the eye, which the lossy codecs take into account. */
  perceptual: boolean;
  /** Pixels to a sample. */
  xStep: number;
  yStep: number;
}

export interface Part {
  top: number;
  width: number;
  height: number;
  compression: number;
  channels: Channel[];
  tile: { width: number; height: number } | undefined;
  deep: boolean;
  /** x and y of red, green, blue and white. */
  primaries: number[] | undefined;
  /** Where the offsets of its chunks start. */
  table: number;
}

export interface ExrHeader {
  parts: Part[];
  /** Each chunk begins with the number of its part. */
  numbered: boolean;
}

type Attributes = Map<string, Buffer>;

const [TILED, DEEP, MULTI_PART] = [2, 8, 16];

/** With its final dot, or empty. */
export const layerOf = ({ name }: Channel): string => name.slice(0, name.lastIndexOf('.') + 1);

function readAttributes(bytes: Buffer, from: number): { attributes: Attributes; next: number } {
  const textEnd = (start: number): number => {
    const end = bytes.indexOf(0, start);
    if (end < 0) throw incomplete();
    return end;
  };
  const attributes: Attributes = new Map();
  while (bytes[from] !== 0) {
    const nameEnd = textEnd(from);
    const start = textEnd(nameEnd + 1) + 5;
    requireLength(bytes, start);
    const end = start + bytes.readUInt32LE(start - 4);
    requireLength(bytes, end);
    attributes.set(bytes.toString('utf8', from, nameEnd), bytes.subarray(start, end));
    from = end;
  }
  return { attributes, next: from + 1 };
}

function readChannels(list: Buffer): Channel[] {
  const channels: Channel[] = [];
  for (let from = 0; list[from] !== 0;) {
    const at = list.indexOf(0, from) + 1;
    if (at === 0 || at + 16 >= list.length) throw corrupt('its list of channels has no end');
    const [type, xStep, yStep] = [list.readUInt32LE(at), list.readInt32LE(at + 8), list.readInt32LE(at + 12)];
    if (type > FLOAT || xStep < 1 || yStep < 1) throw corrupt('a channel is of no known kind');
    channels.push({ name: list.toString('utf8', from, at - 1), type, perceptual: list[at + 4] !== 0, xStep, yStep });
    from = at + 16;
  }
  return channels;
}

function partOf(attributes: Attributes, flags: number, table: number): Part {
  const required = (name: string): Buffer => {
    const value = attributes.get(name);
    if (!value?.length) throw corrupt(`its header lacks "${name}"`);
    return value;
  };
  const window = required('dataWindow');
  const side = (at: number): number => window.readInt32LE(at + 8) - window.readInt32LE(at) + 1;
  const [top, width, height] = [window.readInt32LE(4), side(0), side(4)];
  const kind = flags & (DEEP | MULTI_PART) ? required('type').toString() : '';
  const tiles = flags & TILED || kind.includes('tile') ? required('tiles') : undefined;
  const tile = tiles && { width: tiles.readUInt32LE(0), height: tiles.readUInt32LE(4) };
  const deep = kind.startsWith('deep');
  const channels = readChannels(required('channels'));
  const fits = ({ xStep, yStep }: Channel): boolean =>
    tile || deep ? xStep * yStep === 1 : width % xStep === 0 && height % yStep === 0;
  if (channels.length === 0 || !channels.every(fits)) throw corrupt('its channels do not fit its size');
  if (tile && tile.width * tile.height === 0) throw corrupt('its tiles have no size');
  const corners = attributes.get('chromaticities');
  const primaries = corners && Array.from({ length: 8 }, (_, nth) => corners.readFloatLE(nth * 4));
  return { top, width, height, compression: required('compression')[0]!, channels, tile, deep, primaries, table };
}

export function readExrHeader(bytes: Buffer): ExrHeader {
  requireLength(bytes, 9);
  const flags = bytes[5]!;
  const numbered = (flags & MULTI_PART) !== 0;
  const headers: Attributes[] = [];
  let at = 8;
  do {
    const { attributes, next } = readAttributes(bytes, at);
    headers.push(attributes);
    at = next;
  } while (numbered && bytes[at] !== 0);
  if (numbered) at++;
  const parts = headers.map((attributes) => {
    const part = partOf(attributes, flags, at);
    at += 8 * (attributes.get('chunkCount')?.readUInt32LE(0) ?? 0);
    return part;
  });
  return { parts, numbered };
}
