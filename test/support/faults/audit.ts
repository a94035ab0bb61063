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

function assertComplete(db, { id, name, sha256, facts, thumbnail }) {
  const { width } = JSON.parse(facts);
  const widths = db
    .prepare(
      `SELECT width FROM asset_variants JOIN variants ON id = variant
       WHERE asset = ? AND original = ? AND kind = 'variant' ORDER BY width DESC`,
    )
    .pluck()
    .all(id, sha256);
  assert.deepEqual(widths, [width, ...[1200, 800].filter((step) => step < width)], `${name} is done without a variant`);
  assert.ok(thumbnail, `${name} is done without a thumbnail`);
}

/** Checks the rule, for the default recipe, against the files alone: it shares no code with the library. */
export function audit(folder) {
  if (!existsSync(databaseIn(folder))) return { assets: [], revisions: [], attempts: [] };
  return inDatabase(folder, (db) => {
    const rows = (sql) => db.prepare(sql).all();
    assert.equal(db.pragma('integrity_check', { simple: true }), 'ok');
    assert.deepEqual(db.pragma('foreign_key_check'), []);
    for (const table of ['originals', 'variants']) assertStored(db, folder, table);
    const assets = rows('SELECT * FROM assets ORDER BY id');
    for (const asset of assets) if (asset.status === 'done') assertComplete(db, asset);
    for (const { name, total } of rows(`SELECT * FROM tallies WHERE name IN ('pending', 'done', 'error', 'trash')`))
      assert.equal(total, assets.filter(({ shelf }) => shelf === name).length, `the ${name} count is wrong`);
    return { assets, revisions: rows('SELECT * FROM revisions'), attempts: rows('SELECT * FROM attempts') };
  });
}
