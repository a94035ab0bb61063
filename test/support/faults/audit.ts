import assert from 'node:assert/strict';
import { hash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';

export const sha256Of = (bytes) => hash('sha256', bytes);
export const databaseIn = (folder) => join(folder, 'artkiln.db');
export const blobIn = (folder, sha256) => join(folder, 'blobs', sha256[0], sha256);

/** Read-only by default, so that looking does not tidy up the log that a killed program left. */
export function inDatabase(folder, work, { readonly = true } = {}) {
  const db = new Database(databaseIn(folder), { readonly, fileMustExist: true });
  try {
    return readonly ? db.transaction(work)(db) : work(db);
  } finally {
    db.close();
  }
}

function assertStored(db, folder, table) {
  const chunks = db.prepare('SELECT data FROM chunks WHERE sha256 = ? ORDER BY position').pluck();
  for (const sha256 of db.prepare(`SELECT sha256 FROM ${table}`).pluck().all()) {
    const path = blobIn(folder, sha256);
    const pieces = existsSync(path) ? [readFileSync(path)] : chunks.all(sha256);
    assert.ok(pieces.length > 0, `one of the ${table} is missing`);
    assert.equal(sha256Of(Buffer.concat(pieces)), sha256, `one of the ${table} is altered`);
  }
}

function assertComplete(db, { id, name, sha256, facts, thumbnail }, isDefaultRecipe) {
  const { width } = JSON.parse(facts);
  const widths = db
    .prepare(
      `SELECT description ->> 'width' FROM results JOIN artifacts USING (build) JOIN build_inputs i USING (build)
       WHERE asset = ? AND i.sha256 = ? AND kind = 'variant' ORDER BY 1 DESC`,
    )
    .pluck()
    .all(id, sha256);
  assert.ok(widths.length > 0, `${name} is done without a variant`);
  if (isDefaultRecipe)
    assert.deepEqual(
      widths,
      [width, ...[1200, 800].filter((step) => step < width)],
      `${name} is done without a variant`,
    );
  assert.ok(thumbnail, `${name} is done without a thumbnail`);
}

/** Checks the rule against the files alone: it shares no code with the library. */
export function audit(folder, { isDefaultRecipe = true } = {}) {
  if (!existsSync(databaseIn(folder))) return { assets: [], revisions: [], attempts: [], builds: [] };
  return inDatabase(folder, (db) => {
    const rows = (sql) => db.prepare(sql).all();
    assert.equal(db.pragma('integrity_check', { simple: true }), 'ok');
    assert.deepEqual(db.pragma('foreign_key_check'), []);
    for (const table of ['originals', 'artifacts']) assertStored(db, folder, table);
    const assets = rows(
      `SELECT a.*, roots.path || '/' || a.path AS source_path FROM assets a JOIN roots ON roots.id = root ORDER BY a.id`,
    );
    const stranded = `SELECT name FROM assets a WHERE shelf = 'pending' AND planned
      AND NOT EXISTS (SELECT 1 FROM wants JOIN builds b ON b.id = build WHERE asset = a.id AND b.status = 'pending')`;
    assert.deepEqual(rows(stranded), [], 'an asset is pending with nothing left to build');
    assert.deepEqual(
      rows(`SELECT key FROM builds WHERE status <> 'done' AND id NOT IN (SELECT build FROM wants)`),
      [],
      'nothing wants an unfinished build',
    );
    for (const asset of assets) if (asset.status === 'done') assertComplete(db, asset, isDefaultRecipe);
    for (const { name, total } of rows(`SELECT * FROM tallies WHERE name IN ('pending', 'done', 'error', 'trash')`))
      assert.equal(total, assets.filter(({ shelf }) => shelf === name).length, `the ${name} count is wrong`);
    return {
      assets,
      revisions: rows('SELECT * FROM revisions'),
      attempts: rows('SELECT * FROM attempts'),
      builds: rows('SELECT * FROM builds'),
    };
  });
}
