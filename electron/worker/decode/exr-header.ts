import { corrupt, incomplete, requireLength, requireWithinLimits } from './faults.ts';

export interface ExrChannel {
  name: string;
  /** 0 is a whole number, 1 a half float and 2 a float. */
  type: number;
  subsampled: boolean;
  /** The 16 bytes that follow its name. */
  description: Buffer;
}

/** Of the first part. */
export interface ExrHeader {
  width: number;
  height: number;
  compression: number;
  channels: ExrChannel[];
  /** Where the value of the `channels` attribute lies. Its length is in the four bytes before. */
  channelList: { start: number; end: number };
  /** One part, not deep: its blocks can be read in order, wherever the header ends. */
  simple: boolean;
  tiled: boolean;
}

type Attributes = Map<string, { start: number; end: number }>;

const [TILED, DEEP, MULTI_PART] = [2, 8, 16];

function textEnd(bytes: Buffer, from: number): number {
  const end = bytes.indexOf(0, from);
  if (end < 0) throw incomplete();
  return end;
}

function readAttributes(bytes: Buffer, from: number): { attributes: Attributes; next: number } {
  const attributes: Attributes = new Map();
  while (bytes[from] !== 0) {
    const nameEnd = textEnd(bytes, from);
    const start = textEnd(bytes, nameEnd + 1) + 5;
    requireLength(bytes, start);
    const end = start + bytes.readUInt32LE(start - 4);
    attributes.set(bytes.toString('latin1', from, nameEnd), { start, end });
    from = end;
  }
  return { attributes, next: from + 1 };
}

function readChannels(bytes: Buffer, from: number): ExrChannel[] {
  const channels: ExrChannel[] = [];
  while (bytes[from] !== 0) {
    const nameEnd = textEnd(bytes, from);
    const description = bytes.subarray(nameEnd + 1, nameEnd + 17);
    const subsampled = description.readInt32LE(8) !== 1 || description.readInt32LE(12) !== 1;
    channels.push({
      name: bytes.toString('latin1', from, nameEnd),
      type: description.readInt32LE(0),
      subsampled,
      description,
    });
    from = nameEnd + 17;
  }
  return channels;
}

/** The table of block offsets runs up to the first block. The block furthest in must end within the file. */
function requireAllBlocks(bytes: Buffer, table: number, flags: number): void {
  let [first, last] = [Infinity, 0];
  for (let at = table; at < first; at += 8) {
    requireLength(bytes, at + 8);
    const offset = Number(bytes.readBigUInt64LE(at));
    // The table is filled in last, so a save that was stopped leaves zeros.
    if (offset === 0) throw incomplete();
    first = Math.min(first, offset);
    last = Math.max(last, offset);
  }
  // A block begins with its part, its place and, unless it is deep, its size.
  const sizeAt = last + (flags & MULTI_PART ? 4 : 0) + (flags & TILED ? 16 : 4);
  requireLength(bytes, sizeAt + 4);
  if (!(flags & DEEP)) requireLength(bytes, sizeAt + 4 + bytes.readUInt32LE(sizeAt));
}

/** Also makes sure that the picture is within limits and whole, which the decoder does not. */
export function readExrHeader(bytes: Buffer): ExrHeader {
  const { attributes, next } = readAttributes(bytes, 8);
  const [window, channelList, compression] = ['dataWindow', 'channels', 'compression'].map((name) =>
    attributes.get(name),
  );
  if (!window || !channelList || !compression) throw corrupt('its header lacks the size or the channels');
  const side = (at: number): number => bytes.readInt32LE(at + 8) - bytes.readInt32LE(at) + 1;
  const [width, height] = [side(window.start), side(window.start + 4)];
  requireWithinLimits(width, height);

  const flags = bytes[5]!;
  let table = next;
  if (flags & MULTI_PART) {
    while (bytes[table] !== 0) table = readAttributes(bytes, table).next;
    table++;
  }
  requireAllBlocks(bytes, table, flags);
  return {
    width,
    height,
    compression: bytes[compression.start]!,
    channels: readChannels(bytes, channelList.start),
    channelList,
    simple: !(flags & (DEEP | MULTI_PART)),
    tiled: attributes.has('tiles'),
  };
}
