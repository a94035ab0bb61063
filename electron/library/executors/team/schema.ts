import * as v from 'valibot';
import type { TeamDatabase } from './database.ts';
import { TeamFault } from './faults.ts';

/** pg-boss creates and migrates this one. */
export const JOBS_SCHEMA = 'artkiln_jobs';
export const JOBS = `${JOBS_SCHEMA}.job`;

/** Add to the end, and never edit one. */
const migrations = [
  `CREATE SCHEMA IF NOT EXISTS artkiln;
   CREATE TABLE artkiln.team (
     id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
     version integer NOT NULL DEFAULT 0,
     cap_bytes bigint NOT NULL DEFAULT 20 * 2 ^ 30
   );
   INSERT INTO artkiln.team DEFAULT VALUES;
   CREATE TABLE artkiln.blobs (
     sha256 text PRIMARY KEY,
     size bigint NOT NULL,
     used_at timestamptz NOT NULL DEFAULT now()
   );
   CREATE TABLE artkiln.chunks (
     sha256 text REFERENCES artkiln.blobs ON DELETE CASCADE,
     position integer,
     bytes bytea NOT NULL,
     PRIMARY KEY (sha256, position)
   );
   ALTER TABLE artkiln.chunks ALTER bytes SET STORAGE EXTERNAL;
   CREATE TABLE artkiln.results (
     key text PRIMARY KEY,
     entry json NOT NULL,
     size integer NOT NULL,
     blobs text[] NOT NULL,
     built_on text NOT NULL,
     hits integer NOT NULL DEFAULT 0,
     used_at timestamptz NOT NULL DEFAULT now()
   );
   CREATE UNLOGGED TABLE artkiln.workers (
     id uuid PRIMARY KEY,
     name text NOT NULL,
     queue text NOT NULL,
     slots integer NOT NULL,
     busy integer NOT NULL,
     seen_at timestamptz NOT NULL DEFAULT now()
   );`,
];

const IS_SET_UP = `SELECT 1 FROM pg_tables WHERE schemaname = 'artkiln' AND tablename = 'team'`;

async function versionOf(db: Pick<TeamDatabase, 'executeSql'>): Promise<number> {
  if ((await db.executeSql(IS_SET_UP)).rows.length === 0) return 0;
  return Number((await db.executeSql('SELECT version FROM artkiln.team')).rows[0]?.version);
}

/** Safe when several programs start at once. `setUpQueue` goes first, so that where our tables are, pg-boss's are too. */
export async function migrate(db: TeamDatabase, setUpQueue: () => Promise<unknown>): Promise<void> {
  const found = await versionOf(db);
  if (found === migrations.length) return;
  if (found > migrations.length) throw new TeamFault('it was set up by a newer Artkiln. Upgrade this one.');
  await setUpQueue();
  await db.transaction(async (locked) => {
    await locked.executeSql(`SELECT pg_advisory_xact_lock(hashtext('artkiln.migrate'))`);
    for (const migration of migrations.slice(await versionOf(locked)))
      await locked.executeSql(`${migration}; UPDATE artkiln.team SET version = version + 1`);
  });
}

/** A database that is dropped and made again is another team, with another id. */
export async function accessTo(db: TeamDatabase): Promise<{ id: string; canWrite: boolean }> {
  const [row] = await db.rows(
    `SELECT id, has_table_privilege('artkiln.results', 'INSERT') AND current_setting('transaction_read_only') = 'off' AS "canWrite"
     FROM artkiln.team`,
  );
  return v.parse(v.object({ id: v.pipe(v.string(), v.uuid()), canWrite: v.boolean() }), row);
}
