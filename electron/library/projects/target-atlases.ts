import { animationsOf } from '../../../shared/atlas/animations.ts';
import { commonest } from '../../../shared/atlas/commonest.ts';
import type { Atlas, Page, PageFile } from '../../../shared/atlas/model.ts';
import type { PageOrder, PagePlan } from '../../../shared/atlas/pages.ts';
import { sheetsOf } from '../../../shared/atlas/sheets.ts';
import { AssetError } from '../../../shared/errors.ts';
import { gpuBytesOf } from '../../../shared/plan/gpu-bytes.ts';
import { outputNameOf } from '../../../shared/plan/outputs.ts';
import type { SettingName, Settings } from '../../../shared/project/schema.ts';
import { baseName, someNames } from '../../../shared/words.ts';
import { wantedBytes } from '../outputs/mirror.ts';
import type { AtlasHome, PagesInUse } from '../store/atlas-pages.ts';
import { AtlasPlanner } from './atlas-planner.ts';
import { PageBuilds, type PageListener } from './page-builds.ts';
import type { ProjectParts } from './parts.ts';
import type { AtlasMember, Planned, TargetContents } from './target-contents.ts';

// prettier-ignore
const PAGE_SETTINGS: SettingName[] = [
  'format', 'codec', 'quality', 'effort', 'maxSize', 'mipmaps', 'pageSize', 'padding', 'extrude', 'powerOfTwo', 'rotate', 'atlasFormat',
];

/** What most of an atlas's images have. The rest are named in a warning. */
function agreedAmong<Item extends { name: string }, Value>(
  items: Item[],
  valueOf: (item: Item) => Value,
  warn: (names: string) => void,
): Value {
  const agreed = commonest(items, valueOf);
  const others = items.filter((item) => valueOf(item) !== agreed);
  if (others.length > 0) warn(someNames(others.map(({ name }) => name)));
  return agreed;
}

/** Packs one target's atlases, and adds those whose pages are ready to what its folder should hold. */
export class TargetAtlases {
  /** Each as it was last complete. */
  readonly packed = new Map<string, Atlas>();
  readonly pages: PageBuilds;
  readonly #parts: ProjectParts;
  readonly #planners = new Map<string, AtlasPlanner>();

  constructor(parts: ProjectParts, listener: PageListener) {
    this.#parts = parts;
    this.pages = new PageBuilds(parts, listener);
  }

  async addTo(contents: TargetContents, home: AtlasHome): Promise<void> {
    const { db, atlasPages } = this.#parts.store;
    const before = atlasPages.inUse(home);
    const now: PagesInUse = new Map();
    for (const known of [this.packed, this.#planners])
      for (const name of known.keys()) if (!contents.atlases.has(name)) known.delete(name);
    for (const [name, members] of contents.atlases) {
      members.sort((a, b) => (a.name < b.name ? -1 : 1));
      if (members.some((member) => contents.pending.has(member.name))) contents.unfinishedAtlases.add(name);
      else
        try {
          this.#addAtlas(name, members, contents, before, now);
        } catch (error) {
          if (!(error instanceof AssetError)) throw error;
          contents.failAtlas(name, error.code, `The atlas "${name}" could not be made. ${error.message}`);
        }
    }
    this.pages.dropUnasked();
    for (const [page, use] of before) if (contents.isAtlasHeld(use.atlas) && !now.has(page)) now.set(page, use);
    if (now.size !== before.size || [...now].some(([page, { build }]) => before.get(page)?.build !== build))
      await db.write(() => atlasPages.use(home, now));
  }

  #settingsOf(atlas: string, members: AtlasMember[], contents: TargetContents): Settings {
    const shared = new Map<Settings, string>();
    for (const { settings } of members)
      if (!shared.has(settings)) shared.set(settings, JSON.stringify(settings, PAGE_SETTINGS));
    const warn = (names: string): unknown =>
      contents.warnings.push(
        `The pages of "${atlas}" have the settings of most of its sprites, not those of ${names}.`,
      );
    return JSON.parse(agreedAmong(members, ({ settings }) => shared.get(settings)!, warn)) as Settings;
  }

  #addAtlas(name: string, members: AtlasMember[], contents: TargetContents, before: PagesInUse, now: PagesInUse): void {
    const settings = this.#settingsOf(name, members, contents);
    if (!this.#planners.has(name)) this.#planners.set(name, new AtlasPlanner());
    const { sprites, plans, refusals } = this.#planners.get(name)!.plan(members, settings);
    for (const { source, code, message } of refusals)
      if (!contents.isHeld(source)) contents.fail(source, code, message);
    if (plans.length === 0) return void this.packed.delete(name);

    const files: Planned[] = [];
    const pages = plans.map((plan, index) => this.#pageOf(name, plan, index, files, before, now));
    if (!pages.every((page) => !!page)) return void contents.unfinishedAtlases.add(name);

    const scale = agreedAmong(
      sprites,
      ({ cut }) => cut.scale,
      (names) =>
        contents.warnings.push(`The scale in ${name}.json is that of most of its sprites, not that of ${names}.`),
    );
    const atlas = { name, scale, pages, animations: animationsOf(sprites, baseName(name)) };
    for (const { file, text, pages: described } of sheetsOf(atlas, settings.atlasFormat)) {
      const bytes = Buffer.from(text);
      const wanted = wantedBytes(file, bytes);
      const sources = [...new Set(described.flatMap((index) => plans[index]!.picture.sources))].sort();
      const entry = { file, sources, bytes: bytes.length, sha256: wanted.sha256, format: 'json', atlas: name };
      files.push({ ...wanted, entry, isLate: true });
    }
    contents.planned.push(...files);
    this.packed.set(name, atlas);
  }

  /** Nothing until it and its twin are made. */
  #pageOf(
    atlas: string,
    { picture, normals, ...layout }: PagePlan,
    index: number,
    files: Planned[],
    before: PagesInUse,
    now: PagesInUse,
  ): Page | undefined {
    const fileOf = (order: PageOrder, page: string): PageFile | undefined => {
      const made = this.pages.ask(order, before.get(page)?.build);
      if (!made) return undefined;
      if ('code' in made) throw new AssetError(made.code, made.message);
      const { build, sha256, size: bytes, traits } = made;
      const { format, codec, width, height, levels = 1 } = traits;
      const file = outputNameOf(`${page}.page`, format);
      const described = { role: order.spec.role, format, codec, width, height, levels, gpuBytes: gpuBytesOf(traits) };
      const entry = { file, sources: order.sources, bytes, sha256, ...described, atlas };
      files.push({ file, sha256, entry, read: () => this.#parts.vault.read(sha256) });
      now.set(page, { atlas, build });
      return { file, sha256 };
    };
    const own = fileOf(picture, `${atlas}-${index}`);
    const twin = normals && fileOf(normals, `${atlas}-${index}_n`);
    return own && (twin || !normals) ? { ...layout, ...own, normals: twin } : undefined;
  }
}
