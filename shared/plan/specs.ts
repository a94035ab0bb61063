import type { Cutting } from '../atlas/model.ts';
import type { Codec } from '../codecs.ts';
import type { Size } from '../model.ts';
import type { Recipe, VariantFormat } from '../recipe.ts';
import { MEASURES_VERSION } from '../report/measures.ts';
import type { Role } from '../roles.ts';
import { nameHint, type NameHint } from './name-hint.ts';

/** Reads an original. It holds what the file's name says, not the name, so that most renames change nothing. */
export interface AnalysisSpec {
  kind: 'analysis';
  extension: string;
  /** Set by the user. */
  role: Role | null;
  hint: NameHint | null;
  /** The version of the measures to take too. Only a project wants any. */
  measures?: number;
  /** For an atlas, its frames are measured too. */
  cutting?: Cutting;
}

export interface Shrinking {
  /** Whether to filter across the edges. By default, along each axis where the image tiles. */
  wrap?: boolean;
  /** Keeps the share of texels that pass an alpha test at this value. */
  alphaCutoff?: number;
}

export interface VariantSpec extends Size, Shrinking {
  kind: 'variant' | 'thumbnail';
  role: Role;
  format: VariantFormat;
  /** 32 is floats, as precise as those of the source. */
  depth: 8 | 16 | 32;
  quality: Recipe['quality'];
  effort: Recipe['effort'];
  flipGreen?: true;
  /** Both are set for a GPU format, and for no other. With a depth of 32, `uastc` is its HDR form. */
  codec?: Codec;
  mipmaps?: boolean;
}

/** Part of a frame of an image, and its place on a page. It is a list, since a page has thousands. */
export type PageCell = [
  frame: number,
  left: number,
  top: number,
  width: number,
  height: number,
  x: number,
  y: number,
  isRotated: boolean,
];

/** A page of an atlas. It names no file, so that renaming sprites encodes nothing. */
export interface PageSpec extends Omit<VariantSpec, 'kind'> {
  kind: 'page';
  hasAlpha: boolean;
  extrude: number;
  /** One for each input. */
  readings: { extension: string; role: Role; cutting: Cutting; cells: PageCell[] }[];
}

/** With its inputs, all that shapes a build's result. */
export type BuildSpec = AnalysisSpec | VariantSpec | PageSpec;

/** The exact version in package.json: another may give other bytes. */
export const SHARP_VERSION = '0.35.6';

/** Of the package that carries Basis Universal, then of our own use of it. It is in the keys of GPU textures only. */
export const TEXTURE_ENCODER_VERSION = '0.6.0/3';

/** Raise one whenever the same spec and inputs would give a different result. What is stale is then rebuilt. */
const encoderVersions: Record<BuildSpec['kind'], number> = { analysis: 2, variant: 2, thumbnail: 2, page: 1 };

/** A library that was planned under any other is planned again. */
export const PLAN_VERSION = [
  SHARP_VERSION,
  TEXTURE_ENCODER_VERSION,
  MEASURES_VERSION,
  ...Object.values(encoderVersions),
].join('/');

export function analysisSpec(name: string, extension: string, role: Role | null): AnalysisSpec {
  return { kind: 'analysis', extension, role, hint: role ? null : (nameHint(name) ?? null) };
}

/** The same text for equal specs, whatever the order of their fields. */
export function canonical(spec: BuildSpec): string {
  if (spec.kind !== 'page') return withSortedFields(spec);
  // These are made in one place, in one order, and sorting thousands would hold up every save.
  const { readings, ...rest } = spec;
  return `${withSortedFields(rest).slice(0, -1)},"readings":${JSON.stringify(readings)}}`;
}

function sorted(value: unknown): unknown {
  if (!value || typeof value !== 'object') return value;
  if (Array.isArray(value)) return value.map(sorted);
  const copy: Record<string, unknown> = {};
  for (const key of Object.keys(value).sort()) copy[key] = sorted(value[key as keyof object]);
  return copy;
}

const withSortedFields = (spec: object): string => JSON.stringify(sorted(spec));

/** A build's key is the SHA-256 of this. */
export function keyText(spec: BuildSpec, inputs: string[]): string {
  const texture = 'codec' in spec && spec.codec ? [TEXTURE_ENCODER_VERSION] : [];
  return [spec.kind, encoderVersions[spec.kind], SHARP_VERSION, ...texture, canonical(spec), ...inputs].join('\n');
}

/** These take no longer than WebP does. */
const QUICK_CODECS: Codec[] = ['none', 'bc1', 'bc3', 'bc4', 'bc5', 'bc7'];
const MOST_QUICK_TEXELS = 4096 * 4096;

/** Too slow to start on a guess, or to make a cheaper build wait for. */
export function isSlow(spec: BuildSpec): boolean {
  if (spec.kind === 'analysis') return false;
  const { format, effort, codec, width, height } = spec;
  if (codec && (!QUICK_CODECS.includes(codec) || width * height > MOST_QUICK_TEXELS)) return true;
  return format === 'avif' || effort === 'thorough';
}
