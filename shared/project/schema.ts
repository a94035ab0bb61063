import * as v from 'valibot';
import { atlasFormats, UNFIT_IN_ATLAS_NAME } from '../atlas/model.ts';
import { codecs } from '../codecs.ts';
import { MAX_SIDE } from '../limits.ts';
import { efforts, outputFormats } from '../recipe.ts';
import { findingKinds } from '../report/model.ts';
import { roles } from '../roles.ts';

export const targetFormats = [...outputFormats, 'copy'] as const;

// Each message completes "Expected …". The JSON Schema that editors use is made from this too.
const described = <Schema extends v.GenericSchema>(schema: Schema, text: string): Schema =>
  v.pipe(schema, v.description(text)) as unknown as Schema;

const oneOf = <const Options extends readonly string[]>(options: Options): v.GenericSchema<Options[number]> =>
  v.picklist(options, `one of ${options.map((option) => `"${option}"`).join(', ')}`);

function wholeNumber(least: number, most: number, wanted: string): v.GenericSchema<number> {
  return v.pipe(v.number(wanted), v.integer(wanted), v.minValue(least, wanted), v.maxValue(most, wanted));
}

const text = (wanted: string): v.GenericSchema<string> =>
  v.pipe(v.string(wanted), v.minLength(1, wanted), v.maxLength(1024, `${wanted}, of at most 1,024 characters`));

const oneOrMore = (wanted: string): v.GenericSchema<string | string[]> =>
  v.union([text(wanted), v.array(text(wanted))], `${wanted}, or a list of them`);

const yesOrNo = v.boolean('true or false');
const globs = oneOrMore('a pattern such as "ui/**"');
const [SCALE, CUTOFF, BYTES] = ['a number above 0, up to 1', 'a number from 0 to 1', 'a size such as "128 MiB"'];
const QUALITY = 'a whole number from 1 to 100, or "lossless"';

export const BYTE_SIZE = /^(\d+(?:\.\d+)?) ?([kKmMgGtT]?)[iI]?[bB]?$/;
const byteSize = v.union([wholeNumber(1, 2 ** 53, BYTES), v.pipe(v.string(), v.regex(BYTE_SIZE, BYTES))], BYTES);

/** MB is read as MiB, as graphics tools read it. */
export function bytesOf(size: number | string): number {
  const [, amount, unit] = BYTE_SIZE.exec(String(size))!;
  return Math.round(Number(amount) * 1024 ** (unit ? 'KMGT'.indexOf(unit.toUpperCase()) + 1 : 0));
}

const ATLAS = 'a path inside the target\'s folder such as "sprites/hero", without any of :*?"<>|#%, or false';
const ATLAS_PART = `[^/${UNFIT_IN_ATLAS_NAME}]*[^/. ${UNFIT_IN_ATLAS_NAME}]`;
const atlasName = v.pipe(
  v.string(),
  v.maxLength(200, ATLAS),
  v.regex(new RegExp(`^(${ATLAS_PART}/)*${ATLAS_PART}$`), ATLAS),
);
const border = wholeNumber(0, 64, 'a whole number of pixels, from 0 to 64');

export const settingsSchema = v.partial(
  v.strictObject({
    format: described(oneOf(targetFormats), 'A file that this cannot hold gets a format that can. Default: png.'),
    codec: described(oneOf(codecs), 'For dds and ktx2. Default: what suits the role.'),
    quality: described(
      v.union([wholeNumber(1, 100, QUALITY), v.literal('lossless')], QUALITY),
      'Default: 80 for colour, and lossless for the rest.',
    ),
    effort: described(oneOf(efforts), 'Thorough is several times slower, for smaller or better files.'),
    maxSize: described(
      wholeNumber(1, MAX_SIDE, `a whole number of pixels, from 1 to ${MAX_SIDE}`),
      'The longest side.',
    ),
    scale: described(v.pipe(v.number(SCALE), v.gtValue(0, SCALE), v.maxValue(1, SCALE)), 'Applied before maxSize.'),
    role: described(oneOf(roles), 'Default: what a glTF file uses the image as, or else what is detected.'),
    mipmaps: described(yesOrNo, 'For dds and ktx2. Default: on, except for pixel art, lookup tables and atlases.'),
    wrap: described(yesOrNo, 'Filter across the edges when shrinking. Default: where the image tiles.'),
    alphaCutoff: described(
      v.pipe(v.number(CUTOFF), v.minValue(0, CUTOFF), v.maxValue(1, CUTOFF)),
      'Keep the share of texels that pass this alpha test, at every size.',
    ),
    flipGreen: described(yesOrNo, 'Swap OpenGL and DirectX normal maps.'),
    autoSize: described(yesOrNo, 'Shrink a flat or upscaled picture to the size that shows the same.'),
    share: described(yesOrNo, 'While another file has the very same bytes, write only that, and point models at it.'),
    atlas: described(
      v.union([atlasName, v.literal(false)], ATLAS),
      'Pack into this atlas: a path in "out", without extension.',
    ),
    atlasFormat: described(oneOf(atlasFormats), "TexturePacker's JSON hash, or Phaser's multi-atlas. Default: pixi."),
    pageSize: described(
      wholeNumber(16, 16384, 'a whole number of pixels, from 16 to 16384'),
      "The longest side of an atlas's pages. Default: 2048.",
    ),
    padding: described(border, 'Pixels between the sprites of an atlas, extruded ones included. Default: 2.'),
    extrude: described(border, "How far a sprite's edge pixels are repeated around it. Default: 1."),
    trim: described(yesOrNo, "Leave a sprite's clear margins out of its atlas. Default: true."),
    rotate: described(yesOrNo, 'Let sprites be turned to pack tighter. Not for Phaser. Default: false.'),
    powerOfTwo: described(yesOrNo, "Make the sides of an atlas's pages powers of two. Default: false."),
  }),
);

const targetSchema = v.strictObject(
  {
    out: described(text('a folder such as "build/pc"'), 'Where the files go, relative to this file.'),
    budget: v.optional(described(byteSize, 'GPU memory that the target may take.')),
    ...settingsSchema.entries,
  },
  'a target such as { "out": "build/pc" }',
);

const ruleSchema = v.strictObject(
  {
    match: described(globs, 'Relative to the source folder. Letter case is ignored, and "!" in front leaves out.'),
    target: v.optional(described(oneOrMore("a target's name"), 'Default: every target.')),
    ...settingsSchema.entries,
  },
  'a rule such as { "match": "ui/**", "format": "png" }',
);

export const projectSchema = v.strictObject(
  {
    $schema: v.optional(v.string('a path or an address')),
    source: described(text('a folder such as "art"'), 'The folder of source art, relative to this file.'),
    ignore: v.optional(described(globs, 'Sources to leave out.')),
    targets: v.record(text('a name'), targetSchema, 'targets by name, such as { "pc": { "out": "build/pc" } }'),
    rules: v.optional(described(v.array(ruleSchema, 'a list of rules'), 'A later rule wins over an earlier one.')),
    protect: v.optional(described(globs, 'Sources that Fit to Budget leaves alone.')),
    dismiss: v.optional(
      described(
        v.strictObject(
          v.entriesFromList(findingKinds, v.optional(globs)),
          'sources by finding, such as { "flat": "ui/**" }',
        ),
        'Sources that the report is not to name, for each kind of finding.',
      ),
    ),
    cacheSize: v.optional(described(byteSize, "Past this, the project's library drops what was used longest ago.")),
  },
  'settings between { and }',
);

export type Settings = v.InferOutput<typeof settingsSchema>;
export type SettingName = keyof Settings;
export type Target = v.InferOutput<typeof targetSchema>;
export type Rule = v.InferOutput<typeof ruleSchema>;
export type ProjectConfig = v.InferOutput<typeof projectSchema>;

export const settingNames = Object.keys(settingsSchema.entries) as SettingName[];
export const keysOf = {
  project: Object.keys(projectSchema.entries),
  target: Object.keys(targetSchema.entries),
  rule: Object.keys(ruleSchema.entries),
};
export const listOf = (value: string | string[] | undefined): string[] => [value ?? []].flat();

/** Whether a rule is for just these patterns, and for just this target or, with null, for all. */
export function isRuleFor(rule: Rule, match: string[], target: string | null): boolean {
  const isSame = (a: string[], b: string[]): boolean => a.toSorted().join('\n') === b.toSorted().join('\n');
  return isSame(listOf(rule.match), match) && isSame(listOf(rule.target), listOf(target ?? undefined));
}
