import type { Size } from '../model.ts';
import type { Atlas, AtlasFormat, Frame, Page } from './model.ts';

/** A JSON file that tells an engine where the frames are. */
export interface Sheet {
  file: string;
  text: string;
  /** The indexes of those that it describes. */
  pages: number[];
}

const lastPartOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
const sizeOf = ({ width, height }: Size): { w: number; h: number } => ({ w: width, h: height });

function describeFrame({ x, y, width, height, isRotated, offset, whole, duration }: Frame): object {
  return {
    frame: { x, y, w: width, h: height },
    rotated: isRotated,
    trimmed: width !== whole.width || height !== whole.height,
    spriteSourceSize: { x: offset.x, y: offset.y, w: width, h: height },
    sourceSize: sizeOf(whole),
    duration,
  };
}

// A frame a line, so that a sheet changes little under version control.
const lines = (items: string[]): string => `\n${items.join(',\n')}\n`;
const field = (name: string, value: unknown): string => `${JSON.stringify(name)}:${JSON.stringify(value)}`;
const animationsIn = ({ animations }: Atlas): string =>
  `"animations":{${lines(animations.map(({ name, frames }) => field(name, frames)))}}`;

/** TexturePacker's JSON hash, one for each page. The first links the rest, and has every animation. */
function pixiSheets(atlas: Atlas): Sheet[] {
  const files = atlas.pages.map((_, index) => `${atlas.name}${index > 0 ? `-${index}` : ''}.json`);
  return atlas.pages.map((page, index) => {
    const meta = {
      app: 'Artkiln',
      image: lastPartOf(page.file),
      normal_map: page.normals && lastPartOf(page.normals.file),
      format: 'RGBA8888',
      size: sizeOf(page),
      scale: atlas.scale,
      related_multi_packs: index === 0 && files.length > 1 ? files.slice(1).map(lastPartOf) : undefined,
    };
    const frames = `"frames":{${lines(page.frames.map((frame) => field(frame.name, describeFrame(frame))))}}`;
    const fields = [frames, ...(index === 0 ? [animationsIn(atlas)] : []), field('meta', meta)];
    return { file: files[index]!, text: `{${lines(fields)}}\n`, pages: [index] };
  });
}

function phaserTexture(page: Page, scale: number): string {
  const frames = page.frames.map((frame) => JSON.stringify({ filename: frame.name, ...describeFrame(frame) }));
  const fields = [
    field('image', lastPartOf(page.file)),
    ...(page.normals ? [field('normalMap', lastPartOf(page.normals.file))] : []),
    field('format', 'RGBA8888'),
    field('size', sizeOf(page)),
    field('scale', scale),
  ];
  return `{${fields.join(',')},"frames":[${lines(frames)}]}`;
}

function phaserSheet(atlas: Atlas): Sheet {
  const { name, pages, scale } = atlas;
  const textures = `"textures":[${lines(pages.map((page) => phaserTexture(page, scale)))}]`;
  const fields = [textures, animationsIn(atlas), field('meta', { app: 'Artkiln', scale })];
  return { file: `${name}.json`, text: `{${lines(fields)}}\n`, pages: [...pages.keys()] };
}

export function sheetsOf(atlas: Atlas, format: AtlasFormat = 'pixi'): Sheet[] {
  return format === 'phaser' ? [phaserSheet(atlas)] : pixiSheets(atlas);
}
