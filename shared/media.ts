import * as v from 'valibot';
import { channels } from './model.ts';
import { roles } from './roles.ts';

export const SCHEME = 'artkiln';
export const sha256Schema = v.pipe(v.string(), v.regex(/^[0-9a-f]{64}$/));

const channel = v.optional(v.picklist(channels));
/** Of a GPU texture. It is text once it has been through an address. */
const level = v.optional(
  v.pipe(v.union([v.number(), v.string()]), v.transform(Number), v.integer(), v.minValue(0), v.maxValue(16)),
);
const role = v.picklist(roles);
export const comparisonSchema = v.object({ original: sha256Schema, variant: sha256Schema, role, level });

/** What an asset of a project would give under other settings, which are in JSON. */
const trialSchema = v.object({
  kind: v.literal('trial'),
  asset: v.string(),
  original: sha256Schema,
  settings: v.string(),
});
export type TrialRequest = v.InferOutput<typeof trialSchema>;

/** Pictures are asked for by their bytes' hash, never by path, so one address always shows the same pixels. */
const pictureSchema = v.variant('kind', [
  v.object({ kind: v.literal('original'), sha256: sha256Schema, role, channel }),
  v.object({ kind: v.literal('cover-art'), sha256: sha256Schema }),
  // The role matters to floats alone, which are shown as light or as numbers.
  v.object({ kind: v.literal('variant'), sha256: sha256Schema, channel, role: v.optional(role), level }),
  v.object({ kind: v.literal('difference'), ...comparisonSchema.entries }),
]);

export type PictureRequest = v.InferOutput<typeof pictureSchema>;
export type Comparison = v.InferOutput<typeof comparisonSchema>;

export function mediaUrl(picture: PictureRequest | TrialRequest): string {
  return `${SCHEME}://media/?${new URLSearchParams(Object.entries(picture).flatMap(([key, value]) => (value ? [[key, String(value)]] : [])))}`;
}

export function parseMediaUrl({ searchParams }: URL): PictureRequest | TrialRequest {
  return v.parse(v.variant('kind', [pictureSchema, trialSchema]), Object.fromEntries(searchParams));
}
