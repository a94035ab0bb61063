import { hash } from 'node:crypto';
import { lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import { canCarry, isModelName, pointedAt, uriOfPath, type Links } from '../../../shared/project/gltf.ts';
import type { ManifestEntry } from '../../../shared/project/model.ts';
import { explainFileFault } from '../disk/faults.ts';
import { fold } from '../disk/names.ts';
import type { SourceFile } from './listing.ts';
import { readModel, rewriteModel, type ModelFacts } from './models.ts';
import type { ProjectSources } from './sources.ts';
import { asPlanned, type Planned, type TargetContents } from './target-contents.ts';

/** A model that stays as it was needs the files that it then pointed at. */
export async function withWhatModelsUse(
  held: ManifestEntry[],
  earlier: ManifestEntry[],
  out: string,
): Promise<ManifestEntry[]> {
  const used = new Set<string | null>();
  for (const { file } of held.filter((entry) => isModelName(entry.file))) {
    const isFile = lstatSync(join(out, file), { throwIfNoEntry: false })?.isFile();
    const model = isFile ? await readModel(join(out, file), file).catch(() => null) : null;
    for (const name of model ? [...model.images, ...model.buffers] : []) used.add(name);
  }
  return used.size > 0 ? [...new Set([...held, ...earlier.filter(({ file }) => used.has(file))])] : held;
}

/** Points the models that a target copies at the outputs of their images. */
export class ModelLinker {
  /** From one pass to the next, so that a model is read again only when it or its images' names have changed. */
  readonly #made = new Map<string, { inputs: string; sha256: string; size: number }>();

  /** `kept` are the files that stay from before. */
  async link(contents: TargetContents, kept: ManifestEntry[], { survey, others }: ProjectSources): Promise<void> {
    const models = survey.others.filter(({ file }) => others.get(file.route)!.model);
    if (models.length === 0) return;
    const entries = [...kept, ...contents.planned.map(({ entry }) => entry)].filter(({ atlas }) => !atlas);
    // Models that were made on Windows often have the letter case of a name wrong.
    const bySource = new Map(entries.flatMap((entry) => entry.sources.map((source) => [fold(source), entry] as const)));
    const pending = new Set(contents.pending.values().map(fold));
    const planned = new Map(contents.planned.map((each) => [each.file, each]));
    for (const { file } of models) {
      const copy = planned.get(file.name);
      if (!copy) continue;
      const model = others.get(file.route)!.model!;
      copy.isLate = true;
      if (model.images.some((name) => name && pending.has(fold(name)) && !bySource.has(fold(name))))
        contents.pending.add(file.name);
      else
        await this.#relink(copy, file, model, (name) => bySource.get(fold(name)), contents).catch((error: unknown) =>
          contents.fail(file.name, 'unreadable', explainFileFault(error)),
        );
    }
    contents.planned = contents.planned.filter(({ isLate, file }) => !isLate || !contents.isHeld(file));
  }

  async #relink(
    copy: Planned,
    { name: model, path }: SourceFile,
    facts: ModelFacts,
    outputOf: (source: string) => ManifestEntry | undefined,
    contents: TargetContents,
  ): Promise<void> {
    const linksTo = (names: (string | null)[], advice: string): Links =>
      new Map(
        names.flatMap((name, index) => {
          const output = name ? outputOf(name) : undefined;
          const format = output?.format === 'copy' ? undefined : output?.format;
          if (name && !output)
            contents.report(model, 'broken-link', `It uses ${name}, which this target does not have. ${advice}`);
          if (format && !canCarry(format))
            contents.report(
              model,
              'broken-link',
              `It uses ${name}, and glTF has no place for ${format.toUpperCase()} images.`,
            );
          return output
            ? [
                [
                  index,
                  { uri: uriOfPath(posix.relative(posix.dirname(`/${model}`), `/${output.file}`)), format },
                ] as const,
              ]
            : [];
        }),
      );
    const images = linksTo(
      facts.images,
      'Check that it is in the source folder, is not ignored or in an atlas, and has not failed.',
    );
    const buffers = linksTo(facts.buffers, 'Check that it is in the source folder, and that a rule copies it.');
    if (images.size + buffers.size === 0) return;
    const make = (): Promise<Buffer> => rewriteModel(path, (gltf) => pointedAt(gltf, images, buffers));
    const inputs = JSON.stringify([copy.sha256, [...images], [...buffers]]);
    if (this.#made.get(model)?.inputs !== inputs) {
      const bytes = await make();
      this.#made.set(model, { inputs, sha256: hash('sha256', bytes), size: bytes.length });
    }
    const { sha256, size } = this.#made.get(model)!;
    copy.sha256 = sha256;
    copy.entry = { ...copy.entry, sha256, bytes: size };
    copy.read = async function* () {
      yield* asPlanned([await make()], sha256);
    };
  }
}
