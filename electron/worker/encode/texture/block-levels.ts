import { hash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { sum } from '../../../../shared/numbers.ts';
import { blocksIn, levelSizes } from '../../../../shared/plan/gpu-bytes.ts';
import { loadBasis } from '../../gpu/basis.ts';
import { bytesOf, texelFormats, type StoredTexture } from '../../gpu/stored-texture.ts';
import { encodeBlocks, type BlockSettings, type Texels } from './encode-blocks.ts';
import { freeHelper, startHelpers } from './helpers.ts';
import { placeTile, texelsIn, tilesOf, type Level } from './tiles.ts';

const DIGEST_BYTES = 8;
/** In texels. A batch takes some tens of milliseconds, and stays under the encoder's limit of 16384 rows. */
const BATCH = { fast: 2 ** 15, thorough: 2 ** 12 };
const MS_LEFT_WORTH_HELPERS = 600;

interface Piece {
  texels: Texels;
  place(blocks: Uint8Array): void;
}

export interface BlockOptions {
  /** Of the tiles that the texture's levels hold already, or empty. Without it, no digests are taken. */
  earlierDigests?: Buffer;
  onProgress?(fraction: number): void;
}

function joined(pieces: Piece[]): Texels {
  const bytes = Buffer.concat(pieces.map(({ texels }) => bytesOf(texels)));
  return pieces[0]!.texels instanceof Uint8Array
    ? bytes
    : new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
}

/** Encodes into a texture's levels each tile that they do not hold already. Returns the digests of all tiles. */
export async function encodeLevels(
  texture: StoredTexture,
  images: Promise<Level>[],
  settings: BlockSettings,
  { earlierDigests, onProgress }: BlockOptions,
): Promise<Buffer> {
  const { side, bytes } = texelFormats[settings.format];
  const layerCount = texture.layers?.count ?? 1;
  const sizes = levelSizes(texture, images.length);
  const total = layerCount * sum(sizes.map((size) => blocksIn(size, side))) * side * side;
  const digests: Buffer[] = [];
  const handedOut: Promise<void>[] = [];
  let batch: Piece[] = [];
  let [batchTexels, seen, ownMs] = [0, 0, 0];

  async function encodeHere(texels: Texels): Promise<Uint8Array> {
    const basis = await loadBasis();
    const start = performance.now();
    const blocks = encodeBlocks(basis, texels, settings);
    ownMs += performance.now() - start;
    return blocks;
  }

  async function flush(): Promise<void> {
    const [pieces, texels] = [batch, joined(batch)];
    [batch, batchTexels] = [[], 0];
    const place = (blocks: Uint8Array): void => {
      let at = 0;
      for (const piece of pieces)
        piece.place(blocks.subarray(at, (at += (piece.texels.length / 4 / side ** 2) * bytes)));
    };
    const helper = freeHelper();
    if (helper) {
      const done = helper
        .encode(texels, settings)
        .catch(() => encodeHere(texels))
        .then(place);
      // Its failure is met below, once the rest have been handed out.
      done.catch(() => {});
      return void handedOut.push(done);
    }
    place(await encodeHere(texels));
    if (ownMs > 50 && (ownMs * (total - seen)) / seen > MS_LEFT_WORTH_HELPERS) startHelpers();
    onProgress?.(seen / total);
    // Helpers' results, the next level and word from the pool all arrive here.
    await setImmediate();
  }

  for (const [index, layer] of sizes.entries()) {
    const image = await images[index]!;
    for (const tile of tilesOf(layer, layerCount, side)) {
      const texels = texelsIn(image, layer, tile, side);
      seen += texels.length / 4;
      if (earlierDigests) {
        const at = digests.length * DIGEST_BYTES;
        digests.push(hash('sha256', bytesOf(texels), 'buffer').subarray(0, DIGEST_BYTES));
        if (digests.at(-1)!.equals(earlierDigests.subarray(at, at + DIGEST_BYTES))) continue;
      }
      batch.push({ texels, place: (blocks) => placeTile(texture.levels[index]!, blocks, tile, layer, side) });
      batchTexels += texels.length / 4;
      if (batchTexels >= BATCH[settings.isThorough ? 'thorough' : 'fast']) await flush();
    }
  }
  if (batch.length > 0) await flush();
  await Promise.all(handedOut);
  return Buffer.concat(digests);
}
