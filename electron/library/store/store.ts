import { chmodSync, constants, copyFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import type { StorageMode } from '../../../shared/model.ts';
import { driveProblemOf, LibraryError } from '../disk/faults.ts';
import { realPath } from '../disk/files.ts';
import { Assets } from './assets.ts';
import { AtlasPages } from './atlas-pages.ts';
import { Builds } from './builds.ts';
import { BuiltImages } from './built-images.ts';
import { Cache } from './cache.ts';
import { Catalogue } from './catalogue.ts';
import { Chunks } from './chunks.ts';
import { Claims } from './claims.ts';
import { Connection, type ConnectionOptions } from './connection.ts';
import { assertOnLocalDrive, DATABASE_NAME, locationOf, whenUnlocked } from './database-file.ts';
import { Games } from './games.ts';
import { Holdings } from './holdings.ts';
import { Imports } from './imports.ts';
import { KnownFiles } from './known-files.ts';
import { Outputs } from './outputs.ts';
import { Plans } from './plans.ts';
import { ProjectRoots } from './project-roots.ts';
import { Roots } from './roots.ts';
import { Sessions } from './sessions.ts';
import { Settings } from './settings.ts';
import { TeamBuilds } from './team-builds.ts';

export interface Store {
  /** The library's folder, or its portable file. */
  location: string;
  /** Where its database is. Around a portable file, that is anybody's folder. */
  folder: string;
  mode: StorageMode;
  /** No other connection can see or change this one's database. */
  isAlone: boolean;
  db: Connection;
  assets: Assets;
  atlasPages: AtlasPages;
  builds: Builds;
  cache: Cache;
  catalogue: Catalogue;
  chunks: Chunks;
  claims: Claims;
  games: Games;
  holdings: Holdings;
  imports: Imports;
  knownFiles: KnownFiles;
  outputs: Outputs;
  builtImages: BuiltImages;
  plans: Plans;
  projectRoots: ProjectRoots;
  roots: Roots;
  sessions: Sessions;
  settings: Settings;
  teamBuilds: TeamBuilds;
  close(): void;
}

export function connect(path: string, options: ConnectionOptions = {}): Store {
  const db = new Connection(path, options);
  const settings = new Settings(db);
  return {
    location: locationOf(path),
    folder: dirname(path),
    mode: settings.storage(),
    isAlone: !!options.alone,
    db,
    assets: new Assets(db),
    atlasPages: new AtlasPages(db),
    builds: new Builds(db),
    cache: new Cache(db),
    catalogue: new Catalogue(db),
    chunks: new Chunks(db),
    claims: new Claims(db),
    games: new Games(db),
    holdings: new Holdings(db),
    imports: new Imports(db),
    knownFiles: new KnownFiles(db),
    outputs: new Outputs(db),
    builtImages: new BuiltImages(db),
    plans: new Plans(db),
    projectRoots: new ProjectRoots(db),
    roots: new Roots(db),
    sessions: new Sessions(db),
    settings,
    teamBuilds: new TeamBuilds(db),
    close: () => db.close(),
  };
}

/** SQLite cannot even read a database whose folder it cannot write to, so it is given a copy. */
function connectToCopy(path: string): Store {
  const folder = mkdtempSync(join(tmpdir(), 'artkiln-read-'));
  const removeCopy = (): void => rmSync(folder, { recursive: true, force: true });
  try {
    const copy = join(folder, DATABASE_NAME);
    for (const suffix of ['', '-wal'].filter((each) => existsSync(path + each))) {
      copyFileSync(path + suffix, copy + suffix, constants.COPYFILE_FICLONE);
      chmodSync(copy + suffix, 0o600);
    }
    const store = connect(copy, { alone: true });
    store.db.exec('PRAGMA query_only = ON');
    return { ...store, location: locationOf(path), folder: dirname(path), close: () => (store.close(), removeCopy()) };
  } catch (error) {
    removeCopy();
    throw error;
  }
}

function connectForReading(path: string, fault: unknown): Store {
  const problem = driveProblemOf(fault);
  if (!problem || !['full', 'read-only', 'unopenable', 'network'].includes(problem)) throw fault;
  try {
    if (problem === 'full') return connect(path, { alone: true });
  } catch {
    // There is no room for its migration.
  }
  return connectToCopy(path);
}

export interface StoreOptions extends Pick<ConnectionOptions, 'onChange'> {
  /** It will only be read, so it opens on a full, read-only or network drive too. */
  onlyToRead?: boolean;
  onWait?(): void;
}

export async function openStore(database: string, { onlyToRead, onWait, onChange }: StoreOptions): Promise<Store> {
  const path = realPath(database);
  const store = await whenUnlocked(() => {
    assertOnLocalDrive(dirname(path));
    return connect(path, { onChange });
  }, onWait).catch((error: unknown) => (onlyToRead ? connectForReading(path, error) : Promise.reject(error)));
  if (store.mode === 'db' || basename(path) === DATABASE_NAME) return store;
  store.close();
  throw new LibraryError(
    `This file holds no art: it is one part of a library's folder, where it is named ${DATABASE_NAME}.`,
  );
}
