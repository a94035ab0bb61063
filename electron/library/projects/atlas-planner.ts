import type { Sprite, SpriteEntry } from '../../../shared/atlas/model.ts';
import { pairNormalMaps } from '../../../shared/atlas/normal-maps.ts';
import { pack, type PackedPage } from '../../../shared/atlas/pack.ts';
import { distinctPictures, planPages, type PagePlan } from '../../../shared/atlas/pages.ts';
import { geometryOf, sizeProblem, type Geometry } from '../../../shared/atlas/sprites.ts';
import type { Size } from '../../../shared/model.ts';
import type { BuildProblem } from '../../../shared/project/model.ts';
import type { Settings } from '../../../shared/project/schema.ts';
import type { AtlasMember } from './target-contents.ts';

export interface AtlasPlan {
  /** Those that are frames. */
  sprites: Sprite[];
  plans: PagePlan[];
  refusals: BuildProblem[];
}

/** Plans one atlas, again and again. A save changes one sprite of thousands, so it redoes only what that touches. */
export class AtlasPlanner {
  #known = new Map<string, { entry: string; sprite: Sprite }>();
  #layout: { key: string; pages: PackedPage[] } | undefined;
  #last: { sprites: Sprite[]; settings: string; plan: AtlasPlan } | undefined;

  /** `members` are in the order of their names. */
  plan(members: AtlasMember[], settings: Settings): AtlasPlan {
    const sprites = this.#spritesOf(members);
    const last = this.#last;
    const isSame = last?.sprites.length === sprites.length && sprites.every((each, at) => each === last.sprites[at]);
    if (!isSame || last.settings !== JSON.stringify(settings))
      this.#last = { sprites, settings: JSON.stringify(settings), plan: this.#planAfresh(sprites, settings) };
    return this.#last!.plan;
  }

  #spritesOf(members: AtlasMember[]): Sprite[] {
    const before = this.#known;
    this.#known = new Map();
    for (const { name, asset, entry } of members) {
      const known = before.get(name);
      if (known?.entry === entry && known.sprite.asset === asset) this.#known.set(name, known);
      else if (entry)
        this.#known.set(name, { entry, sprite: Object.assign(JSON.parse(entry) as SpriteEntry, { name, asset }) });
    }
    return Array.from(this.#known.values(), ({ sprite }) => sprite);
  }

  #layoutOf(sizes: Size[], geometry: Geometry): PackedPage[] {
    const key = JSON.stringify(geometry) + sizes.map(({ width, height }) => `${width}x${height}`).join();
    if (this.#layout?.key !== key) this.#layout = { key, pages: pack(sizes, geometry) };
    return this.#layout.pages;
  }

  #planAfresh(all: Sprite[], settings: Settings): AtlasPlan {
    const geometry = geometryOf(settings);
    const refusals: BuildProblem[] = [];
    const fitting = all.filter(({ name, cut }) => {
      const message = sizeProblem(cut, geometry);
      if (message) refusals.push({ source: name, code: 'too-large', message });
      return !message;
    });
    const pairing = pairNormalMaps(fitting);
    for (const [{ name }, message] of pairing.refused)
      refusals.push({ source: name, code: 'unsuitable-settings', message });
    const pictures = distinctPictures(pairing);
    const sizes = pictures.map(([use]) => use!.box);
    return {
      sprites: pairing.sprites,
      plans: planPages(this.#layoutOf(sizes, geometry), pictures, settings),
      refusals,
    };
  }
}
