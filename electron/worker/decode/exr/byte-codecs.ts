import { wrongLength } from '../faults.ts';
import { inflateExactly } from '../inflate.ts';
import { allocate, forEachRow, type Patch, type Values } from './block.ts';
import { HALF } from './header.ts';

/** Bytes are stored as differences, with all the even ones before the odd ones. */
function restoreBytes(stored: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(stored.length);
  let from = 0;
  let byte = 128;
  for (let first = 0; first < 2; first++) {
    for (let to = first; to < bytes.length; to += 2) bytes[to] = byte = (byte + stored[from++]! - 128) & 255;
  }
  return bytes;
}

export function expandRuns(packed: Uint8Array, length: number): Uint8Array {
  if (length > packed.length * 64) throw wrongLength();
  const bytes = new Uint8Array(length);
  let to = 0;
  for (let from = 0; from < packed.length;) {
    const code = packed[from++]!;
    const repeats = code < 128;
    const end = to + (repeats ? code + 1 : 256 - code);
    if (end > length || from + (repeats ? 1 : end - to) > packed.length) throw wrongLength();
    if (repeats) bytes.fill(packed[from++]!, to, end);
    else for (let at = to; at < end; at++) bytes[at] = packed[from++]!;
    to = end;
  }
  if (to !== length) throw wrongLength();
  return bytes;
}

export function unpackRle(packed: Uint8Array, length: number): Uint8Array {
  return restoreBytes(expandRuns(packed, length));
}

export function unpackZip(packed: Uint8Array, length: number): Uint8Array {
  return restoreBytes(inflateExactly(packed, length));
}

/** Each row is differences between neighbours, split by byte with the highest first. Floats lack their lowest byte. */
export function decodePxr24(packed: Buffer, patches: Patch[]): Values[] {
  const keptBytes = ({ type }: Patch): number => [4, 2, 3][type]!;
  const length = patches.reduce((sum, patch) => sum + patch.columns * patch.rows * keptBytes(patch), 0);
  const bytes = inflateExactly(packed, length);
  const values = patches.map(allocate);
  let from = 0;
  forEachRow(patches, (patch, nth, row) => {
    const { columns, type } = patch;
    const kept = keptBytes(patch);
    const bits = type === HALF ? values[nth]! : new Uint32Array(values[nth]!.buffer);
    for (let x = 0, sample = 0; x < columns; x++) {
      let difference = 0;
      for (let byte = 0; byte < kept; byte++) difference = (difference << 8) | bytes[from + byte * columns + x]!;
      sample = (sample + difference) | 0;
      bits[row * columns + x] = kept === 3 ? sample << 8 : sample;
    }
    from += kept * columns;
  });
  return values;
}
