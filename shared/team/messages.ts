// All that passes between teammates. Whoever reads one of these treats it as a stranger's.
import * as v from 'valibot';
import type { Cut, CutFrame, Cutting } from '../atlas/model.ts';
import { codecs } from '../codecs.ts';
import { causes, type ErrorCode } from '../errors.ts';
import { MAX_FILE_BYTES, MAX_PIXELS } from '../limits.ts';
import { sha256Schema } from '../media.ts';
import type { Analysis, VariantTraits } from '../model.ts';
import { sum } from '../numbers.ts';
import type { AnalysisSpec, BuildSpec, PageSpec, VariantSpec } from '../plan/specs.ts';
import { efforts, outputFormats } from '../recipe.ts';
import { MEASURES_VERSION, type Measures } from '../report/measures.ts';
import { roles } from '../roles.ts';

/** Raise it when a job or its outcome changes shape. */
export const JOB_VERSION = 1;

/** A field that is added to a type does not compile until it is checked here. */
type Fields<Type> = Record<keyof Type, v.GenericSchema>;

const whole = (least: number, most: number): v.GenericSchema<number> =>
  v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));
const text = (most: number): v.GenericSchema<string> => v.pipe(v.string(), v.maxLength(most));
const word = v.pipe(v.string(), v.regex(/^\.?[\w-]{0,32}$/));
const flag = v.optional(v.literal(true));
const count = whole(1, MAX_PIXELS);
const offset = whole(0, MAX_PIXELS);
const fraction = v.pipe(v.number(), v.minValue(0), v.maxValue(1));
const role = v.picklist(roles);
const format = v.picklist([...outputFormats, 'exr']);
const depth = v.picklist([8, 16, 32]);
const codec = v.optional(v.picklist(codecs));
const blob = { sha256: sha256Schema, size: whole(0, MAX_FILE_BYTES) };

export const machineNameSchema = v.pipe(
  v.string(),
  v.transform((name) => name.replace(/\p{C}/gu, '').slice(0, 64) || 'unnamed'),
);

const cutting = v.strictObject({
  scale: fraction,
  trim: v.boolean(),
  flipGreen: flag,
  alphaCutoff: v.optional(fraction),
} satisfies Fields<Cutting>);

const analysisSpec = v.strictObject({
  kind: v.literal('analysis'),
  extension: word,
  role: v.nullable(role),
  hint: v.nullable(v.strictObject({ role, trust: v.picklist(['sure', 'likely', 'doubtful']), word: text(64) })),
  cutting: v.optional(cutting),
  measures: v.optional(v.literal(MEASURES_VERSION)),
} satisfies Fields<AnalysisSpec>);

const encoding = {
  width: count,
  height: count,
  role,
  format,
  depth,
  quality: v.union([v.literal('lossless'), whole(1, 100)]),
  effort: v.picklist(efforts),
  flipGreen: flag,
  codec,
  mipmaps: v.optional(v.boolean()),
  wrap: v.optional(v.boolean()),
  alphaCutoff: v.optional(fraction),
};

const variantSpec = v.strictObject({
  kind: v.picklist(['variant', 'thumbnail']),
  ...encoding,
} satisfies Fields<VariantSpec>);

const cell = v.strictTuple([offset, offset, offset, offset, offset, offset, offset, v.boolean()]);
const pageSpec = v.strictObject({
  kind: v.literal('page'),
  ...encoding,
  hasAlpha: v.boolean(),
  extrude: offset,
  readings: v.array(v.strictObject({ extension: word, role, cutting, cells: v.array(cell) })),
} satisfies Fields<PageSpec>);

/** One build. It holds neither a path nor a file's name. `pixels` is given for a page's inputs, to set memory aside. */
export const jobSchema = v.pipe(
  v.strictObject({
    key: sha256Schema,
    spec: v.union([analysisSpec, variantSpec, pageSpec]),
    inputs: v.array(v.strictObject({ ...blob, extension: word, pixels: v.optional(count) })),
  }),
  v.check(({ spec }) => spec.kind === 'analysis' || spec.width * spec.height <= MAX_PIXELS),
  v.check(({ spec, inputs }) => inputs.length === (spec.kind === 'page' ? spec.readings.length : 1)),
  v.check(({ inputs }) => sum(inputs.map(({ size }) => size)) <= MAX_FILE_BYTES),
);
export type TeamJob = v.InferOutput<typeof jobSchema>;

export const failureSchema = v.object({ code: v.picklist(Object.keys(causes) as ErrorCode[]), message: text(2000) });

const cutFrame = v.object({
  x: offset,
  y: offset,
  width: offset,
  height: offset,
  digest: text(100),
  duration: v.optional(v.number()),
} satisfies Fields<CutFrame>);
const cut = v.object({
  width: count,
  height: count,
  scale: fraction,
  frames: v.pipe(v.array(cutFrame), v.nonEmpty()),
} satisfies Fields<Cut>);

const measures = v.object({
  pixels: text(200),
  losses: v.pipe(v.array(v.number()), v.maxLength(32)),
  isFlat: flag,
  upscaledBy: v.optional(v.pipe(v.number(), v.minValue(1))),
} satisfies Fields<Measures>);

const analysis = v.object({
  role,
  reason: text(2000),
  facts: v.object({
    format: word,
    width: count,
    height: count,
    frames: count,
    depth: v.picklist([8, 16]),
    hasAlpha: v.boolean(),
    hdr: v.boolean(),
    layers: v.optional(v.object({ kind: v.picklist(['cube', 'array']), count })),
    omitted: v.optional(text(2000)),
    isLookupTable: flag,
  } satisfies Fields<Analysis['facts']>),
  cut: v.optional(cut),
  measures: v.optional(measures),
} satisfies Fields<Analysis>);

const traits = v.object({
  width: count,
  height: count,
  format,
  depth,
  lossless: v.boolean(),
  toneMapped: v.boolean(),
  range: v.optional(v.object({ low: v.number(), high: v.number() })),
  codec,
  levels: v.optional(whole(1, 32)),
  layers: v.optional(count),
  blockBytes: v.optional(whole(1, 64)),
  isFloat: flag,
  clippedAt: v.optional(v.number()),
} satisfies Fields<VariantTraits>);

/** A finished build, as the cache holds it under its key. */
export interface CacheEntry {
  result?: unknown;
  artifacts: { sha256: string; size: number; description: VariantTraits }[];
}

const picture = v.object({
  result: v.optional(v.object({ scheme: text(2000), tiles: v.pipe(v.string(), v.base64()) })),
  artifacts: v.strictTuple([v.object({ ...blob, description: traits })]),
});

export const entrySchemas: Record<BuildSpec['kind'], v.GenericSchema<unknown, CacheEntry>> = {
  analysis: v.object({ result: analysis, artifacts: v.strictTuple([]) }),
  variant: picture,
  thumbnail: picture,
  page: picture,
};
