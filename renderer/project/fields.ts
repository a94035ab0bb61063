import { atlasFormats } from '../../shared/atlas/model.ts';
import { codecs, codecsIn, isGpuFormat } from '../../shared/codecs.ts';
import { targetFormats, type SettingName, type Settings } from '../../shared/project/schema.ts';
import { efforts } from '../../shared/recipe.ts';
import { roles } from '../../shared/roles.ts';
import { draftOf, type Draft } from './draft.ts';

/** The settings that some of a form's files would end up with. */
type Outcome = Draft & { format: string };

export interface FieldKind {
  /** Without them, it is typed. */
  choices?: readonly (string | boolean)[];
  example?: string;
  hint: string;
  /** By default, to every format but a copy. */
  appliesTo?(outcome: Outcome): boolean;
}

const choices = [true, false];
const isTexture = ({ format }: Outcome): boolean => isGpuFormat(format);
const isPacked = ({ atlas, format }: Outcome): boolean => format !== 'copy' && !!atlas && atlas !== 'false';
const isLossy = ({ format, codec }: Outcome): boolean =>
  ['webp', 'jpeg', 'avif'].includes(format) || (format === 'ktx2' && codec === 'etc1s');

/** In the order shown. */
export const fieldKinds: Record<SettingName, FieldKind> = {
  format: {
    choices: targetFormats,
    hint: 'A picture that this cannot hold gets a format that can.',
    appliesTo: () => true,
  },
  maxSize: { example: 'pixels', hint: 'Larger pictures are shrunk to this. None is enlarged.' },
  codec: { choices: codecs, hint: 'By default, the one that suits each role.', appliesTo: isTexture },
  mipmaps: { choices, hint: 'By default on, except for pixel art, lookup tables and atlases.', appliesTo: isTexture },
  quality: {
    example: '1–100, or lossless',
    hint: 'By default 80 for colour, and lossless for the rest.',
    appliesTo: isLossy,
  },
  role: { choices: roles, hint: 'By default, what a model uses the picture as, or else what is detected.' },
  atlas: {
    example: 'a name, or false',
    hint: 'Sprites with the same name here are packed together. “false” takes them out.',
  },
  scale: { example: 'up to 1, or 50%', hint: 'Applied before the longest side.' },
  effort: { choices: efforts, hint: 'Thorough is several times slower, for smaller or better files.' },
  wrap: { choices, hint: 'Blend across the edges when shrinking. By default, where the picture tiles.' },
  alphaCutoff: { example: '0 to 1', hint: 'Keeps leaves and fences as dense at every size, under this alpha test.' },
  flipGreen: { choices, hint: 'Swaps OpenGL and DirectX normal maps.' },
  autoSize: { choices, hint: 'Shrinks a flat or upscaled picture to the size that shows the same.' },
  share: { choices, hint: 'Writes identical files once, and points models at that one.' },
  atlasFormat: { choices: atlasFormats, hint: 'The engine that reads the sheet.', appliesTo: isPacked },
  pageSize: { example: '2048 pixels', hint: 'The longest side of a page.', appliesTo: isPacked },
  padding: { example: '2 pixels', hint: 'The gap between sprites.', appliesTo: isPacked },
  extrude: { example: '1 pixel', hint: 'How far the edge of a sprite is repeated around it.', appliesTo: isPacked },
  trim: { choices, hint: 'Leaves out clear margins. On by default.', appliesTo: isPacked },
  rotate: { choices, hint: 'Lets sprites be turned to pack tighter. Not for Phaser.', appliesTo: isPacked },
  powerOfTwo: { choices, hint: 'Makes the sides of each page powers of two.', appliesTo: isPacked },
};

/** What the draft comes to, over each of the settings that its files have without it. */
export function outcomesOf(draft: Draft, inherited: Settings[]): Outcome[] {
  const set = Object.fromEntries(Object.entries(draft).filter(([, text]) => text.trim()));
  return inherited.map((settings) => ({ format: 'png', ...draftOf(settings), ...set }));
}

/** One that is set stays, so that it can be taken away. */
export function shownFields(draft: Draft, outcomes: Outcome[]): SettingName[] {
  return (Object.keys(fieldKinds) as SettingName[]).filter(
    (name) => name in draft || outcomes.some(fieldKinds[name].appliesTo ?? (({ format }) => format !== 'copy')),
  );
}

/** Only a codec that every texture's format can hold is offered. */
export function choicesFor(name: SettingName, draft: Draft, outcomes: Outcome[]): FieldKind['choices'] {
  if (name !== 'codec' || !outcomes.some(({ format }) => format === 'dds')) return fieldKinds[name].choices;
  return codecs.filter((codec) => codec === draft.codec || codecsIn.dds.includes(codec));
}
