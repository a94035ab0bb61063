import { hash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { sum } from '../../../../shared/numbers.ts';
import { blocksIn, levelSizes } from '../../../../shared/plan/gpu-bytes.ts';
import { loadBasis } from '../../gpu/basis.ts';
import { bytesOf, texelFormats, type StoredTexture } from '../../gpu/stored-texture.ts';
import { encodeBlocks, type BlockSettings, type Texels } from './encode-blocks.ts';
import { freeHelper, startHelpers } from './helpers.ts';
import { placeTile, TILE_SIDE, tileReader, tilesOf, type Level } from './tiles.ts';

const DIGEST_BYTES = 8;
/** In texels. A batch takes some tens of milliseconds, and stays under the encoder's limit of 16384 rows. */
const BATCH = { fast: 2 ** 15, thorough: 2 ** 12 };
const MS_LEFT_WORTH_HELPERS = 600;
/** Of a large texture, finding the few changed tiles is as much work as encoding them, so a helper does that part. */
const BATCHES_OF_A_RESAVE = 48;
const LARGE_TEXELS = 2 ** 22;

interface Piece {
  blockCount: number;
  place(blocks: Uint8Array): void;
}

export interface BlockOptions {
  /** Of the tiles that the texture's levels hold already, or empty. Without it, no digests are taken. */
  earlierDigests?: Buffer;
  onProgress?(fraction: number): void;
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
  const batchSize = BATCH[settings.isThorough ? 'thorough' : 'fast'];
  const isFloat = settings.format === 'bc6h' || settings.format === 'uastcHdr';
  const gathered = new (isFloat ? Float32Array : Uint8Array)(4 * (batchSize + (TILE_SIDE * side) ** 2));
  let batch: Piece[] = [];
  let [batchTexels, seen, ownMs] = [0, 0, 0];
  const isLargeResave = !!earlierDigests?.length && total >= LARGE_TEXELS;
  if (isLargeResave) startHelpers(1);

  async function encodeHere(texels: Texels): Promise<Uint8Array> {
    const basis = await loadBasis();
    const start = performance.now();
    const blocks = encodeBlocks(basis, texels, settings);
    ownMs += performance.now() - start;
    return blocks;
  }

  async function flush(): Promise<void> {
    const [pieces, texels] = [batch, gathered.subarray(0, 4 * batchTexels)];
    [batch, batchTexels] = [[], 0];
    const place = (blocks: Uint8Array): void => {
      let at = 0;
      for (const piece of pieces) piece.place(blocks.subarray(at, (at += piece.blockCount * bytes)));
    };
    const helper = freeHelper(isLargeResave && handedOut.length < BATCHES_OF_A_RESAVE);
    if (helper) {
      const own = texels.slice();
      const done = helper
        .encode(own, settings)
        .catch(() => encodeHere(own))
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
    const read = tileReader(await images[index]!, layer, side, gathered);
    for (const tile of tilesOf(layer, layerCount, side)) {
      const blockCount = tile.columns * tile.rows;
      const end = batchTexels + blockCount * side * side;
      read(tile, batchTexels);
      seen += end - batchTexels;
      if (earlierDigests) {
        const at = digests.length * DIGEST_BYTES;
        digests.push(
          hash('sha256', bytesOf(gathered.subarray(4 * batchTexels, 4 * end)), 'buffer').subarray(0, DIGEST_BYTES),
        );
        if (digests.at(-1)!.equals(earlierDigests.subarray(at, at + DIGEST_BYTES))) continue;
      }
      batch.push({ blockCount, place: (blocks) => placeTile(texture.levels[index]!, blocks, tile, layer, side) });
      batchTexels = end;
      if (batchTexels >= batchSize) await flush();
    }
  }
  if (batch.length > 0) await flush();
  await Promise.all(handedOut);
  return Buffer.concat(digests);
}
