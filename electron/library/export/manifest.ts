import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import type { Variant } from '../../../shared/model.ts';
import type { ListedAsset } from '../store/catalogue.ts';
import { outgoing, type OutgoingFile } from './export-folder.ts';

const MANIFEST = 'manifest.json';

const entrySchema = v.looseObject({ variants: v.array(v.looseObject({ file: v.string() })) });
const manifestSchema = v.pipe(v.string(), v.parseJson(), v.object({ assets: v.array(entrySchema) }));
type Entry = v.InferOutput<typeof entrySchema>;

export function variantFileName(exportName: string, { width, format }: Pick<Variant, 'width' | 'format'>): string {
  return `${exportName}-${width}.${format === 'jpeg' ? 'jpg' : format}`;
}

const exportNameOf = ({ variants }: Entry): string => variants[0]?.file.replace(/-\d+\.\w+$/, '') ?? '';

export function entryFor({ name, role, exportName, sha256, variants }: ListedAsset, originals: boolean): Entry {
  return {
    name,
    role,
    original: originals ? { file: exportName, sha256 } : undefined,
    variants: variants.map(({ id: _id, ...variant }) => ({ file: variantFileName(exportName, variant), ...variant })),
  };
}

/** What a folder's manifest says of assets other than these. */
export async function otherEntries(folder: string, assets: ListedAsset[]): Promise<Entry[]> {
  const earlier = v.safeParse(manifestSchema, await readFile(join(folder, MANIFEST), 'utf8').catch(() => ''));
  const replaced = new Set(assets.map(({ exportName }) => exportName));
  return earlier.success ? earlier.output.assets.filter((entry) => !replaced.has(exportNameOf(entry))) : [];
}

export function manifestOf(entries: Entry[]): OutgoingFile {
  const sorted = entries.map((entry) => ({ entry, key: exportNameOf(entry) })).sort((a, b) => (a.key < b.key ? -1 : 1));
  return outgoing(MANIFEST, Buffer.from(`${JSON.stringify({ assets: sorted.map(({ entry }) => entry) }, null, 2)}\n`));
}
