import { decodeB44 } from './b44.ts';
import { blockBytes, splitRows, type Codec } from './block.ts';
import { decodePxr24, unpackRle, unpackZip } from './byte-codecs.ts';
import { decodeDwa } from './dwa.ts';
import { decodePiz } from './piz.ts';

export interface Compression {
  /** In one chunk, unless the picture is tiled. */
  rows: number;
  decode: Codec;
  /** Present where the codec knows nothing of channels. */
  unpack?: (packed: Uint8Array, length: number) => Uint8Array;
  lossy?: boolean;
}

function ofBytes(rows: number, unpack: NonNullable<Compression['unpack']>): Compression {
  return { rows, unpack, decode: (packed, patches) => splitRows(unpack(packed, blockBytes(patches)), patches) };
}

/** By their numbers: none, RLE, ZIPS, ZIP, PIZ, PXR24, B44, B44A, DWAA and DWAB. */
export const compressions: Compression[] = [
  ofBytes(1, (packed) => packed),
  ofBytes(1, unpackRle),
  ofBytes(1, unpackZip),
  ofBytes(16, unpackZip),
  { rows: 32, decode: decodePiz },
  { rows: 16, decode: decodePxr24 },
  { rows: 32, decode: decodeB44, lossy: true },
  { rows: 32, decode: decodeB44, lossy: true },
  { rows: 32, decode: decodeDwa, lossy: true },
  { rows: 256, decode: decodeDwa, lossy: true },
];
