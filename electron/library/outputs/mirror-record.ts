import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { replaceFile } from '../disk/files.ts';

export const RECORD_NAME = '.artkiln-export.json';

/** A record may come from anywhere, so no entry may name a path outside its folder. */
export const isInsidePath = (file: string): boolean =>
  !(process.platform === 'win32' ? /[\\:\0]|(^|\/)[. ]*($|\/)/ : /\0|(^|\/)\.{0,2}($|\/)/).test(file);

const recordSchema = v.pipe(
  v.string(),
  v.trim(),
  v.parseJson(),
  v.object({ files: v.array(v.tuple([v.string(), v.array(v.string()), v.nullish(v.string())])) }),
);

export interface Written {
  /** What the file may hold if nobody else has touched it. Two while it is being replaced. */
  hashes: string[];
  /** The library or game that wrote it, where that is known. */
  owner?: string;
  /** While the file has this signature, it holds its one hash. Kept only by a record that stays on this machine. */
  signature?: string;
}

/** The files that Artkiln has written in a folder, by their relative paths. */
export type MirrorRecord = Map<string, Written>;

/** A record that cannot be read vouches for nothing. */
export function readRecord(folder: string): MirrorRecord {
  const path = join(folder, RECORD_NAME);
  const parsed = existsSync(path) ? v.safeParse(recordSchema, readFileSync(path, 'utf8')) : null;
  const entries = parsed?.success ? parsed.output.files.filter(([file]) => isInsidePath(file)) : [];
  return new Map(entries.map(([file, hashes, owner]) => [file, { hashes, owner: owner ?? undefined }]));
}

/** Sorted, a file a line, so that it changes little under version control. */
function recordText(record: MirrorRecord): string {
  const lines = [...record.keys()].sort().map((file) => {
    const { hashes, owner } = record.get(file)!;
    return JSON.stringify([file, hashes, owner]);
  });
  return `{"files":[\n${lines.join(',\n')}\n]}\n`;
}

export interface RecordKeeper {
  record: MirrorRecord;
  /** Writes nothing where nothing has changed. */
  save(): Promise<void>;
}

/** Keeps the record in the folder itself, where any library can find it. */
export function recordInFolder(folder: string): RecordKeeper {
  const record = readRecord(folder);
  let saved = recordText(record);
  return {
    record,
    async save() {
      const text = recordText(record);
      if (text !== saved) await replaceFile(join(folder, RECORD_NAME), text);
      saved = text;
    },
  };
}
