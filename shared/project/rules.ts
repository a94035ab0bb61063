import { matcherOf, type Matcher } from './globs.ts';
import type { ImageUse } from './gltf.ts';
import { listOf, settingNames, type ProjectConfig, type SettingName, type Settings } from './schema.ts';

/** What gave a setting its value. One with no origin has its default. */
export type Origin = { kind: 'target' } | { kind: 'model'; path: string } | { kind: 'rule'; index: number };

/** Answers what a project asks of each of its files. */
export class Rules {
  readonly isIgnored: Matcher;
  readonly #config: ProjectConfig;
  readonly #matchers: Matcher[];

  constructor(config: ProjectConfig) {
    this.#config = config;
    this.isIgnored = matcherOf(listOf(config.ignore));
    this.#matchers = (config.rules ?? []).map(({ match }) => matcherOf(listOf(match)));
  }

  /** Indexes, in order. All files that match the same rules have the same settings. */
  matching(path: string): number[] {
    return this.#matchers.flatMap((matches, index) => (matches(path) ? index : []));
  }

  /** Whether anything says "copy". A later format overrules that only for an image, which can be given one. */
  asksForCopy(target: string, matching: number[]): boolean {
    return this.#layersOf(target, matching).some(([{ format }]) => format === 'copy');
  }

  #layersOf(target: string, matching: number[]): [Settings, Origin][] {
    const layers: [Settings, Origin][] = [[this.#config.targets[target]!, { kind: 'target' }]];
    for (const index of matching) {
      const rule = this.#config.rules![index]!;
      if (!rule.target || listOf(rule.target).includes(target)) layers.push([rule, { kind: 'rule', index }]);
    }
    return layers;
  }

  resolve(
    target: string,
    matching: number[],
    use?: ImageUse,
  ): { settings: Settings; origins: Partial<Record<SettingName, Origin>> } {
    const layers: [Settings, Origin][] = use ? [[use, { kind: 'model', path: use.model }]] : [];
    layers.push(...this.#layersOf(target, matching));
    const winners = settingNames.flatMap((name) => {
      const [layer, origin] = layers.findLast(([each]) => each[name] !== undefined) ?? [];
      return layer ? [{ name, value: layer[name], origin }] : [];
    });
    return {
      settings: Object.fromEntries(winners.map(({ name, value }) => [name, value])),
      origins: Object.fromEntries(winners.map(({ name, origin }) => [name, origin])),
    };
  }
}
