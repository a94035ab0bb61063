import { MiB } from '../../../../shared/numbers.ts';
import type { TeamDatabase } from './database.ts';
import { JOBS } from './schema.ts';

// Few enough to delete within one statement's time.
const ROWS_AT_ONCE = 2000;
const BYTES_AT_ONCE = 256 * MiB;

export const BYTES_HELD = `((SELECT coalesce(sum(size), 0) FROM artkiln.blobs) + (SELECT coalesce(sum(size), 0) FROM artkiln.results))`;

// A job needs its input until it ends, and its result until the sender has had time to take it.
// A result has one blob at most. Only the oldest rows are ranked, since sorting a full cache would outlast a statement's time.
const EVICT = `
  WITH owed AS (
    SELECT key, blobs FROM artkiln.results WHERE hits = 0 AND key IN (
      SELECT singleton_key FROM ${JOBS} WHERE state <= 'active' OR completed_on > now() - interval '1 minute')),
  needed AS (
    SELECT jsonb_path_query(data, '$.inputs[*].sha256') #>> '{}' AS id FROM ${JOBS} WHERE state <= 'active'
    UNION SELECT key FROM owed UNION SELECT unnest(blobs) FROM owed),
  oldest AS (
    SELECT * FROM (SELECT sha256 AS id, size, used_at FROM artkiln.blobs UNION ALL SELECT key, size, used_at FROM artkiln.results) held
    WHERE NOT EXISTS (SELECT FROM needed WHERE needed.id = held.id) ORDER BY used_at, id DESC LIMIT ${ROWS_AT_ONCE}),
  chosen AS (
    SELECT id FROM (SELECT id, sum(size) OVER (ORDER BY used_at, id DESC) - size AS before FROM oldest) ranked WHERE before < $1),
  blobs_gone AS (DELETE FROM artkiln.blobs WHERE sha256 IN (TABLE chosen) RETURNING size),
  results_gone AS (
    DELETE FROM artkiln.results WHERE key IN (TABLE chosen) OR blobs[1] IN (TABLE chosen) RETURNING size)
  SELECT coalesce(sum(size), 0)::float8 AS bytes FROM (TABLE blobs_gone UNION ALL TABLE results_gone) gone`;

/** Returns the bytes freed. */
function evictSome(db: TeamDatabase): Promise<number> {
  return db.transaction(async (locked) => {
    await locked.executeSql(`SELECT pg_advisory_xact_lock(hashtext('artkiln.evict'))`);
    const [{ excess }] = (
      await locked.executeSql(`SELECT (${BYTES_HELD} - cap_bytes)::float8 AS excess FROM artkiln.team`)
    ).rows;
    return excess > 0 ? (await locked.executeSql(EVICT, [Math.min(excess, BYTES_AT_ONCE)])).rows[0].bytes : 0;
  });
}

/** Removes what was least recently used until the cache is within its cap. Returns the bytes freed. */
export async function evict(db: TeamDatabase): Promise<number> {
  let freed = 0;
  for (let bytes; (bytes = await evictSome(db)) > 0;) freed += bytes;
  return freed;
}
