import type { ImageFacts, Size } from '../model.ts';
import { sum } from '../numbers.ts';
import { planOutput } from '../plan/outputs.ts';
import type { PageSpec } from '../plan/specs.ts';
import type { Settings } from '../project/schema.ts';
import { frameNameOf } from './animations.ts';
import { commonest } from './commonest.ts';
import type { CutFrame, Frame, Sprite } from './model.ts';
import type { Pairing } from './normal-maps.ts';
import type { PackedPage } from './pack.ts';
import { geometryOf } from './sprites.ts';

/** One frame of a sprite. */
interface Use {
  sprite: Sprite;
  index: number;
  box: CutFrame;
  normals?: Sprite;
}

/** What a page's build needs. */
export interface PageOrder {
  spec: PageSpec;
  /** One for each of the spec's readings. */
  inputs: Sprite[];
  /** The names of all that it shows. */
  sources: string[];
}

export interface PagePlan extends Size {
  picture: PageOrder;
  /** Every page has a twin, or none has. */
  normals?: PageOrder;
  frames: Frame[];
  fullness: number;
}

const normalFrameOf = ({ normals, index }: Use): number => Math.min(index, normals!.cut.frames.length - 1);

/** Frames that can share a place, in the order of their names, so that a repaint leaves that order as it is. */
export function distinctPictures({ sprites, normals }: Pairing): Use[][] {
  const uses = sprites.flatMap((sprite) =>
    sprite.cut.frames.map((box, index) => ({ sprite, index, box, normals: normals.get(sprite) })),
  );
  const contentOf = (use: Use): string =>
    use.normals
      ? [use.box.digest, use.normals.cut.frames[normalFrameOf(use)]!.digest, use.box.x, use.box.y].join()
      : use.box.digest;
  return [...Map.groupBy(uses, contentOf).values()];
}

function orderFor(page: PackedPage, pictures: Use[][], settings: Settings, isTwin: boolean): PageOrder {
  const sourceOf = (use: Use): Sprite | undefined => (isTwin ? use.normals : use.sprite);
  const inputs: Sprite[] = [];
  const readings = new Map<Sprite, PageSpec['readings'][number]>();
  const shown = page.places.filter(({ index }) => sourceOf(pictures[index]![0]!));
  for (const { index, x, y, isRotated } of shown) {
    const use = pictures[index]![0]!;
    const [source, { box }] = [sourceOf(use)!, use];
    if (!readings.has(source)) {
      const { extension, role, cutting } = source;
      readings.set(source, { extension, role, cutting, cells: [] });
      inputs.push(source);
    }
    const frame = isTwin ? normalFrameOf(use) : use.index;
    readings.get(source)!.cells.push([frame, box.x, box.y, box.width, box.height, x, y, isRotated]);
  }

  const firsts = shown.map(({ index }) => pictures[index]![0]!);
  const areaOf = ({ box }: Use): number => box.width * box.height;
  const role = isTwin ? 'normal' : commonest(firsts, ({ sprite }) => sprite.role, areaOf);
  const { format, codec, effort, mipmaps = false, quality = format === 'jpeg' ? undefined : 'lossless' } = settings;
  // The gaps are clear, unless that alone would cost the page its format.
  const hasAlpha = inputs.some((input) => input.hasAlpha) || !(isTwin || format === 'jpeg' || codec === 'bc1');
  const { width, height } = page;
  const facts: ImageFacts = { format: 'png', width, height, frames: 1, depth: 8, hasAlpha, hdr: false };
  const asked = { format, codec, effort, mipmaps, quality, wrap: false };
  const encoding = planOutput({ facts, role, reason: '' }, { target: 'atlas', settings: asked });
  const names = shown.flatMap(({ index }) => pictures[index]!.map((use) => sourceOf(use)!.name));
  return {
    spec: {
      ...encoding,
      kind: 'page',
      hasAlpha,
      extrude: geometryOf(settings).extrude,
      readings: [...readings.values()],
    },
    inputs,
    sources: [...new Set(names)].sort(),
  };
}

/** `packed` is the layout of `pictures`. */
export function planPages(packed: PackedPage[], pictures: Use[][], settings: Settings): PagePlan[] {
  const hasNormals = pictures.some(([use]) => use!.normals);
  return packed.map((page) => {
    const frames = page.places.flatMap(({ index: picture, x, y, isRotated }) =>
      pictures[picture]!.map(({ sprite: { name, asset, cut }, index, box }) => ({
        name: frameNameOf(name, index),
        asset,
        x,
        y,
        width: box.width,
        height: box.height,
        isRotated,
        offset: { x: box.x, y: box.y },
        whole: { width: cut.width, height: cut.height },
        duration: box.duration,
      })),
    );
    const boxes = page.places.map(({ index }) => pictures[index]![0]!.box);
    const picture = orderFor(page, pictures, settings, false);
    const normals = hasNormals ? orderFor(page, pictures, settings, true) : undefined;
    // A twin with no map on it is there for the sake of its page's sprites.
    if (normals?.sources.length === 0) normals.sources = picture.sources;
    return {
      width: page.width,
      height: page.height,
      picture,
      normals,
      frames: frames.sort((a, b) => (a.name < b.name ? -1 : 1)),
      fullness: sum(boxes.map(({ width, height }) => width * height)) / (page.width * page.height),
    };
  });
}
