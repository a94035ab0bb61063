import { corrupt, wrongLength } from '../faults.ts';

const HEADER_BYTES = 20;
const LONGEST_CODE = 58;
const [SHORT_GAP, LONG_GAP] = [59, 63];
const QUICK_BITS = 12;
const LONGEST_RUN = 255;

/** Up to 16 bits, highest first. Past the end they are zeros. */
function bitsAt(bytes: Uint8Array, bit: number, count: number): number {
  const at = bit >>> 3;
  const window = (bytes[at]! << 16) | (bytes[at + 1]! << 8) | bytes[at + 2]!;
  return (window >> (24 - count - (bit & 7))) & ((1 << count) - 1);
}

/** The symbols that have a code of each length, and the byte after the table. */
function readTable(bytes: Uint8Array, lowest: number, highest: number): { symbols: number[][]; end: number } {
  const symbols = Array.from({ length: LONGEST_CODE + 1 }, (): number[] => []);
  let bit = HEADER_BYTES * 8;
  for (let symbol = lowest; symbol <= highest;) {
    const length = bitsAt(bytes, bit, 6);
    bit += 6;
    if (length === LONG_GAP) {
      symbol += bitsAt(bytes, bit, 8) + 6;
      bit += 8;
    } else if (length >= SHORT_GAP) symbol += length - SHORT_GAP + 2;
    else symbols[length]!.push(symbol++);
  }
  return { symbols, end: Math.ceil(bit / 8) };
}

/** Longer codes take the lower numbers. `quick` maps the next bits to a short code's symbol × 64 + its length. */
function assignCodes(symbols: number[][]): { firstCodes: number[]; quick: Int32Array } {
  const firstCodes = symbols.map(() => 0);
  const quick = new Int32Array(1 << QUICK_BITS);
  for (let length = LONGEST_CODE, code = 0; length > 0; length--) {
    firstCodes[length] = code;
    for (const symbol of symbols[length]!) {
      const spare = QUICK_BITS - length;
      if (spare >= 0) quick.fill(symbol * 64 + length, code << spare, (code + 1) << spare);
      code++;
    }
    if (code > 2 ** length) throw corrupt('its table of codes is impossible');
    code >>= 1;
  }
  return { firstCodes, quick };
}

/** The entropy coding of PIZ and DWA. The highest symbol stands for a run of the value before it. */
export function decodeHuffman(packed: Buffer, count: number): Uint16Array {
  const [lowest, runSymbol, bitCount] = [packed.readUInt32LE(0), packed.readUInt32LE(4), packed.readUInt32LE(12)];
  if (runSymbol > 65536 || count > bitCount * LONGEST_RUN) throw wrongLength();
  const { symbols, end } = readTable(packed, lowest, runSymbol);
  const { firstCodes, quick } = assignCodes(symbols);
  const bytes = packed.subarray(end);
  if (bitCount > bytes.length * 8) throw wrongLength();

  const values = new Uint16Array(count);
  let to = 0;
  let bit = 0;
  while (bit < bitCount && to < count) {
    let code = bitsAt(bytes, bit, QUICK_BITS);
    let length = quick[code]! & 63;
    let symbol: number | undefined = quick[code]! >> 6;
    if (length === 0) {
      for (length = QUICK_BITS, symbol = undefined; symbol === undefined;) {
        code = code * 2 + bitsAt(bytes, bit + length, 1);
        if (++length > LONGEST_CODE) throw corrupt('a block of pixels has an unknown code');
        if (code >= firstCodes[length]!) symbol = symbols[length]![code - firstCodes[length]!];
      }
    }
    bit += length;
    if (symbol !== runSymbol) values[to++] = symbol;
    else {
      values.fill(values[to - 1]!, to, (to += bitsAt(bytes, bit, 8)));
      bit += 8;
    }
  }
  if (to !== count || bit !== bitCount) throw wrongLength();
  return values;
}
