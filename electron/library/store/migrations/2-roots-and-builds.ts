import { hash, randomUUID } from 'node:crypto';
import { dirname } from 'node:path';
import type Database from 'better-sqlite3';
import { extensionOf } from '../../../../shared/formats.ts';
import { exportGroupOf } from '../../disk/names.ts';

const tables = `
-- A folder that art comes from. A loose root holds only the files that were imported from it one by one.
CREATE TABLE roots (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  path TEXT NOT NULL,
  loose INTEGER NOT NULL,
  -- Begins its assets' names, and so their exports. Importing a parent folder leaves it as it is.
  name TEXT NOT NULL,
  -- Its place in the folder tree, which does follow a parent.
  folder TEXT NOT NULL,
  -- Tells an emptied folder from the bare mount point of a drive that is away.
  device TEXT,
  -- Of a project's source folder: the way from the library to the project, and its last good settings.
  project TEXT UNIQUE,
  settings TEXT
) STRICT;
ALTER TABLE watched_folders ADD COLUMN paused INTEGER NOT NULL DEFAULT 0;

-- Imports that have begun and not ended. One with no session was cut short.
CREATE TABLE imports (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  paths TEXT NOT NULL,
  role TEXT,
  session TEXT REFERENCES sessions ON DELETE SET NULL
) STRICT;

-- One piece of work, named by the hash of all that shapes its result. Whatever wants that key shares the row.
CREATE TABLE builds (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  spec TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('pending', 'done', 'error')),
  result TEXT,
  error_code TEXT,
  error_message TEXT,
  slow INTEGER NOT NULL DEFAULT 0,
  due_at INTEGER NOT NULL DEFAULT 0,
  retry_at INTEGER NOT NULL DEFAULT 0,
  attempt INTEGER NOT NULL DEFAULT 0,
  strikes INTEGER NOT NULL DEFAULT 0,
  claimed_by TEXT REFERENCES sessions ON DELETE SET NULL,
  CHECK ((status = 'error') = (error_code IS NOT NULL)),
  CHECK (claimed_by IS NULL OR status = 'pending')
) STRICT;
CREATE TABLE build_inputs (
  build INTEGER NOT NULL REFERENCES builds ON DELETE CASCADE,
  position INTEGER NOT NULL,
  sha256 TEXT NOT NULL REFERENCES originals,
  PRIMARY KEY (build, position)
) STRICT, WITHOUT ROWID;
CREATE TABLE artifacts (
  build INTEGER NOT NULL REFERENCES builds ON DELETE CASCADE,
  position INTEGER NOT NULL,
  kind TEXT NOT NULL,
  sha256 TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  description TEXT NOT NULL,
  PRIMARY KEY (build, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE new_assets (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  root INTEGER NOT NULL REFERENCES roots,
  path TEXT NOT NULL,
  source_signature TEXT NOT NULL,
  source_sha256 TEXT NOT NULL,
  missing INTEGER NOT NULL DEFAULT 0,
  name TEXT NOT NULL,
  folder TEXT NOT NULL,
  sort_name TEXT NOT NULL,
  search_name TEXT NOT NULL,
  export_name TEXT NOT NULL,
  export_key TEXT NOT NULL UNIQUE,
  -- The same for all that would have one export name but for a number.
  export_group TEXT NOT NULL,
  sha256 TEXT NOT NULL REFERENCES originals,
  bytes INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  trashed INTEGER NOT NULL DEFAULT 0,
  role_override TEXT,
  -- Whether its rows in wants are current. Planning is owed like any other work, so a kill loses none.
  planned INTEGER NOT NULL DEFAULT 0,
  -- The last good result: the revision that it was built from, and what was learnt of that.
  built_from TEXT,
  role TEXT,
  role_reason TEXT,
  facts TEXT,
  thumbnail INTEGER REFERENCES builds ON DELETE SET NULL,
  -- Rolled up from the builds that it wants.
  status TEXT NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'done', 'error')),
  error_code TEXT,
  error_message TEXT,
  pending_since INTEGER NOT NULL,
  shelf TEXT AS (iif(trashed, 'trash', status)),
  CHECK ((status = 'error') = (error_code IS NOT NULL))
) STRICT;
-- What an asset's plan asks for now, and what it uses until all of that is done.
CREATE TABLE wants (
  asset INTEGER NOT NULL REFERENCES assets ON DELETE CASCADE,
  build INTEGER NOT NULL REFERENCES builds ON DELETE CASCADE,
  PRIMARY KEY (asset, build)
) STRICT, WITHOUT ROWID;
CREATE TABLE results (
  asset INTEGER NOT NULL REFERENCES assets ON DELETE CASCADE,
  build INTEGER NOT NULL REFERENCES builds ON DELETE CASCADE,
  PRIMARY KEY (asset, build)
) STRICT, WITHOUT ROWID;
-- What a project's target asks of an asset, and the last good build that it was given.
CREATE TABLE outputs (
  asset INTEGER NOT NULL REFERENCES assets ON DELETE CASCADE,
  target TEXT NOT NULL,
  settings TEXT NOT NULL,
  status TEXT NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'done', 'error')),
  error_code TEXT,
  error_message TEXT,
  build INTEGER REFERENCES builds ON DELETE SET NULL,
  entry TEXT,
  PRIMARY KEY (asset, target)
) STRICT, WITHOUT ROWID;
-- The build that each page of a target's atlases was last made from.
CREATE TABLE atlas_pages (
  root INTEGER NOT NULL REFERENCES roots ON DELETE CASCADE,
  target TEXT NOT NULL,
  page TEXT NOT NULL,
  atlas TEXT NOT NULL,
  build INTEGER NOT NULL REFERENCES builds ON DELETE CASCADE,
  PRIMARY KEY (root, target, page)
) STRICT, WITHOUT ROWID;
CREATE TABLE known_files (
  scope TEXT NOT NULL,
  file TEXT NOT NULL,
  signature TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (scope, file)
) STRICT;
ALTER TABLE revisions ADD COLUMN extension TEXT NOT NULL DEFAULT '';
-- It came by Replace Source, not from the asset's own file.
ALTER TABLE revisions ADD COLUMN is_replacement INTEGER NOT NULL DEFAULT 0;
ALTER TABLE attempts ADD COLUMN build INTEGER;
INSERT INTO tallies (name) VALUES ('missing'), ('outputChanges');`;

// Format 1's variants have no encoder version, so they get keys that no plan asks for, and stay in use until replaced.
const copy = `
INSERT INTO builds (id, key, kind, spec, status) SELECT id, 'format 1: ' || id, kind, '{}', 'done' FROM variants;
INSERT INTO build_inputs SELECT id, 0, original FROM variants;
INSERT INTO artifacts SELECT id, 0, kind, sha256, bytes,
  json_object('format', format, 'width', width, 'height', height, 'depth', depth,
    'lossless', json(iif(lossless, 'true', 'false')), 'toneMapped', json(iif(tone_mapped, 'true', 'false')))
  FROM variants;
INSERT INTO results SELECT asset, variant FROM asset_variants;

CREATE TEMP TABLE places AS SELECT id AS asset, place_of(source_path, name) AS place FROM assets;
INSERT INTO roots (path, name, loose, folder)
  SELECT place ->> 0, place ->> 1, (place ->> 1) = '', place ->> 1 FROM places GROUP BY 1, 2 ORDER BY min(asset);
CREATE INDEX roots_by_place ON roots (path, name);
INSERT INTO new_assets (id, root, path, source_signature, source_sha256, name, folder, sort_name, search_name, export_name,
    export_key, export_group, sha256, bytes, updated_at, trashed, role_override, planned, built_from, role, role_reason, facts,
    thumbnail, status, error_code, error_message, pending_since)
  SELECT a.id, r.id, place ->> 2, source_signature, source_sha256, a.name, a.folder, sort_name, search_name, export_name,
    export_key, export_group_of(a.name), sha256, bytes, updated_at, trashed, role_override, status <> 'pending' AND NOT trashed,
    (SELECT original FROM asset_variants JOIN variants v ON v.id = variant WHERE asset = a.id), role, role_reason, facts,
    thumbnail, status, error_code, error_message, pending_since
  FROM places CROSS JOIN assets a ON a.id = places.asset CROSS JOIN roots r ON r.path = place ->> 0 AND r.name = place ->> 1;
DELETE FROM sqlite_sequence WHERE name = 'new_assets';
UPDATE sqlite_sequence SET name = 'new_assets' WHERE name = 'assets';
UPDATE revisions SET extension = extension_of(source_path),
  is_replacement = source_path IS NOT (SELECT a.source_path FROM assets a WHERE a.id = asset);
UPDATE attempts SET outcome = 'interrupted' WHERE outcome IS NULL;

DROP INDEX roots_by_place;
DROP TABLE places;
DROP TABLE asset_variants;
DROP TABLE assets;
DROP TABLE variants;
ALTER TABLE new_assets RENAME TO assets;`;

const indexes = `
CREATE INDEX builds_due ON builds (slow, due_at) WHERE status = 'pending' AND claimed_by IS NULL;
CREATE INDEX builds_claimed ON builds (claimed_by) WHERE claimed_by IS NOT NULL;
CREATE INDEX build_inputs_by_hash ON build_inputs (sha256);
CREATE INDEX artifacts_by_hash ON artifacts (sha256);
CREATE INDEX wants_by_build ON wants (build);
CREATE INDEX results_by_build ON results (build);
CREATE INDEX outputs_by_build ON outputs (build) WHERE build IS NOT NULL;
CREATE INDEX atlas_pages_by_build ON atlas_pages (build);
CREATE INDEX attempts_running ON attempts (build) WHERE outcome IS NULL;

CREATE UNIQUE INDEX assets_by_source ON assets (root, path);
CREATE INDEX assets_by_hash ON assets (sha256);
CREATE INDEX assets_by_export_group ON assets (export_group);
CREATE INDEX assets_unplanned ON assets (pending_since) WHERE planned = 0 AND trashed = 0;
CREATE INDEX assets_waiting ON assets (pending_since) WHERE status = 'pending' AND trashed = 0;
CREATE INDEX assets_missing ON assets (sort_name) WHERE missing = 1;
CREATE INDEX assets_by_thumbnail ON assets (thumbnail) WHERE thumbnail IS NOT NULL;
-- Holds what searches and folders filter on, so that they never have to visit the rows.
CREATE INDEX assets_by_name ON assets (trashed, sort_name, id, search_name, folder);
CREATE INDEX assets_by_date ON assets (trashed, updated_at);
CREATE INDEX assets_by_size ON assets (trashed, bytes);
CREATE INDEX assets_by_status ON assets (status, trashed, sort_name);
CREATE INDEX assets_by_role ON assets (role, trashed, sort_name) WHERE role IS NOT NULL;
CREATE INDEX assets_by_folder ON assets (folder);`;

const triggers = `
CREATE TRIGGER asset_added AFTER INSERT ON assets BEGIN
  UPDATE tallies SET total = total + 1 WHERE name = new.shelf;
  INSERT INTO folders VALUES (new.folder, 1) ON CONFLICT DO UPDATE SET assets = assets + 1;
  INSERT INTO asset_search (rowid, search_name) VALUES (new.id, new.search_name);
END;
CREATE TRIGGER asset_removed AFTER DELETE ON assets BEGIN
  UPDATE tallies SET total = total - 1 WHERE name = old.shelf OR (name = 'missing' AND old.missing AND NOT old.trashed);
  UPDATE folders SET assets = assets - 1 WHERE path = old.folder AND NOT old.trashed;
  INSERT INTO asset_search (asset_search, rowid, search_name) VALUES ('delete', old.id, old.search_name);
END;
CREATE TRIGGER asset_shelved AFTER UPDATE OF status, trashed ON assets WHEN old.shelf <> new.shelf BEGIN
  UPDATE tallies SET total = total - 1 WHERE name = old.shelf;
  UPDATE tallies SET total = total + 1 WHERE name = new.shelf;
END;
CREATE TRIGGER asset_missed AFTER UPDATE OF missing, trashed ON assets WHEN old.missing OR new.missing BEGIN
  UPDATE tallies SET total = total - (old.missing AND NOT old.trashed) + (new.missing AND NOT new.trashed) WHERE name = 'missing';
END;
CREATE TRIGGER asset_moved AFTER UPDATE OF folder, trashed ON assets BEGIN
  UPDATE folders SET assets = assets - 1 WHERE path = old.folder AND NOT old.trashed;
  INSERT INTO folders SELECT new.folder, 1 WHERE NOT new.trashed ON CONFLICT DO UPDATE SET assets = assets + 1;
END;
CREATE TRIGGER asset_renamed AFTER UPDATE OF search_name ON assets BEGIN
  INSERT INTO asset_search (asset_search, rowid, search_name) VALUES ('delete', old.id, old.search_name);
  INSERT INTO asset_search (rowid, search_name) VALUES (new.id, new.search_name);
END;

CREATE TRIGGER artifact_added AFTER INSERT ON artifacts BEGIN
  UPDATE tallies SET total = total + new.bytes WHERE name = new.kind || 'Bytes';
END;
CREATE TRIGGER artifact_removed AFTER DELETE ON artifacts BEGIN
  UPDATE tallies SET total = total - old.bytes WHERE name = old.kind || 'Bytes';
END;
CREATE TRIGGER input_removed BEFORE DELETE ON originals BEGIN
  DELETE FROM builds WHERE id IN (SELECT build FROM build_inputs WHERE sha256 = old.sha256);
END;
-- Unfinished work exists only while something wants it. Whoever is running it sees that it has gone, and stops.
CREATE TRIGGER build_unwanted AFTER DELETE ON wants BEGIN
  DELETE FROM builds WHERE id = old.build AND status <> 'done' AND NOT EXISTS (SELECT 1 FROM wants WHERE build = old.build);
  -- For a finished build, this is when it was last in use.
  UPDATE builds SET due_at = CAST(1000 * unixepoch('subsec') AS INTEGER) WHERE id = old.build AND status = 'done';
END;
CREATE TRIGGER output_changed AFTER UPDATE ON outputs BEGIN
  UPDATE tallies SET total = total + 1 WHERE name = 'outputChanges';
END;
CREATE TRIGGER page_removed AFTER DELETE ON builds WHEN old.kind = 'page' BEGIN
  UPDATE tallies SET total = total + 1 WHERE name = 'outputChanges';
END;
CREATE TRIGGER claim_ended AFTER UPDATE OF claimed_by ON builds WHEN old.claimed_by IS NOT NULL BEGIN
  UPDATE attempts SET outcome = 'interrupted' WHERE build = old.id AND outcome IS NULL;
END;
CREATE TRIGGER claim_cancelled AFTER DELETE ON builds WHEN old.claimed_by IS NOT NULL BEGIN
  UPDATE attempts SET outcome = 'interrupted' WHERE build = old.id AND outcome IS NULL;
END;`;

/** Format 1 kept an absolute path and a name. The root is what is left of each once their common ending is taken off. */
function placeOf(sourcePath: string, name: string): string {
  const separator = sourcePath.startsWith('/') ? '/' : '\\';
  const [folders, names] = [sourcePath.split(separator), name.split('/')];
  const below = [folders.pop()];
  names.pop();
  while (names.length > 1 && folders.at(-1)?.normalize() === names.at(-1)) {
    below.unshift(folders.pop());
    names.pop();
  }
  const rootPath = folders.join(separator) + (folders.length === 1 ? separator : '');
  return JSON.stringify([rootPath, names.join('/'), below.join('/')]);
}

export function rootsAndBuilds(database: Database.Database): void {
  const pure = { deterministic: true };
  database.function('place_of', pure, placeOf);
  database.function('extension_of', pure, extensionOf);
  database.function('export_group_of', pure, exportGroupOf);
  database.exec(tables + copy + indexes + triggers);
  // Taken from its first import, so that a read-only library, migrated afresh for each use, always has the same one.
  const first = database.prepare('SELECT sha256 || imported_at FROM revisions ORDER BY id').pluck().get() as
    string | undefined;
  const id = hash('sha256', first ?? randomUUID()).slice(0, 12);
  database.prepare(`INSERT OR IGNORE INTO settings VALUES ('id', ?)`).run(JSON.stringify(id));
  if (!database.prepare('SELECT 1 FROM roots UNION ALL SELECT 1 FROM watched_folders').get()) return;
  database
    .prepare(`INSERT OR REPLACE INTO settings VALUES ('folder', ?), ('mayHaveMoved', 'true')`)
    .run(JSON.stringify(dirname(database.name)));
}
