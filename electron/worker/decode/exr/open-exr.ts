import { MAX_ARRAY_BYTES } from '../../../../shared/limits.ts';
import type { OpenedImage } from '../../raster.ts';
import { requireWithinLimits, tooLarge, unsupported } from '../faults.ts';
import { floatImage } from '../floats.ts';
import { blockBytes, copyAsFloats, patchesOf, splitRows } from './block.ts';
import { chromaToRgb, enlarged } from './chroma.ts';
import { chunksOf, requireAllChunks, type Chunk } from './chunks.ts';
import { compressions, type Compression } from './compressions.ts';
import { flattenDeepRow } from './deep.ts';
import { readExrHeader, type Channel, type Part } from './header.ts';
import { omissionOf, pictureOf } from './picture.ts';

const EXPORT_AS = 'a flat EXR with ZIP compression';

function readPlanes(chunks: Iterable<Chunk>, part: Part, compression: Compression, wanted: Channel[]): Float32Array[] {
  const { width, height, channels, deep } = part;
  const planes = wanted.map(({ xStep, yStep }) => new Float32Array((width / xStep) * (height / yStep)));
  for (const chunk of chunks) {
    const patches = patchesOf(channels, chunk.top, chunk.width, chunk.height);
    // A chunk that compression would not shrink is stored as it is.
    const decode = chunk.packed.length === blockBytes(patches) ? splitRows : compression.decode;
    const values = deep ? flattenDeepRow(chunk, channels, compression) : decode(chunk.packed, patches);
    for (const [nth, channel] of wanted.entries()) {
      const stored = channels.indexOf(channel);
      const { columns, rows, xStep, yStep } = patches[stored]!;
      for (let row = 0; row < rows; row++) {
        const to = (Math.ceil(chunk.top / yStep) + row) * (width / xStep) + chunk.left;
        copyAsFloats(values[stored]!.subarray(row * columns, (row + 1) * columns), planes[nth]!, to);
      }
    }
  }
  return planes.map((plane, nth) => enlarged(plane, wanted[nth]!, part));
}

/** With every channel in it, whether or not that is read. */
function largestBlockBytes({ width, height, channels, tile }: Part, { rows }: Compression): number {
  return blockBytes(
    patchesOf(channels, 0, Math.min(width, tile?.width ?? width), Math.min(height, tile?.height ?? rows)),
  );
}

export function openExr(bytes: Buffer): OpenedImage {
  const header = readExrHeader(bytes);
  const picture = pictureOf(header.parts);
  const { part, colours, alpha, isChroma } = picture;
  const { width, height } = part;
  requireWithinLimits(width, height);
  const compression = compressions[part.compression];
  if (!compression) throw unsupported('an EXR with a newer kind of compression', EXPORT_AS);
  if (part.deep && (part.tile || compression.rows > 1)) throw unsupported('a deep EXR in tiles or bands', EXPORT_AS);
  const workingBytes = largestBlockBytes(part, compression);
  if (workingBytes > MAX_ARRAY_BYTES)
    throw tooLarge('One block of this EXR, with all its layers, is too large to hold');

  const wanted = alpha ? [...colours, alpha] : colours;
  const lacksBlue = colours.length === 2;
  const channels = wanted.length + (lacksBlue ? 1 : 0);
  const { lossy = false, rows } = compression;
  const image = floatImage(
    { format: 'exr', width, height, channels, lacksBlue, premultiplied: true, lossy: lossy || isChroma, workingBytes },
    () => {
      const planes = readPlanes(chunksOf(bytes, header.numbered, part, rows), part, compression, wanted);
      if (isChroma) chromaToRgb(planes, part.primaries);
      return lacksBlue ? planes.toSpliced(2, 0, new Float32Array(width * height)) : planes;
    },
  );
  requireAllChunks(bytes, header);
  return { ...image, ...omissionOf(header.parts, picture) };
}
