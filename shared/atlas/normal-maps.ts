import { formatSize } from '../words.ts';
import { stemOf } from './animations.ts';
import type { Sprite } from './model.ts';

const SUFFIX = /[-_. ](n|nm|nor|nml|nrml?|norm|nmap|normals?|normal[-_ ]?map)$/;

export interface Pairing {
  /** Those that become frames. */
  sprites: Sprite[];
  normals: Map<Sprite, Sprite>;
  /** Why each of these normal maps is left out. */
  refused: Map<Sprite, string>;
}

function mismatchOf({ cut }: Sprite, sprite: Sprite): string | undefined {
  if (cut.width !== sprite.cut.width || cut.height !== sprite.cut.height) {
    const advice =
      sprite.cut.scale === cut.scale ? '' : ` That sprite got a scale of ${sprite.cut.scale}: give it the same.`;
    return `As the normal map of ${sprite.name}, it must come to ${formatSize(sprite.cut)}, not ${formatSize(cut)}.${advice}`;
  }
  if (cut.frames.length > 1 && cut.frames.length !== sprite.cut.frames.length)
    return `As the normal map of ${sprite.name}, it must have one frame, or as many as that has.`;
  return undefined;
}

/** Gives `hero_n.png` to `hero.png`, if it is a normal map. One that is named after no sprite is a sprite itself. */
export function pairNormalMaps(all: Sprite[]): Pairing {
  const pairing: Pairing = { sprites: [], normals: new Map(), refused: new Map() };
  const keyOf = ({ name }: Sprite): string => stemOf(name).toLowerCase();
  const { maps, pictures = [] } = Object.groupBy(all, ({ role }) => (role === 'normal' ? 'maps' : 'pictures'));
  const byStem = Map.groupBy(maps ? pictures : [], keyOf);
  for (const image of all) {
    const isNamed = image.role === 'normal' && SUFFIX.test(keyOf(image));
    const namesakes = isNamed ? byStem.get(keyOf(image).replace(SUFFIX, '')) : undefined;
    if (!namesakes) {
      pairing.sprites.push(image);
      continue;
    }
    const owner = namesakes.find((sprite) => !mismatchOf(image, sprite)) ?? namesakes[0]!;
    const rival = pairing.normals.get(owner);
    const problem = rival ? `${owner.name} already has the normal map ${rival.name}.` : mismatchOf(image, owner);
    if (problem) pairing.refused.set(image, problem);
    else pairing.normals.set(owner, image);
  }
  return pairing;
}
