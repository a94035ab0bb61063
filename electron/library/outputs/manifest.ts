import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import { extensionOf } from '../../../shared/formats.ts';
import type { Variant } from '../../../shared/model.ts';
import type { ListedAsset } from '../store/catalogue.ts';
import { wantedBytes, withUnixLines, type Mirror, type WantedFile } from './mirror.ts';

export const MANIFEST = 'manifest.json';

const listedFile = v.looseObject({ file: v.string(), sha256: v.string() });
const entrySchema = v.looseObject({
  /** `copied` unless the file was there already, as when originals are exported over their sources. */
  original: v.optional(v.looseObject({ ...listedFile.entries, copied: v.optional(v.boolean()) })),
  variants: v.array(listedFile),
});
const manifestSchema = v.object({ assets: v.array(entrySchema), checksum: v.optional(v.string()) });
export type Entry = v.InferOutput<typeof entrySchema>;

export function variantFileName(exportName: string, { width, format }: Pick<Variant, 'width' | 'format'>): string {
  return `${exportName}-${width}.${format === 'jpeg' ? 'jpg' : format}`;
}

/** A source that was replaced by a file of another format gets that format's extension too. */
export function originalFileName(exportName: string, { extension }: { extension: string }): string {
  return !extension || extensionOf(exportName) === extension ? exportName : `${exportName}.${extension}`;
}

/** The export names of the assets that could have given a file. */
export const exportNamesBehind = (file: string): string[] => [file, file.replace(/(-\d+)?\.\w+$/, '')];

export const firstFileOf = ({ variants }: Entry): string => variants[0]?.file ?? '';

/** It vouches only for the files that are in place, and an asset with no variant in place has no entry. */
export function entryFor(
  { name, role, status, exportName, original, variants }: ListedAsset,
  mirror: Mirror | null,
  failed: ReadonlyMap<string, unknown>,
): Entry | null {
  const file = originalFileName(exportName, original);
  const inPlace = variants
    .map(({ id: _id, ...variant }) => ({ file: variantFileName(exportName, variant), ...variant }))
    .filter((variant) => !failed.has(variant.file));
  if (inPlace.length === 0) return null;
  return {
    name,
    role,
    outOfDate: status === 'done' ? undefined : true,
    original:
      mirror && !failed.has(file) ? { file, sha256: original.sha256, copied: mirror.record.has(file) } : undefined,
    variants: inPlace,
  };
}

const textOf = (manifest: object): string => `${JSON.stringify(manifest, null, 2)}\n`;
const checksumOf = (assets: unknown): string => hash('sha256', JSON.stringify(assets)).slice(0, 16);

export function manifestOf(entries: Entry[]): WantedFile {
  const keyed = entries.map((entry) => ({ entry, key: exportNamesBehind(firstFileOf(entry))[1]! }));
  const assets = keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ entry }) => entry);
  return wantedBytes(MANIFEST, Buffer.from(textOf({ assets, checksum: checksumOf(assets) })));
}

/**
 * The entries of the folder's manifest. One that is just as Artkiln wrote it vouches for itself and for the files that
 * it lists, so that a folder whose record was lost in a copy is still ours.
 */
export async function readManifest(mirror: Mirror): Promise<Entry[]> {
  const text = withUnixLines(await readFile(join(mirror.path, MANIFEST), 'utf8').catch(() => ''));
  const { output: manifest } = v.safeParse(v.pipe(v.string(), v.parseJson()), text);
  if (!v.is(manifestSchema, manifest)) return [];
  const { assets, checksum } = manifest;
  if (text !== textOf({ assets, checksum: checksum && checksumOf(assets) }) || (!checksum && assets.length === 0))
    return assets;
  mirror.adopt(MANIFEST, hash('sha256', text));
  for (const { original, variants } of assets)
    for (const { file, sha256 } of original?.copied ? [original, ...variants] : variants) mirror.adopt(file, sha256);
  return assets;
}
