/** Whether a block's clear or opaque texels, once encoded, are on the wrong side of an alpha test. */
export function crossesCutoff(texels: Uint8Array, result: Uint8Array, cutoff: number): boolean {
  const passing = cutoff * 255;
  for (let at = 3; at < texels.length; at += 4) {
    const alpha = texels[at]!;
    if ((alpha === 0 || alpha === 255) && alpha >= passing !== result[at]! >= passing) return true;
  }
  return false;
}

/** BC3 lists both ends and then what lies between, where BC7 goes from one end to the other. */
const BC7_INDEX = [0, 3, 1, 2];
const MODE_5 = 1 << 5;

/** The first index has no top bit, so where it would need one, the ends change places. */
function anchored<End>(ends: End[], indices: number[]): { ends: End[]; indices: number[] } {
  return indices[0]! < 2 ? { ends, indices } : { ends: ends.toReversed(), indices: indices.map((index) => 3 - index) };
}

function mode5Block(alphas: number[], bc3: DataView): bigint {
  const colour = anchored(
    [8, 10].map((at) => bc3.getUint16(at, true)),
    alphas.map((_, texel) => BC7_INDEX[(bc3.getUint32(12, true) >>> (2 * texel)) & 3]!),
  );
  const [low, high] = [Math.min(...alphas), Math.max(...alphas)];
  const alpha = anchored(
    [low, high],
    alphas.map((value) => Math.round((3 * (value - low)) / (high - low || 1))),
  );
  let [block, position] = [0n, 0n];
  const write = (value: number, bits: number): void => {
    block |= BigInt(value) << position;
    position += BigInt(bits);
  };
  write(MODE_5, 8);
  for (const [shift, max] of [
    [11, 31],
    [5, 63],
    [0, 31],
  ] as const)
    for (const end of colour.ends) write(Math.round((((end >> shift) & max) * 127) / max), 7);
  for (const end of alpha.ends) write(end, 8);
  for (const { indices } of [colour, alpha]) indices.forEach((index, texel) => write(index, texel === 0 ? 1 : 2));
  return block;
}

/** BC7 in mode 5, whose alpha has exact ends of its own. The colours are taken from the same blocks in BC3. */
export function bc7WithExactAlpha(texels: Uint8Array, bc3: Uint8Array): Uint8Array {
  const out = Buffer.alloc(bc3.length);
  for (let at = 0; at < out.length; at += 16) {
    const alphas = Array.from({ length: 16 }, (_, texel) => texels[4 * (at + texel) + 3]!);
    const block = mode5Block(alphas, new DataView(bc3.buffer, bc3.byteOffset + at));
    out.writeBigUInt64LE(BigInt.asUintN(64, block), at);
    out.writeBigUInt64LE(block >> 64n, at + 8);
  }
  return out;
}
