import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { outputNameOf } from '../../../shared/plan/outputs.ts';
import {
  TARGET_MANIFEST,
  type BuildProblem,
  type ManifestEntry,
  type PictureEntry,
} from '../../../shared/project/model.ts';
import type { Settings } from '../../../shared/project/schema.ts';
import { fold } from '../disk/names.ts';
import type { WantedFile } from '../outputs/mirror.ts';
import type { Output } from '../store/outputs.ts';
import { inProject } from './layout.ts';
import type { SourceFile } from './listing.ts';
import type { ProjectParts } from './parts.ts';
import { withSharing } from './sharing.ts';
import type { ProjectSources } from './sources.ts';

export interface Planned extends WantedFile {
  entry: ManifestEntry;
}

/** A source that goes into an atlas. */
export interface AtlasMember {
  name: string;
  /** One object for all that have the same. */
  settings: Settings;
  asset: number;
  /** The `SpriteEntry` of its last good save, in JSON, if it has had one. */
  entry: string | null;
}

/** Passes a copy's bytes on, and fails at their end unless they are those that were planned. */
export async function* asPlanned(
  chunks: AsyncIterable<Uint8Array> | Uint8Array[],
  sha256: string,
): AsyncIterable<Uint8Array> {
  const digest = createHash('sha256');
  for await (const chunk of chunks) {
    digest.update(chunk);
    yield chunk;
  }
  if (digest.digest('hex') !== sha256) throw new Error('Its source changed while it was copied. Build again.');
}

/** What one target's folder should hold now. */
export class TargetContents {
  planned: Planned[] = [];
  readonly problems: BuildProblem[] = [];
  /** Sources that are being built. */
  readonly pending = new Set<string>();
  /** Sources that have failed. Like those that are pending, they keep what they last gave. */
  readonly failed = new Set<string>();
  readonly warnings: string[] = [];
  readonly atlases = new Map<string, AtlasMember[]>();
  /** Atlases that wait for a sprite or a page. Like those that have failed, they stay as they are. */
  readonly unfinishedAtlases = new Set<string>();
  readonly #failedAtlases = new Set<string>();
  readonly #settings = new Map<string, Settings>();
  readonly #outputs: Output[];
  readonly #sources: ProjectSources;

  constructor({ store, vault }: ProjectParts, sources: ProjectSources, target: string) {
    this.#sources = sources;
    const { listing, others, root, survey, unstored } = sources;
    for (const [name, { reason, isFailure }] of listing.unread) if (isFailure) this.fail(name, 'unreadable', reason);
    for (const [name, reason] of unstored)
      if (survey.demandsOn(name).has(target)) this.fail(name, 'unreadable', reason);
    this.#outputs = store.outputs.inTarget(root!.id, target);
    for (const output of this.#outputs) {
      const { name, status, code, message, entry, build, sha256, bytes } = output;
      const isSprite = this.#enlist(output);
      if (this.failed.has(name) || listing.isUnder(name)) continue;
      if (status === 'error') this.fail(name, code!, message!);
      else if (status === 'pending' || !(isSprite ? build : sha256)) this.pending.add(name);
      else if (!isSprite && sha256)
        this.#add(name, sha256, bytes!, JSON.parse(entry!) as PictureEntry, () => vault.read(sha256));
    }
    for (const { file } of survey.others) {
      const { sha256, problem, model } = others.get(file.route)!;
      const isCopied = survey.copiersOf(file).includes(target);
      // Its images keep the roles that it last gave them, which a clean build would not know.
      if (problem && (isCopied || model?.uses.length)) this.fail(file.name, 'unreadable', problem);
      else if (isCopied) this.#addCopy(file, sha256!);
    }
  }

  /** Returns whether it belongs to an atlas. */
  #enlist({ name, asset, settings: text, entry, build, sha256 }: Output): boolean {
    if (!this.#settings.has(text)) this.#settings.set(text, JSON.parse(text) as Settings);
    const settings = this.#settings.get(text)!;
    if (!settings.atlas) return false;
    if (!this.atlases.has(settings.atlas)) this.atlases.set(settings.atlas, []);
    this.atlases.get(settings.atlas)!.push({ name, asset, settings, entry: build && !sha256 ? entry : null });
    return true;
  }

  /** It is reported under its first source. */
  failAtlas(atlas: string, code: string, message: string): void {
    this.#failedAtlases.add(atlas);
    this.report(this.atlases.get(atlas)![0]!.name, code, message);
  }

  isAtlasHeld(atlas: string): boolean {
    return this.unfinishedAtlases.has(atlas) || this.#failedAtlases.has(atlas);
  }

  /** Whether a file from before is to stay, unless another takes its place. An atlas stays or goes as a whole. */
  heldAmong(earlier: ManifestEntry[]): ManifestEntry[] {
    const hasHeldSource = ({ sources }: ManifestEntry): boolean => sources.some((source) => this.isHeld(source));
    const packed = new Set(this.planned.map(({ entry }) => entry.atlas));
    const orphaned = earlier.filter((entry) => entry.atlas && !packed.has(entry.atlas) && hasHeldSource(entry));
    const staying = new Set(orphaned.map(({ atlas }) => atlas));
    return earlier.filter((entry) =>
      entry.atlas ? this.isAtlasHeld(entry.atlas) || staying.has(entry.atlas) : hasHeldSource(entry),
    );
  }

  report(source: string, code: string, message: string): void {
    const { layout } = this.#sources;
    this.problems.push({ source: inProject(layout, layout.config.source, source), code, message });
  }

  fail(source: string, code: string, message: string): void {
    this.failed.add(source);
    this.report(source, code, message);
  }

  /** Whether what a source gave before is to stay. */
  isHeld(source: string): boolean {
    return this.pending.has(source) || this.failed.has(source) || this.#sources.listing.isUnder(source);
  }

  #add(
    source: string,
    sha256: string,
    bytes: number,
    traits: PictureEntry | { format: 'copy' },
    read: WantedFile['read'],
  ): void {
    const file = outputNameOf(source, traits.format);
    this.planned.push({ file, sha256, read, entry: { file, sources: [source], bytes, sha256, ...traits } });
  }

  #addCopy({ name, path, stats }: SourceFile, sha256: string): void {
    this.#add(name, sha256, stats.size, { format: 'copy' }, () => asPlanned(createReadStream(path), sha256));
  }

  shareDuplicates(): void {
    const sharers = this.#outputs.filter(
      ({ sha256, settings }) => sha256 && this.#settings.get(settings)!.share && !this.#settings.get(settings)!.atlas,
    );
    if (sharers.length > 0) this.planned = withSharing(this.planned, sharers);
  }

  /** Neither is written, since which came first differs from one machine to the next. */
  refuseClashes(): void {
    const { layout } = this.#sources;
    const refuse = ({ atlas, sources }: ManifestEntry, message: string): void =>
      atlas ? this.failAtlas(atlas, 'name-clash', message) : this.fail(sources[0]!, 'name-clash', message);
    const nameOf = ({ atlas, sources }: ManifestEntry): string =>
      atlas ? `the atlas "${atlas}"` : inProject(layout, layout.config.source, sources[0]!);
    const byName = Map.groupBy(this.planned, ({ file }) => fold(file));
    for (const { entry } of byName.get(TARGET_MANIFEST) ?? [])
      refuse(
        entry,
        `${entry.atlas ? `The atlas "${entry.atlas}"` : 'It'} would take the place of the target's own ${TARGET_MANIFEST}.`,
      );
    for (const twins of byName.values().filter((group) => group.length > 1)) {
      const named = twins
        .map(({ entry }) => nameOf(entry))
        .sort()
        .join(' and ');
      const file = twins.map((twin) => twin.file).sort()[0];
      for (const { entry } of twins) refuse(entry, `${named} would both become ${file}. Rename or ignore one.`);
    }
    this.planned = this.planned.filter(({ entry: { atlas, sources } }) =>
      atlas ? !this.#failedAtlases.has(atlas) : !this.failed.has(sources[0]!),
    );
  }
}
