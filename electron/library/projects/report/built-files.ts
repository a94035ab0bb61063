import type { Analysis } from '../../../../shared/model.ts';
import type { ManifestEntry } from '../../../../shared/project/model.ts';
import type { Settings } from '../../../../shared/project/schema.ts';
import type { BuiltFile } from '../../../../shared/report/model.ts';
import { fold } from '../../disk/names.ts';
import type { OtherFile } from '../other-files.ts';
import type { ProjectParts } from '../parts.ts';
import { rootKeyOf } from '../sources.ts';

/** The images, with their names folded, that the models among a target's files use. */
function linkedImages({ store }: ProjectParts, project: string, entries: ManifestEntry[]): Set<string> {
  const copied = new Set(entries.flatMap(({ format, file }) => (format === 'copy' ? file : [])));
  const others = copied.size > 0 ? [...store.knownFiles.all<OtherFile>(`sources ${project}`)] : [];
  const names = others.flatMap(([route, { value }]) => (copied.has(route.normalize()) && value.model?.images) || []);
  return new Set(names.flatMap((name) => (name ? fold(name) : [])));
}

/** A target's entries, in order of name, with what the builds have measured. It reads no image. */
export function builtFiles(parts: ProjectParts, folder: string, target: string, entries: ManifestEntry[]): BuiltFile[] {
  const { projectRoots, builtImages } = parts.store;
  const project = rootKeyOf(parts, folder);
  const root = projectRoots.find(project);
  const images = new Map((root ? builtImages.inTarget(root.id, target) : []).map((image) => [image.name, image]));
  const linked = linkedImages(parts, project, entries);
  return entries
    .toSorted((a, b) => (a.file < b.file ? -1 : 1))
    .map((entry) => {
      const first = images.get(entry.sources[0]!);
      const isWhole =
        !entry.atlas && first?.analysis && entry.sources.every((source) => images.get(source)?.made === entry.sha256);
      return {
        entry,
        asset: first?.asset,
        isLinked: linked.size > 0 && entry.sources.every((source) => linked.has(fold(source))),
        image: isWhole
          ? {
              asset: first.asset,
              sha256: first.original,
              bytes: first.bytes,
              analysis: JSON.parse(first.analysis!) as Analysis,
              settings: JSON.parse(first.settings) as Settings,
            }
          : undefined,
      };
    });
}
