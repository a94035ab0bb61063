import { hostname } from 'node:os';
import pMap from 'p-map';
import * as v from 'valibot';
import { MiB, sum } from '../../../../shared/numbers.ts';
import { machineNameSchema, type CacheEntry } from '../../../../shared/team/messages.ts';
import type { Bytes, TeamBlobs } from './blobs.ts';
import { CONNECTIONS, type TeamDatabase } from './database.ts';
import { evict } from './eviction.ts';

/** An entry is not valid until it has been checked against its build's kind. */
export interface Hit {
  key: string;
  entry: unknown;
  builtOn: string;
}

const hitsSchema = v.array(v.object({ key: v.string(), entry: v.unknown(), builtOn: machineNameSchema }));
const LARGEST_ENTRY = 4 * MiB;
/** What one program may add before it sees to the cap. */
const BYTES_BETWEEN_EVICTIONS = 64 * MiB;

/** Finished builds of any kind, by key. */
export class TeamCache {
  readonly #db: TeamDatabase;
  readonly #blobs: TeamBlobs;
  #bytesAdded = 0;

  constructor(db: TeamDatabase, blobs: TeamBlobs) {
    this.#db = db;
    this.#blobs = blobs;
  }

  async lookUp(keys: string[]): Promise<Hit[]> {
    const sql = `SELECT key, entry, built_on AS "builtOn" FROM artkiln.results WHERE key = ANY($1) AND length(entry::text) <= $2`;
    return v.parse(hitsSchema, await this.#db.rows(sql, keys, LARGEST_ENTRY));
  }

  async holds(keys: string[]): Promise<Set<string>> {
    const rows = await this.#db.rows<{ key: string }>('SELECT key FROM artkiln.results WHERE key = ANY($1)', keys);
    return new Set(rows.map(({ key }) => key));
  }

  /** Rows that someone else is updating are skipped, so that two teammates never deadlock over a count. */
  async noteUsed(keys: string[]): Promise<void> {
    await this.#db.rows(
      `WITH used AS (
         UPDATE artkiln.results SET used_at = now(), hits = hits + 1
         WHERE key IN (SELECT key FROM artkiln.results WHERE key = ANY($1) FOR NO KEY UPDATE SKIP LOCKED) RETURNING blobs)
       UPDATE artkiln.blobs SET used_at = now() WHERE sha256 IN (
         SELECT sha256 FROM artkiln.blobs WHERE sha256 IN (SELECT unnest(blobs) FROM used) FOR NO KEY UPDATE SKIP LOCKED)`,
      keys,
    );
  }

  /** Bytes go before the rows that name them. The first result for a key stays, so a late one does no harm. */
  async publish(results: { key: string; entry: CacheEntry }[], read: (sha256: string) => Bytes): Promise<void> {
    const artifacts = results.flatMap(({ entry }) => entry.artifacts);
    await pMap(artifacts, (blob) => this.#blobs.upload(blob, () => read(blob.sha256)), {
      concurrency: CONNECTIONS - 1,
    });
    const rows = results.map(({ key, entry }) => ({ key, entry, blobs: entry.artifacts.map(({ sha256 }) => sha256) }));
    const json = JSON.stringify(rows);
    await this.#db.rows(
      `INSERT INTO artkiln.results (key, entry, size, blobs, built_on)
       SELECT key, entry, length(entry::text), blobs, $2 FROM json_to_recordset($1) AS given (key text, entry json, blobs text[])
       ORDER BY key ON CONFLICT DO NOTHING`,
      json,
      hostname(),
    );
    this.#bytesAdded += json.length + sum(artifacts.map(({ size }) => size));
    if (this.#bytesAdded >= BYTES_BETWEEN_EVICTIONS) await this.keepToCap();
  }

  async keepToCap(): Promise<void> {
    if (this.#bytesAdded === 0) return;
    this.#bytesAdded = 0;
    await evict(this.#db);
  }

  /** For a result that proved damaged, so that a good one can take its place. */
  async discard(key: string): Promise<void> {
    const sql = 'DELETE FROM artkiln.results WHERE key = $1 RETURNING blobs';
    const [gone] = await this.#db.rows<{ blobs: string[] }>(sql, key);
    if (gone) await this.#blobs.remove(gone.blobs);
  }
}
