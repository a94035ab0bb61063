import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { outputNameOf } from '../../../shared/plan/outputs.ts';
import {
  TARGET_MANIFEST,
  type BuildProblem,
  type ManifestEntry,
  type PictureEntry,
} from '../../../shared/project/model.ts';
import { fold } from '../disk/names.ts';
import type { WantedFile } from '../outputs/mirror.ts';
import { inProject } from './layout.ts';
import type { SourceFile } from './listing.ts';
import type { ProjectParts } from './parts.ts';
import { withSharing } from './sharing.ts';
import type { ProjectSources } from './sources.ts';

export interface Planned extends WantedFile {
  entry: ManifestEntry;
}

async function* readUnchanged(path: string, sha256: string): AsyncIterable<Uint8Array> {
  const digest = createHash('sha256');
  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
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
  readonly #sources: ProjectSources;

  constructor({ store, vault }: ProjectParts, sources: ProjectSources, target: string) {
    this.#sources = sources;
    const { listing, others, root, survey, unstored } = sources;
    for (const [name, { reason, isFailure }] of listing.unread) if (isFailure) this.fail(name, 'unreadable', reason);
    for (const [name, reason] of unstored)
      if (survey.demandsOn(name).has(target)) this.fail(name, 'unreadable', reason);
    const outputs = store.outputs.inTarget(root!.id, target);
    for (const { name, status, code, message, entry, sha256, bytes } of outputs) {
      if (this.failed.has(name) || listing.isUnder(name)) continue;
      if (status === 'error') this.fail(name, code!, message!);
      else if (status === 'pending' || !sha256) this.pending.add(name);
      else this.#add(name, sha256, bytes!, JSON.parse(entry!) as PictureEntry, () => vault.read(sha256));
    }
    for (const { file } of survey.others) {
      const { sha256, problem } = others.get(file.route)!;
      if (!survey.treatmentOf(file.name).copiedBy.includes(target)) continue;
      if (problem) this.fail(file.name, 'unreadable', problem);
      else this.#addCopy(file, sha256!);
    }
    this.#refuseClashes();
    this.planned = withSharing(this.planned, outputs);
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
    this.#add(name, sha256, stats.size, { format: 'copy' }, () => readUnchanged(path, sha256));
  }

  /** Neither is written, since which came first differs from one machine to the next. */
  #refuseClashes(): void {
    const { layout } = this.#sources;
    const byName = Map.groupBy(this.planned, ({ file }) => fold(file));
    for (const { entry } of byName.get(TARGET_MANIFEST) ?? [])
      this.fail(entry.sources[0]!, 'name-clash', `It would take the place of the target's own ${TARGET_MANIFEST}.`);
    for (const twins of byName.values().filter((group) => group.length > 1)) {
      const sources = twins.map(({ entry }) => entry.sources[0]!).sort();
      const named = sources.map((source) => inProject(layout, layout.config.source, source)).join(' and ');
      const file = twins.map((twin) => twin.file).sort()[0];
      for (const source of sources)
        this.fail(source, 'name-clash', `${named} would both become ${file}. Rename or ignore one.`);
    }
    if (this.failed.size > 0) this.planned = this.planned.filter(({ entry }) => !this.failed.has(entry.sources[0]!));
  }
}
