import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const DEBIAN = '/usr/lib/postgresql';
const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : [];
const { ARTKILN_POSTGRES_BIN: named, PATH = '' } = process.env;

/** The folder that holds PostgreSQL's server, if this machine has one. */
export const postgresBin = (
  named ? [named] : [...versions.map((version) => join(DEBIAN, version, 'bin')), ...PATH.split(delimiter)]
).find((folder) => ['initdb', 'initdb.exe'].some((name) => existsSync(join(folder, name))));

// Run as a script, it answers by its exit status.
if (process.argv[1] === import.meta.filename) process.exitCode = postgresBin ? 0 : 1;
