import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { MiB } from '../../../shared/numbers.ts';
import { TARGET_MANIFEST, type ManifestEntry } from '../../../shared/project/model.ts';
import { isInsidePath } from '../outputs/mirror-record.ts';

const LARGEST_MANIFEST = 256 * MiB;

const entrySchema = v.looseObject({
  file: v.string(),
  sources: v.array(v.string()),
  bytes: v.number(),
  sha256: v.string(),
  format: v.string(),
  gpuBytes: v.optional(v.number()),
  atlas: v.optional(v.string()),
});
const manifestSchema = v.pipe(v.string(), v.trim(), v.parseJson(), v.object({ files: v.array(v.unknown()) }));

/** Null for what is no manifest. */
export function parseManifest(text: string): ManifestEntry[] | null {
  const { success, output } = v.safeParse(manifestSchema, text);
  return success
    ? (output.files.filter((entry) => v.is(entrySchema, entry) && isInsidePath(entry.file)) as ManifestEntry[])
    : null;
}

/** A merge conflict leaves each entry whole on its line. Anything else that cannot be read vouches for nothing. */
export function readTargetManifest(out: string): ManifestEntry[] {
  const path = join(out, TARGET_MANIFEST);
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > LARGEST_MANIFEST) return [];
  const text = readFileSync(path, 'utf8');
  return (
    parseManifest(text) ??
    (text.match(/\{"file":.*\}/g) ?? []).flatMap((line) => parseManifest(`{"files":[${line}]}`) ?? [])
  );
}

/** A file a line, so that it changes little under version control. */
export function manifestText(entries: ManifestEntry[]): string {
  const lines = entries.toSorted((a, b) => (a.file < b.file ? -1 : 1)).map((entry) => `\n    ${JSON.stringify(entry)}`);
  return `{\n  "files": [${lines.join(',')}\n  ]\n}\n`;
}
