// Released: never edit it.
export const firstRelease = `
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE watched_folders (path TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
CREATE TABLE games (id INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT NOT NULL, framing TEXT NOT NULL) STRICT;

-- One row for each running program that writes. Deleting it releases all that the program held.
CREATE TABLE sessions (id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
-- Bytes on their way in, which clean-up must leave alone although no row refers to them yet.
CREATE TABLE pins (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
  hashes TEXT NOT NULL
) STRICT;
-- The bytes themselves, in "db" mode.
CREATE TABLE chunks (sha256 TEXT NOT NULL, position INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (sha256, position)) STRICT;

CREATE TABLE originals (sha256 TEXT PRIMARY KEY, bytes INTEGER NOT NULL) STRICT, WITHOUT ROWID;

-- Variants belong to an original's bytes, so that twins and restored revisions share them.
CREATE TABLE variants (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  original TEXT NOT NULL REFERENCES originals ON DELETE CASCADE,
  key TEXT NOT NULL,
  kind TEXT NOT NULL CHECK (kind IN ('variant', 'thumbnail')),
  format TEXT NOT NULL,
  width INTEGER NOT NULL,
  height INTEGER NOT NULL,
  depth INTEGER NOT NULL,
  lossless INTEGER NOT NULL,
  tone_mapped INTEGER NOT NULL,
  sha256 TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  UNIQUE (original, key)
) STRICT;
CREATE INDEX variants_by_hash ON variants (sha256);

CREATE TABLE assets (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  source_path TEXT NOT NULL UNIQUE,
  source_signature TEXT NOT NULL,
  source_sha256 TEXT NOT NULL,
  name TEXT NOT NULL,
  folder TEXT NOT NULL,
  sort_name TEXT NOT NULL,
  search_name TEXT NOT NULL,
  export_name TEXT NOT NULL,
  export_key TEXT NOT NULL UNIQUE,
  sha256 TEXT NOT NULL REFERENCES originals,
  bytes INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  trashed INTEGER NOT NULL DEFAULT 0,
  role_override TEXT,
  role TEXT,
  role_reason TEXT,
  facts TEXT,
  thumbnail INTEGER REFERENCES variants ON DELETE SET NULL,
  status TEXT NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'done', 'error')),
  error_code TEXT,
  error_message TEXT,
  pending_since INTEGER NOT NULL,
  due_at INTEGER NOT NULL,
  attempt INTEGER NOT NULL DEFAULT 0,
  strikes INTEGER NOT NULL DEFAULT 0,
  claimed_by TEXT REFERENCES sessions ON DELETE SET NULL,
  shelf TEXT AS (iif(trashed, 'trash', status)),
  CHECK ((status = 'error') = (error_code IS NOT NULL)),
  CHECK (claimed_by IS NULL OR status = 'pending')
) STRICT;
CREATE INDEX assets_due ON assets (due_at) WHERE status = 'pending' AND trashed = 0 AND claimed_by IS NULL;
CREATE INDEX assets_waiting ON assets (pending_since) WHERE status = 'pending' AND trashed = 0;
CREATE INDEX assets_claimed ON assets (claimed_by) WHERE claimed_by IS NOT NULL;
CREATE INDEX assets_twins ON assets (sha256, status, claimed_by);
CREATE INDEX assets_by_thumbnail ON assets (thumbnail) WHERE thumbnail IS NOT NULL;
-- Holds what searches and folders filter on, so that they never have to visit the rows.
CREATE INDEX assets_by_name ON assets (trashed, sort_name, id, search_name, folder);
CREATE INDEX assets_by_date ON assets (trashed, updated_at);
CREATE INDEX assets_by_size ON assets (trashed, bytes);
CREATE INDEX assets_by_status ON assets (status, trashed, sort_name);
CREATE INDEX assets_by_role ON assets (role, trashed, sort_name) WHERE role IS NOT NULL;
CREATE INDEX assets_by_folder ON assets (folder);

CREATE TABLE revisions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  asset INTEGER NOT NULL REFERENCES assets ON DELETE CASCADE,
  sha256 TEXT NOT NULL REFERENCES originals,
  source_path TEXT NOT NULL,
  imported_at INTEGER NOT NULL,
  UNIQUE (asset, sha256)
) STRICT;
CREATE INDEX revisions_by_hash ON revisions (sha256);

CREATE TABLE asset_variants (
  asset INTEGER NOT NULL REFERENCES assets ON DELETE CASCADE,
  variant INTEGER NOT NULL REFERENCES variants ON DELETE CASCADE,
  PRIMARY KEY (asset, variant)
) STRICT, WITHOUT ROWID;
CREATE INDEX asset_variants_by_variant ON asset_variants (variant);

CREATE TABLE attempts (
  asset INTEGER NOT NULL REFERENCES assets ON DELETE CASCADE,
  number INTEGER NOT NULL,
  started_at INTEGER NOT NULL,
  outcome TEXT,
  message TEXT,
  PRIMARY KEY (asset, number)
) STRICT, WITHOUT ROWID;
CREATE TRIGGER attempt_begins AFTER UPDATE OF attempt ON assets BEGIN
  INSERT INTO attempts (asset, number, started_at) VALUES (new.id, new.attempt, CAST(unixepoch('subsec') * 1000 AS INTEGER));
  DELETE FROM attempts WHERE asset = new.id AND number <= new.attempt - 20;
END;
CREATE TRIGGER attempt_ends AFTER UPDATE OF claimed_by ON assets WHEN old.claimed_by IS NOT NULL BEGIN
  UPDATE attempts SET outcome = 'interrupted' WHERE asset = old.id AND number = old.attempt AND outcome IS NULL;
END;

-- Running totals, so that counts and the folder tree cost the same in a library of any size.
CREATE TABLE tallies (name TEXT PRIMARY KEY, total INTEGER NOT NULL DEFAULT 0) STRICT, WITHOUT ROWID;
INSERT INTO tallies (name) VALUES
  ('pending'), ('done'), ('error'), ('trash'), ('queueDrops'), ('originalBytes'), ('variantBytes'), ('thumbnailBytes');
CREATE TABLE folders (path TEXT PRIMARY KEY, assets INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE VIRTUAL TABLE asset_search USING fts5 (
  search_name, content = assets, content_rowid = id, columnsize = 0, tokenize = 'trigram case_sensitive 1'
);

CREATE TRIGGER asset_added AFTER INSERT ON assets BEGIN
  UPDATE tallies SET total = total + 1 WHERE name = new.shelf;
  INSERT INTO folders VALUES (new.folder, 1) ON CONFLICT DO UPDATE SET assets = assets + 1;
  INSERT INTO asset_search (rowid, search_name) VALUES (new.id, new.search_name);
END;
CREATE TRIGGER asset_removed AFTER DELETE ON assets BEGIN
  UPDATE tallies SET total = total - 1 WHERE name = old.shelf;
  UPDATE folders SET assets = assets - 1 WHERE path = old.folder AND NOT old.trashed;
  INSERT INTO asset_search (asset_search, rowid, search_name) VALUES ('delete', old.id, old.search_name);
END;
CREATE TRIGGER asset_shelved AFTER UPDATE OF status, trashed ON assets WHEN old.shelf <> new.shelf BEGIN
  UPDATE tallies SET total = total - 1 WHERE name = old.shelf;
  UPDATE tallies SET total = total + 1 WHERE name = new.shelf;
END;
CREATE TRIGGER asset_moved AFTER UPDATE OF folder, trashed ON assets BEGIN
  UPDATE folders SET assets = assets - 1 WHERE path = old.folder AND NOT old.trashed;
  INSERT INTO folders SELECT new.folder, 1 WHERE NOT new.trashed ON CONFLICT DO UPDATE SET assets = assets + 1;
END;
CREATE TRIGGER asset_renamed AFTER UPDATE OF search_name ON assets BEGIN
  INSERT INTO asset_search (asset_search, rowid, search_name) VALUES ('delete', old.id, old.search_name);
  INSERT INTO asset_search (rowid, search_name) VALUES (new.id, new.search_name);
END;
CREATE TRIGGER original_added AFTER INSERT ON originals BEGIN
  UPDATE tallies SET total = total + new.bytes WHERE name = 'originalBytes';
END;
CREATE TRIGGER original_removed AFTER DELETE ON originals BEGIN
  UPDATE tallies SET total = total - old.bytes WHERE name = 'originalBytes';
END;
CREATE TRIGGER variant_added AFTER INSERT ON variants BEGIN
  UPDATE tallies SET total = total + new.bytes WHERE name = new.kind || 'Bytes';
END;
CREATE TRIGGER variant_removed AFTER DELETE ON variants BEGIN
  UPDATE tallies SET total = total - old.bytes WHERE name = old.kind || 'Bytes';
END;
`;
