import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app } from 'electron';
import * as v from 'valibot';
import { themes } from '../../shared/ipc.ts';
import { log } from './log.ts';

const schema = v.object({
  bounds: v.optional(v.object({ x: v.number(), y: v.number(), width: v.number(), height: v.number() })),
  theme: v.optional(v.picklist(themes)),
  maximized: v.optional(v.boolean()),
  workers: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1))),
  /** The one to open at launch. The command's own library stays what it was. */
  project: v.optional(v.string()),
  lastFolder: v.optional(v.string()),
  recentLibraries: v.optional(v.array(v.string())),
});
type Preferences = v.InferOutput<typeof schema>;

const file = (): string => join(app.getPath('userData'), 'preferences.json');

export function readPreferences(): Preferences {
  try {
    return v.parse(schema, JSON.parse(readFileSync(file(), 'utf8')));
  } catch {
    return {};
  }
}

/** Conveniences only, so a failure to save them stops nothing. */
export function savePreferences(changes: Preferences): void {
  try {
    // By way of a draft, so that a kill never leaves half a file.
    writeFileSync(`${file()}.draft`, JSON.stringify({ ...readPreferences(), ...changes }, null, 2));
    renameSync(`${file()}.draft`, file());
  } catch (error) {
    log.warn('Preferences were not saved.', error);
  }
}
