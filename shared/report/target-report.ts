import type { ManifestEntry } from '../project/model.ts';
import type { ProjectConfig } from '../project/schema.ts';
import { counted } from '../words.ts';
import { budgetOf, costOf, largestOf } from './budget.ts';
import { findWaste } from './findings.ts';
import type { BuiltFile, Cost, ListedFile, TargetReport } from './model.ts';

const LARGEST_LISTED = 10;

function costsBy<Key extends string>(entries: ManifestEntry[], keyOf: (entry: ManifestEntry) => Key): [Key, Cost][] {
  return [...Map.groupBy(entries, keyOf)]
    .map(([key, group]): [Key, Cost] => [key, costOf(group)])
    .sort(([, a], [, b]) => b.gpuBytes - a.gpuBytes || b.bytes - a.bytes);
}

function assumptionsOf(entries: ManifestEntry[]): string[] {
  const note = (counts: (entry: ManifestEntry) => unknown, sentence: string): string[] => {
    const { length } = entries.filter(counts);
    return length > 0 ? [`${counted(length, 'file')} ${sentence}`] : [];
  };
  return [
    ...note(
      ({ role, codec }) => role && !codec,
      'in no GPU format: counted unpacked, at 4 bytes a texel (more if deeper than 8 bits), with mipmaps unless it is pixel art or an atlas, or they are off.',
    ),
    ...note(
      ({ codec }) => codec === 'uastc' || codec === 'etc1s',
      'in UASTC or ETC1S: counted as transcoded to a block format of the same size.',
    ),
    ...note(({ format }) => format === 'copy', 'copied unread: counted in the download only.'),
  ];
}

export function reportOn(files: BuiltFile[], config: ProjectConfig, name: string): TargetReport {
  const entries = files.map(({ entry }) => entry);
  const folderOf = ({ file }: ManifestEntry): string =>
    file.includes('/') ? file.slice(0, file.lastIndexOf('/')) : '.';
  return {
    name,
    ...costOf(entries),
    budget: budgetOf(config, name),
    fileCount: entries.length,
    folders: costsBy(entries, folderOf).map(([path, cost]) => ({ path, ...cost })),
    roles: costsBy(entries, ({ role }) => role ?? 'other').map(([role, cost]) => ({ role, ...cost })),
    largest: largestOf(entries, LARGEST_LISTED),
    assumptions: assumptionsOf(entries),
    ...findWaste(files, config, name),
  };
}

export function listed({ entry, asset }: BuiltFile): ListedFile {
  const { file, format, codec, width, height, bytes, gpuBytes = 0, role = 'other', atlas } = entry;
  return { file, format, codec, width, height, bytes, gpuBytes, role, asset, atlas };
}
