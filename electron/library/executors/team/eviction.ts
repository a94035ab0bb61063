import { MiB } from '../../../../shared/numbers.ts';
import type { TeamDatabase } from './database.ts';
import { JOBS } from './schema.ts';

// Few enough to delete within one statement's time.
const ROWS_AT_ONCE = 2000;
const BYTES_AT_ONCE = 256 * MiB;

// A job needs its input until it ends, and its result until the sender has had time to take it.
const EVICT = `
  WITH owed AS (
    SELECT key, blobs FROM artkiln.results WHERE hits = 0 AND key IN (
      SELECT singleton_key FROM ${JOBS} WHERE state <= 'active' OR completed_on > now() - interval '1 minute')),
  needed AS (
    SELECT jsonb_path_query(data, '$.inputs[*].sha256') #>> '{}' AS id FROM ${JOBS} WHERE state <= 'active'
    UNION SELECT key FROM owed UNION SELECT unnest(blobs) FROM owed),
  held AS (
    SELECT id, size, used_at, needed.id IS NOT NULL AS is_needed
    FROM (SELECT sha256 AS id, size, used_at FROM artkiln.blobs UNION ALL SELECT key, size, used_at FROM artkiln.results) everything
    LEFT JOIN needed USING (id)),
  ranked AS (SELECT *, sum(size) OVER (ORDER BY is_needed DESC, used_at DESC, id) AS running FROM held),
  chosen AS (
    SELECT id FROM ranked WHERE NOT is_needed AND running > (SELECT cap_bytes FROM artkiln.team)
    AND running > (SELECT sum(size) FROM held) - ${BYTES_AT_ONCE} ORDER BY running DESC LIMIT ${ROWS_AT_ONCE}),
  blobs_gone AS (DELETE FROM artkiln.blobs WHERE sha256 IN (SELECT id FROM chosen) RETURNING size),
  results_gone AS (
    DELETE FROM artkiln.results WHERE key IN (SELECT id FROM chosen) OR blobs && ARRAY(SELECT id FROM chosen) RETURNING size)
  SELECT count(*)::int AS count, coalesce(sum(size), 0)::float8 AS bytes FROM (TABLE blobs_gone UNION ALL TABLE results_gone) gone`;

/** Removes what was least recently used until the cache is within its cap. Returns the bytes freed. */
export async function evict(db: TeamDatabase): Promise<number> {
  for (let freed = 0; ;) {
    const { count, bytes } = await db.transaction(async (locked) => {
      await locked.executeSql(`SELECT pg_advisory_xact_lock(hashtext('artkiln.evict'))`);
      return (await locked.executeSql(EVICT)).rows[0] as { count: number; bytes: number };
    });
    freed += bytes;
    if (count === 0) return freed;
  }
}
