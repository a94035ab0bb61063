import type Database from 'better-sqlite3';
import { firstRelease } from './1-first-release.ts';
import { rootsAndBuilds } from './2-roots-and-builds.ts';

/** A database at `user_version` n has had the first n. Once one is released, change the schema only by adding another. */
export const migrations: ((database: Database.Database) => void)[] = [
  (database) => database.exec(firstRelease),
  rootsAndBuilds,
];
