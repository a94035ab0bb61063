import * as v from 'valibot';
import type { Size } from '../model.ts';

export const storeIds = ['steam', 'microsoft', 'epic', 'itch', 'gog', 'lutris'] as const;
export type StoreId = (typeof storeIds)[number];

const fraction = v.pipe(v.number(), v.minValue(0), v.maxValue(1));
const assetId = v.pipe(v.number(), v.safeInteger());
/** From 0 to 1, from the top left. */
export const pointSchema = v.object({ x: fraction, y: fraction });

const slotFramingSchema = v.object({
  art: v.optional(assetId),
  focus: v.optional(pointSchema),
  zoom: v.optional(v.pipe(v.number(), v.minValue(1), v.maxValue(8))),
  /** The logo's centre, and its width as a share of the slot's. */
  logo: v.optional(v.object({ x: fraction, y: fraction, width: fraction })),
});

const framingSchema = v.object({
  keyArt: v.optional(assetId),
  portraitArt: v.optional(assetId),
  logo: v.optional(assetId),
  /** The art already shows the title, so no slot waits for a logo layer. */
  titleInArt: v.optional(v.boolean()),
  /** By asset id, so that a picture keeps its focal point wherever it is used. */
  focus: v.record(v.string(), pointSchema),
  slots: v.record(v.string(), slotFramingSchema),
});

export const gameSchema = v.object({
  id: assetId,
  title: v.pipe(v.string(), v.maxLength(200)),
  framing: framingSchema,
});

export type Point = v.InferOutput<typeof pointSchema>;
export type SlotFraming = v.InferOutput<typeof slotFramingSchema>;
export type Framing = v.InferOutput<typeof framingSchema>;
export type Game = v.InferOutput<typeof gameSchema>;
export type Rect = Point & Size;

/** What the geometry needs to know of a picture, or why it cannot be used. */
export type ArtInfo = (Size & { hasAlpha: boolean }) | { problem: string };

export type Readiness = 'ready' | 'missing' | 'too-small';

export interface CoverFile {
  store: StoreId;
  slot: string;
  required: boolean;
  readiness: Readiness;
  /** What is missing or wrong. A cover may be made and still lack its logo. */
  note: string | null;
  /** Relative to the export folder. Null where it could not be made. */
  file: string | null;
  size: Size;
}

export interface CoverReport {
  folder: string;
  covers: CoverFile[];
}

export function artUsedBy({ keyArt, portraitArt, logo, slots }: Framing): number[] {
  const ids = [keyArt, portraitArt, logo, ...Object.values(slots).map((slot) => slot.art)];
  return [...new Set(ids.filter((id) => id !== undefined))];
}
