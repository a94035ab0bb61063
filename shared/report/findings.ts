import { codecLabel, isGpuFormat } from '../codecs.ts';
import { sum } from '../numbers.ts';
import { matcherOf } from '../project/globs.ts';
import { listOf, type ProjectConfig, type Settings } from '../project/schema.ts';
import { formatLabel, formatSize } from '../words.ts';
import { findingKinds, type BuiltFile, type Finding, type SourceImage } from './model.ts';
import { shownPicture, specWith, trialOf } from './trial.ts';
import { formatDownload } from './words.ts';

type ImageFile = BuiltFile & { image: SourceImage };

/** A smaller saving is not worth anyone's look. */
const LEAST_SAVING = 4096;
const LARGE_TEXELS = 512 * 512;
const MUCH_LARGER = 1.1;
const FORMATS_THAT_GAMES_READ = ['png', 'jpeg', 'webp'];

const about = ({ entry, image }: ImageFile): Pick<Finding, 'sources' | 'asset'> => ({
  sources: entry.sources,
  asset: image.asset,
});
const isInBlocks = ({ entry: { codec } }: BuiltFile): boolean => !!codec && codec !== 'none';

/** The mend is `autoSize`, not a size, so that detail that is painted in later is not thrown away. */
function oversized(file: ImageFile): Finding | undefined {
  const { entry, image, isLinked } = file;
  const { measures, role, facts } = image.analysis;
  if (!measures?.isFlat && !measures?.upscaledBy) return undefined;
  const settings = { autoSize: true };
  const after = trialOf(entry, image, settings);
  const savesGpuBytes = entry.gpuBytes! - after.gpuBytes;
  if (savesGpuBytes < LEAST_SAVING) return undefined;
  const caution =
    !isLinked && (role === 'color' || role === 'pixel')
      ? 'If the game draws it as a sprite, at its size in pixels, it has to be scaled up there.'
      : undefined;
  return {
    kind: measures.isFlat ? 'flat' : 'upscaled',
    ...about(file),
    savesGpuBytes,
    message: `${measures.isFlat ? 'It is one colour all over' : `At ${formatSize(facts)} it has no fine detail`}: ${formatSize(after)} shows the same picture.`,
    mend: { sources: entry.sources, settings, before: shownPicture(entry), after, caution },
  };
}

function uncompressed(file: ImageFile, targetFormat = 'png'): Finding | undefined {
  const { entry, image, isLinked } = file;
  if (isInBlocks(file) || entry.width! * entry.height! < LARGE_TEXELS) return undefined;
  const format = [entry.format, targetFormat].find(isGpuFormat);
  // Pixel art, tables, animations and deep maps get no codec, and so no finding.
  const { codec } = specWith(image, { format: format ?? 'ktx2', codec: undefined });
  if (!codec || codec === 'none') return undefined;
  const settings: Settings = { format: format ?? 'ktx2', codec };
  const after = trialOf(entry, image, settings);
  const isSafe = format === entry.format || (format && isLinked);
  return {
    kind: 'uncompressed',
    ...about(file),
    savesGpuBytes: entry.gpuBytes! - after.gpuBytes,
    message: `A GPU holds it unpacked. As ${codecLabel(codec)} it would stay compressed there.`,
    ...(isSafe
      ? { mend: { sources: entry.sources, settings, before: shownPicture(entry), after } }
      : { advice: 'If the game reads DDS or KTX2, set that format. The file’s extension changes with it.' }),
  };
}

/** Every glTF loader reads PNG and JPEG, so a model's image can go back to either. */
function returnToFormat(
  { entry, image, isLinked }: ImageFile,
  format: Settings['format'],
): Pick<Finding, 'mend' | 'advice'> {
  const settings = { format };
  const after = trialOf(entry, image, settings);
  if (format === entry.format) return { advice: 'Set a thorough effort or a lower quality, or copy it as it is.' };
  const isEncodable = specWith(image, settings).format === format;
  if (isLinked && isEncodable && format !== 'webp' && after.gpuBytes <= entry.gpuBytes!)
    return { mend: { sources: entry.sources, settings, before: shownPicture(entry), after } };
  const remedy = isEncodable ? 'set that format' : 'copy it as it is';
  return { advice: `If the game reads ${formatLabel(format!)}, ${remedy}. The file’s extension changes with it.` };
}

function largerThanSource(file: ImageFile): Finding | undefined {
  const { entry, image } = file;
  const { format, width } = image.analysis.facts;
  const gains =
    isInBlocks(file) ||
    entry.levels! > 1 ||
    entry.width !== width ||
    image.settings.flipGreen ||
    !FORMATS_THAT_GAMES_READ.includes(format);
  const savesBytes = entry.bytes - image.bytes;
  if (gains || savesBytes < LEAST_SAVING || entry.bytes < image.bytes * MUCH_LARGER) return undefined;
  return {
    kind: 'larger',
    ...about(file),
    savesGpuBytes: 0,
    savesBytes,
    message: `${formatDownload(entry.bytes)} as ${formatLabel(entry.format)}, from a ${formatLabel(format)} of ${formatDownload(image.bytes)} that shows the same.`,
    ...returnToFormat(file, format as Settings['format']),
  };
}

/** The copy that stays is the largest and then one that no model uses, since the game must load that by name. */
function duplicate(twins: ImageFile[]): Finding {
  const [kept, ...spare] = twins.toSorted(
    (a, b) => b.entry.gpuBytes! - a.entry.gpuBytes! || +a.isLinked - +b.isLinked,
  ) as [ImageFile, ...ImageFile[]];
  const areAlike = spare.every(({ entry }) => entry.sha256 === kept.entry.sha256);
  const mend = {
    sources: spare.flatMap(({ entry }) => entry.sources),
    settings: { share: true },
    before: shownPicture(spare[0]!.entry),
    after: shownPicture(kept.entry),
    caution: `Models are pointed at ${kept.entry.file}. Code that loads a copy by its name has to load that too.`,
  };
  return {
    kind: 'duplicate',
    sources: twins.flatMap(({ entry }) => entry.sources),
    asset: spare[0]!.image.asset,
    savesGpuBytes: sum(spare.map(({ entry }) => entry.gpuBytes!)),
    savesBytes: sum(spare.map(({ entry }) => entry.bytes)),
    message: `The same pixels under ${twins.length} names.`,
    ...(areAlike && spare.every(({ isLinked }) => isLinked)
      ? { mend }
      : { advice: `Have the game load ${kept.entry.file} each time, then remove or ignore the others.` }),
  };
}

/** What a target wastes, the largest saving first. `files` are in order of name. */
export function findWaste(
  files: BuiltFile[],
  config: ProjectConfig,
  target: string,
): { findings: Finding[]; dismissed: Finding[] } {
  const dismisses = new Map(findingKinds.map((kind) => [kind, matcherOf(listOf(config.dismiss?.[kind]))]));
  const isDismissed = ({ kind, sources }: Finding): boolean => sources.every((name) => dismisses.get(kind)!(name));
  const all: (Finding | undefined)[] = [];
  const detailed: ImageFile[] = [];
  for (const file of files.filter((each): each is ImageFile => !!each.image)) {
    const found = oversized(file);
    all.push(found);
    // Once it is mended, there is nothing else to save.
    if (found?.kind === 'flat' && !isDismissed(found)) continue;
    all.push(uncompressed(file, config.targets[target]!.format), largerThanSource(file));
    if (!file.image.analysis.measures?.isFlat || found) detailed.push(file);
  }
  const byPixels = Map.groupBy(detailed, ({ image: { analysis, settings, sha256 } }) =>
    [analysis.measures?.pixels ?? sha256, analysis.role, !!settings.flipGreen].join(),
  );
  for (const twins of byPixels.values()) if (twins.length > 1) all.push(duplicate(twins));
  const sorted = all
    .filter((finding) => !!finding)
    .sort((a, b) => b.savesGpuBytes - a.savesGpuBytes || (b.savesBytes ?? 0) - (a.savesBytes ?? 0));
  const { findings = [], dismissed = [] } = Object.groupBy(sorted, (each) =>
    isDismissed(each) ? 'dismissed' : 'findings',
  );
  return { findings, dismissed };
}
