import type { Size } from '../model.ts';
import { clamp } from '../numbers.ts';
import { formatSize } from '../words.ts';
import type { ArtInfo, Framing, Point, Readiness, Rect } from './model.ts';
import { isLogoSlot, type Slot } from './slots.ts';

/** Where everything goes in one slot, in whole pixels. The preview and the export both draw from this alone. */
export interface Layout {
  size: Size;
  readiness: Readiness;
  note: string | null;
  canExport: boolean;
  /** `crop` is in the art's pixels, and fills the slot. */
  picture?: { art: number; artSize: Size; crop: Rect; maxZoom: number };
  /** `box` is in the slot's pixels. */
  logo?: { art: number; box: Rect };
}

export type ArtLookup = (id: number) => ArtInfo;

export const CENTRE: Point = { x: 0.5, y: 0.5 };

function artFor(slot: Slot, framing: Framing): number | undefined {
  const own = framing.slots[slot.key]?.art;
  if (isLogoSlot(slot)) return own ?? framing.logo;
  const [{ width, height }] = slot.sizes;
  return own ?? (height > width ? framing.portraitArt : undefined) ?? framing.keyArt;
}

/** A box of that size centred as near to `centre` as the frame allows. */
function placed(size: Size, centre: Point, frame: Size): Rect {
  const width = clamp(Math.round(size.width), 1, frame.width);
  const height = clamp(Math.round(size.height), 1, frame.height);
  const x = clamp(Math.round(centre.x * frame.width - width / 2), 0, frame.width - width);
  const y = clamp(Math.round(centre.y * frame.height - height / 2), 0, frame.height - height);
  return { x, y, width, height };
}

const scaled = ({ width, height }: Size, scale: number): Size => ({ width: width * scale, height: height * scale });
const scaleToFit = (inner: Size, outer: Size): number =>
  Math.min(outer.width / inner.width, outer.height / inner.height);

function tooSmall(what: string, has: Size, needs: Size): Pick<Layout, 'readiness' | 'note' | 'canExport'> {
  const whole = { width: Math.ceil(needs.width - 1e-6), height: Math.ceil(needs.height - 1e-6) };
  const note = `Needs ${what} of at least ${formatSize(whole)}. This is ${formatSize(has)}.`;
  return { readiness: 'too-small', note, canExport: false };
}

const missing = (slot: Slot, note: string): Layout => ({
  size: slot.sizes[0],
  readiness: 'missing',
  note,
  canExport: false,
});
const ready = { readiness: 'ready', note: null, canExport: true } as const;

function layOutLogoAlone(slot: Slot, art: number, logo: Size & { hasAlpha: boolean }): Layout {
  const [limit] = slot.sizes;
  const scale = scaleToFit(logo, limit);
  const box = placed(scaled(logo, slot.logo === 'padded' ? Math.min(1, scale) : scale), CENTRE, limit);
  const layout: Layout =
    slot.logo === 'padded'
      ? { ...ready, size: limit, logo: { art, box } }
      : { ...ready, size: { width: box.width, height: box.height }, logo: { art, box: { ...box, x: 0, y: 0 } } };
  if (!logo.hasAlpha)
    return { ...layout, readiness: 'missing', note: 'The logo needs a transparent background.', canExport: false };
  return box.width > logo.width || box.height > logo.height ? { ...layout, ...tooSmall('a logo', logo, box) } : layout;
}

function logoBox(slot: Slot, framing: Framing, size: Size, logo: Size): Rect {
  const chosen = framing.slots[slot.key]?.logo;
  const usual = size.height > size.width ? { x: 0.5, y: 0.82, width: 0.8 } : { x: 0.5, y: 0.76, width: 0.5 };
  const place = chosen ?? slot.logoAt ?? usual;
  // Left to itself, a tall logo keeps a margin from the nearer edge.
  const tallest = chosen ? 1 : 1.6 * Math.min(place.y, 1 - place.y);
  const scale = Math.min(1, scaleToFit(logo, { width: size.width * place.width, height: size.height * tallest }));
  return placed(scaled(logo, scale), place, size);
}

function logoFlaw({ coveredArea }: Slot, size: Size, box: Rect, hasAlpha: boolean): string | null {
  if (!hasAlpha) return 'The logo has no transparent background, so it shows as a box.';
  const isCovered = coveredArea && box.y + box.height > Math.ceil(coveredArea.y * size.height);
  return isCovered ? 'The logo reaches into the area that the store covers.' : null;
}

function withLogo(layout: Layout, slot: Slot, framing: Framing, lookUp: ArtLookup): Layout {
  if (slot.logo === 'forbidden' || framing.titleInArt) return layout;
  if (framing.logo === undefined) {
    const lacksLogo = slot.logo === 'required' && layout.canExport;
    return lacksLogo ? { ...layout, readiness: 'missing', note: 'No logo: the store expects the title here.' } : layout;
  }
  const logo = lookUp(framing.logo);
  if ('problem' in logo) return { ...layout, readiness: 'missing', note: logo.problem, canExport: false };
  const box = logoBox(slot, framing, layout.size, logo);
  const flaw = layout.canExport && logoFlaw(slot, layout.size, box, logo.hasAlpha);
  return { ...layout, ...(flaw && { readiness: 'flawed', note: flaw }), logo: { art: framing.logo, box } };
}

export function layOut(slot: Slot, framing: Framing, lookUp: ArtLookup): Layout {
  const art = artFor(slot, framing);
  if (art === undefined) return missing(slot, isLogoSlot(slot) ? 'Needs a logo.' : 'Needs key art.');
  const info = lookUp(art);
  if ('problem' in info) return missing(slot, info.problem);
  if (isLogoSlot(slot)) return layOutLogoAlone(slot, art, info);

  const { zoom: wantedZoom = 1, focus = framing.focus[art] ?? CENTRE } = framing.slots[slot.key] ?? {};
  const smallest = slot.sizes.at(-1) ?? slot.sizes[0];
  const maxZoom = scaleToFit(smallest, info);
  // Smaller art than the slot was framed with gives up zoom before it gives up the slot.
  const zoom = Math.max(1, Math.min(wantedZoom, maxZoom));
  const size = slot.sizes.find((candidate) => scaleToFit(candidate, info) >= zoom);
  const artSize = { width: info.width, height: info.height };
  const picture = { art, artSize, maxZoom, crop: placed(scaled(smallest, maxZoom / zoom), focus, info) };
  const layout = size
    ? { ...ready, size, picture }
    : { ...tooSmall(art === framing.portraitArt ? 'portrait art' : 'art', info, smallest), size: smallest, picture };
  return withLogo(layout, slot, framing, lookUp);
}
