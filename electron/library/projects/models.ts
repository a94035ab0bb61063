import { open, readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { MiB } from '../../../shared/numbers.ts';
import { parseGltf, pathOfUri, usesIn, type Gltf, type ImageUse } from '../../../shared/project/gltf.ts';

const LARGEST_JSON = 256 * MiB;
/** A GLB file begins with its own header, and then that of its JSON. */
const GLB_HEADERS = 20;

const isBinary = (path: string): boolean => /\.glb$/i.test(path);
const decoded = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

/** What is remembered of a model, so that it is read only when it has changed. */
export interface ModelFacts {
  /** By the image's name in the source folder. */
  uses: [string, ImageUse][];
  /** What its images and buffers name, by index. Null for one that is embedded. */
  images: (string | null)[];
  buffers: (string | null)[];
}

function jsonLengthOf(head: Buffer, size: number): number {
  if (head.toString('latin1', 0, 7) === 'version') return NaN;
  if (head.length < GLB_HEADERS || head.toString('latin1', 0, 4) !== 'glTF') throw new Error('It is not a GLB file.');
  if (head.readUInt32LE(8) !== size) throw new Error('The file is not whole. Export the model again.');
  return head.readUInt32LE(12);
}

/** Leaves the binary part of a GLB file unread. */
async function readJson(path: string): Promise<Gltf> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const read = async (position: number, length: number): Promise<Buffer> => {
      if (length > LARGEST_JSON) throw new Error('Its JSON is over the limit of 256 MiB. Export it as GLB.');
      const { buffer, bytesRead } = await file.read(Buffer.alloc(length), { position });
      return buffer.subarray(0, bytesRead);
    };
    const length = isBinary(path) ? jsonLengthOf(await read(0, GLB_HEADERS), size) : NaN;
    return parseGltf(decoded(await (Number.isNaN(length) ? read(0, size) : read(GLB_HEADERS, length))));
  } finally {
    await file.close();
  }
}

export async function readModel(path: string, name: string): Promise<ModelFacts> {
  const gltf = await readJson(path);
  const nameOf = (uri: string | undefined): string | null => {
    const named = pathOfUri(uri);
    return named && (/^(\/|\w+:)/.test(named) ? named : posix.join(posix.dirname(name), named));
  };
  return {
    uses: [...usesIn(gltf, name)].flatMap(([uri, use]) =>
      nameOf(uri) ? [[nameOf(uri)!, use] as [string, ImageUse]] : [],
    ),
    images: gltf.images?.map(({ uri }) => nameOf(uri)) ?? [],
    buffers: gltf.buffers?.map(({ uri }) => nameOf(uri)) ?? [],
  };
}

/** The model's file with other JSON. */
export async function rewriteModel(path: string, rewrite: (gltf: Gltf) => Gltf): Promise<Buffer> {
  if (!isBinary(path)) return Buffer.from(`${JSON.stringify(rewrite(await readJson(path)), null, 2)}\n`);
  const bytes = await readFile(path);
  const end = GLB_HEADERS + jsonLengthOf(bytes, bytes.length);
  const json = Buffer.from(JSON.stringify(rewrite(parseGltf(decoded(bytes.subarray(GLB_HEADERS, end))))));
  const padding = Buffer.alloc(-json.length & 3, ' ');
  const out = Buffer.concat([bytes.subarray(0, GLB_HEADERS), json, padding, bytes.subarray(end)]);
  out.writeUInt32LE(out.length, 8);
  out.writeUInt32LE(json.length + padding.length, 12);
  return out;
}
