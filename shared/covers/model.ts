import * as v from 'valibot';
import type { PathProblem, Size } from '../model.ts';

export const heroLogoPlaces = ['bottom-left', 'top', 'centre', 'bottom'] as const;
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
  /** Where a launcher lays the logo over the hero. */
  heroLogo: v.optional(v.picklist(heroLogoPlaces)),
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

/** `flawed` can be made, but a store would turn it down. */
export type Readiness = 'ready' | 'flawed' | 'missing' | 'too-small';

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
  /** The contact sheet's file, if one was written. */
  sheet: string | null;
  /** Earlier covers of slots that can no longer be made. */
  removed: string[];
  /** With files other than the covers above. */
  problems: PathProblem[];
}

export function artUsedBy({ keyArt, portraitArt, logo, slots }: Framing): number[] {
  const ids = [keyArt, portraitArt, logo, ...Object.values(slots).map((slot) => slot.art)];
  return [...new Set(ids.filter((id) => id !== undefined))];
}

/** What a slot keeps to itself, and so does not take from the game's art and focal point. */
export function ownFramingOf({ slots }: Framing, key: string): 'art' | 'crop' | null {
  const { art, focus, zoom = 1 } = slots[key] ?? {};
  return art !== undefined ? 'art' : focus || zoom > 1 ? 'crop' : null;
}
