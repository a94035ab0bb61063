import { createHash } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { MiB } from '../../../../shared/numbers.ts';
import type { Content } from '../../../../shared/tasks.ts';
import { DamagedBlob, type BlobRef } from '../../blobs/blob-store.ts';
import type { TeamDatabase } from './database.ts';

/** Part of the database's format: two programs may each send some chunks of one blob. */
const CHUNK_BYTES = MiB;
const LARGEST_IN_MEMORY = 8 * MiB;

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

const chunksIn = (size: number): number => Math.ceil(size / CHUNK_BYTES);

async function* inChunks(pieces: Bytes): AsyncIterable<Buffer> {
  let rest = Buffer.alloc(0);
  for await (const piece of pieces) {
    rest = Buffer.concat([rest, piece]);
    for (; rest.length >= CHUNK_BYTES; rest = rest.subarray(CHUNK_BYTES)) yield rest.subarray(0, CHUNK_BYTES);
  }
  if (rest.length > 0) yield rest;
}

/** Bytes on the team's server, by their SHA-256. */
export class TeamBlobs {
  readonly #db: TeamDatabase;

  constructor(db: TeamDatabase) {
    this.#db = db;
  }

  /** Sends only the chunks that the server lacks, and reads nothing if it has them all. */
  async upload({ sha256, size }: BlobRef, read: () => Bytes): Promise<void> {
    const [known] = await this.#db.rows<{ positions: number[] }>(
      `INSERT INTO artkiln.blobs VALUES ($1, $2) ON CONFLICT (sha256) DO UPDATE SET used_at = now()
       RETURNING ARRAY(SELECT position FROM artkiln.chunks WHERE sha256 = $1) AS positions`,
      sha256,
      size,
    );
    const held = new Set(known!.positions);
    if (held.size === chunksIn(size)) return;
    const sql = 'INSERT INTO artkiln.chunks VALUES ($1, $2, $3) ON CONFLICT DO NOTHING';
    let position = 0;
    try {
      for await (const chunk of inChunks(read())) {
        if (!held.has(position)) await this.#db.rows(sql, sha256, position, chunk);
        position++;
      }
    } catch (error) {
      if (error instanceof DamagedBlob) await this.remove([sha256]);
      throw error;
    }
  }

  async *#read({ sha256, size }: BlobRef): AsyncIterable<Buffer> {
    const digest = createHash('sha256');
    for (let position = 0; position < chunksIn(size); position++) {
      // Bytes would otherwise come as hexadecimal, which is half as long again and twice the work to read.
      const [row] = await this.#db.rows<{ text: string }>(
        `SELECT encode(bytes, 'base64') AS text FROM artkiln.chunks WHERE sha256 = $1 AND position = $2 AND length(bytes) = $3`,
        sha256,
        position,
        Math.min(CHUNK_BYTES, size - position * CHUNK_BYTES),
      );
      if (!row) throw new DamagedBlob('missing');
      const bytes = Buffer.from(row.text, 'base64');
      digest.update(bytes);
      yield bytes;
    }
    if (digest.digest('hex') !== sha256) throw new DamagedBlob('altered');
  }

  /** Rejects with DamagedBlob unless the bytes match their hash. Large ones are written to a scratch file. */
  async download({ sha256, size }: BlobRef, scratchFile: () => Promise<string>): Promise<Content> {
    const chunks = this.#read({ sha256, size });
    if (size <= LARGEST_IN_MEMORY) return { sha256, size, bytes: Buffer.concat(await Array.fromAsync(chunks)) };
    const path = await scratchFile();
    await writeFile(path, chunks).catch(async (error: unknown) => {
      await rm(path, { force: true });
      throw error;
    });
    return { sha256, size, path };
  }

  async remove(hashes: string[]): Promise<void> {
    await this.#db.rows('DELETE FROM artkiln.blobs WHERE sha256 = ANY($1)', hashes);
  }
}
