import type { Role } from '../roles.ts';

export interface NameHint {
  role: Role;
  /** How much the pixels must agree: `sure` not at all, `likely` unless they plainly differ, `doubtful` in full. */
  trust: 'sure' | 'likely' | 'doubtful';
  word: string;
}

interface Vocabulary extends Omit<NameHint, 'word'> {
  /** These mean the same wherever they stand. */
  anywhere?: string;
  /** These are ordinary words or initials, except as the last word. */
  last?: string;
}

const vocabulary: Vocabulary[] = [
  {
    role: 'color',
    trust: 'likely',
    anywhere:
      'albedo diffuse diff basecolor basecolour basemap color colour col emissive emission icon thumbnail preview screenshot',
    last: 'd c bc alb cc e cover sprite portrait',
  },
  { role: 'normal', trust: 'sure', anywhere: 'normalmap normalgl normaldx nrm nrml nmap norgl nordx ddn ddna' },
  { role: 'normal', trust: 'doubtful', anywhere: 'normal normals norm nor nml', last: 'n nm local' },
  {
    role: 'data',
    trust: 'sure',
    anywhere: `orm rma mra mrao rmao ao roughness metalness occlusion displacement glossiness smoothness curvature cavity
      heightmap heightfield splatmap flowmap maskmap specularmap metallicmap depthmap sdf msdf lut`,
    last: 'metallic specular spec disp opacity thickness',
  },
  {
    role: 'data',
    trust: 'likely',
    anywhere: 'bumpmap noise perlin simplex worley voronoi fbm bayer',
    last: 'mask masks height rough gloss bump depth displ hm splat alpha occ rgh mtl packed dither',
  },
  { role: 'data', trust: 'doubtful', anywhere: 'height mask specular', last: 'arm metal met flow mr rm r m h s' },
  { role: 'pixel', trust: 'doubtful', anywhere: 'pixel pixelart palette' },
];

function hintsOf(position: 'anywhere' | 'last'): [string, NameHint][] {
  return vocabulary.flatMap(({ role, trust, [position]: words }) =>
    (words?.split(/\s+/) ?? []).map((word): [string, NameHint] => [word, { role, trust, word }]),
  );
}

const hintsAnywhere = new Map(hintsOf('anywhere'));
const hintsAtEnd = new Map([...hintsAnywhere, ...hintsOf('last')]);
/** Sizes, versions and the like, which may follow the word that counts. */
const FILLER =
  /^(\d+|k|x|v|px|bit|lod|udim|gl|dx|opengl|directx|ogl|map|maps|tex|texture|final|copy|new|old|hd|png|jpg|tga)$/;

/** Often run together with its kind: `bluenoise`, `noisetex`. */
const NOISE = /^noise|noises?$/;

/** Beside one of these, "normal" is the state that is neither hovered nor pressed. */
const CONTROL = /^(button|btn|tab|checkbox|toggle|slider|cursor|ui|gui|hud|menu)$/;

function wordsOf(text: string): string[] {
  return text.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+|\d+/gu)?.map((word) => word.toLowerCase()) ?? [];
}

/** The last word with a meaning decides: `metal_door_albedo` is an albedo. */
function hintIn(words: string[]): NameHint | undefined {
  let atEnd = true;
  for (let nth = words.length - 1; nth >= 0; nth--) {
    const word = words[nth]!;
    const hints = atEnd && (nth > 0 || word.length > 1) ? hintsAtEnd : hintsAnywhere;
    const next = words[nth + 1];
    const hint = (next && hintsAnywhere.get(word + next)) || hints.get(NOISE.test(word) ? 'noise' : word);
    if (hint) return hint;
    atEnd &&= FILLER.test(word);
  }
  return undefined;
}

/** From the file's name, or else from a folder that is named for one kind of map and nothing more. */
export function nameHint(path: string): NameHint | undefined {
  const [file = '', folder = ''] = path.split(/[/\\]/).reverse();
  const words = wordsOf(file.replace(/\.[^.]*$/, ''));
  const hint = hintIn(words);
  if (hint?.word === 'normal' && words.some((word) => CONTROL.test(word))) return undefined;
  if (hint) return hint;
  const ofFolder = hintsAtEnd.get(
    wordsOf(folder)
      .join('')
      .replace(/(?<=map)s$/, ''),
  );
  return ofFolder && ofFolder.role !== 'color' && ofFolder.word.length > 1
    ? { ...ofFolder, trust: 'doubtful' }
    : undefined;
}
