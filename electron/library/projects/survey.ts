import { extensionOf, unreadFormatOf } from '../../../shared/formats.ts';
import { outputNameOf, WINDOW } from '../../../shared/plan/outputs.ts';
import { isModelName, mergeUses, type ImageUse } from '../../../shared/project/gltf.ts';
import { placed } from '../../../shared/project/read-config.ts';
import { Rules } from '../../../shared/project/rules.ts';
import { listOf } from '../../../shared/project/schema.ts';
import { fold } from '../disk/names.ts';
import type { Layout } from './layout.ts';
import type { Listing, SourceFile } from './listing.ts';
import type { OtherFile } from './other-files.ts';

/** What the targets make of the files that match one set of rules. */
interface Treatment {
  matching: number[];
  /** The targets that copy an image, and those that copy any other file. */
  copiedBy: Record<'image' | 'other', string[]>;
  /** The settings, in JSON, of each target that encodes it, and of the window. */
  demands: Map<string, string>;
}

/** Sorts a project's files into those that are encoded, copied and left out. */
export class Survey {
  readonly rules: Rules;
  /** Those that some target encodes, which are the project's assets. */
  images: SourceFile[] = [];
  others: { file: SourceFile; isCopied: boolean }[] = [];
  leftOut = 0;
  warnings: string[] = [];
  readonly #layout: Layout;
  readonly #matches = new Map<string, Treatment>();
  readonly #treatments = new Map<string, Treatment>();
  #uses = new Map<string, ImageUse>();

  constructor(layout: Layout) {
    this.#layout = layout;
    this.rules = new Rules(layout.config);
  }

  #treatmentFor(matching: number[], use?: ImageUse): Treatment {
    const key = [matching, use?.role, use?.alphaCutoff].join(' ');
    if (this.#treatments.has(key)) return this.#treatments.get(key)!;
    const all = [...this.#layout.outs.keys()].map((target) => ({
      target,
      ...this.rules.resolve(target, matching, use),
    }));
    const { copied = [], encoded = [] } = Object.groupBy(all, ({ settings }) =>
      settings.format === 'copy' ? 'copied' : 'encoded',
    );
    const demands = new Map(encoded.map(({ target, settings }) => [target, JSON.stringify(settings)]));
    if (encoded[0]) demands.set(WINDOW, JSON.stringify({ role: encoded[0].settings.role }));
    const copiedBy = {
      image: copied.map(({ target }) => target),
      other: [...this.#layout.outs.keys()].filter((target) => this.rules.asksForCopy(target, matching)),
    };
    this.#treatments.set(key, { matching, demands, copiedBy });
    return this.#treatments.get(key)!;
  }

  /** By the rules alone. */
  treatmentOf(name: string): Treatment {
    if (!this.#matches.has(name)) this.#matches.set(name, this.#treatmentFor(this.rules.matching(name)));
    return this.#matches.get(name)!;
  }

  copiersOf({ name, isImage }: SourceFile): string[] {
    return this.treatmentOf(name).copiedBy[isImage ? 'image' : 'other'];
  }

  useOf(name: string): ImageUse | undefined {
    return this.#uses.size > 0 ? this.#uses.get(fold(name)) : undefined;
  }

  demandsOn(name: string): Treatment['demands'] {
    const [treatment, use] = [this.treatmentOf(name), this.useOf(name)];
    return (use ? this.#treatmentFor(treatment.matching, use) : treatment).demands;
  }

  sort({ files, unread }: Listing): void {
    const isDocument = ({ name, isImage }: SourceFile): boolean => isImage && !!unreadFormatOf(extensionOf(name));
    const stemOf = ({ name }: SourceFile): string => fold(outputNameOf(name, ''));
    let readable: Set<string> | undefined;
    // hero.kra beside hero.png is where that came from, not a second texture.
    const isExported = (file: SourceFile): boolean =>
      (readable ??= new Set(
        files
          .values()
          .filter((each) => each.isImage && !isDocument(each))
          .map(stemOf),
      )).has(stemOf(file));
    const matched = new Set<Treatment>();
    [this.images, this.others, this.leftOut] = [[], [], 0];
    for (const file of files.values()) {
      const treatment = this.treatmentOf(file.name);
      const isCopied = this.copiersOf(file).some((target) => this.#layout.targets.includes(target));
      const isEncoded = file.isImage && treatment.demands.size > 0 && !(isDocument(file) && isExported(file));
      matched.add(treatment);
      if (isEncoded) this.images.push(file);
      if (isCopied || isModelName(file.name)) this.others.push({ file, isCopied });
      if (!isEncoded && !isCopied) this.leftOut++;
    }
    this.warnings = unread.size > 0 ? [] : this.#unmatched(new Set([...matched].flatMap(({ matching }) => matching)));
  }

  #unmatched(matched: Set<number>): string[] {
    const { config, lineOf } = this.#layout;
    return (config.rules ?? []).flatMap(({ match }, index) => {
      if (matched.has(index)) return [];
      const globs = listOf(match);
      const hint = globs.some((glob) => fold(glob).startsWith(`${fold(config.source)}/`))
        ? ` Patterns start inside "${config.source}".`
        : globs.some((glob) => /^\*[^*/]*$/.test(glob))
          ? ' Begin with "**/" to match in every folder.'
          : '';
      return placed(
        lineOf(['rules', index]),
        `The rule for ${globs.map((glob) => `"${glob}"`).join(', ')} matches no file.${hint}`,
      );
    });
  }

  /** Returns whether that changes what any image is used as. */
  learnFrom(others: Map<string, OtherFile>): boolean {
    const before = JSON.stringify([...this.#uses]);
    this.#uses = new Map();
    for (const route of [...others.keys()].sort())
      for (const [name, use] of others.get(route)!.model?.uses ?? [])
        this.#uses.set(fold(name), mergeUses(this.#uses.get(fold(name)), use));
    return before !== JSON.stringify([...this.#uses]);
  }
}
