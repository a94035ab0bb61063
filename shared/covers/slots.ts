import type { Size } from '../model.ts';
import type { Point, Rect, StoreId } from './model.ts';

export interface Slot {
  /** `store/name`, as a game's framing refers to it. */
  key: string;
  store: StoreId;
  name: string;
  label: string;
  /** What the store accepts, largest first. */
  sizes: [Size, ...Size[]];
  format: 'png' | 'jpeg';
  maxBytes?: number;
  optional?: boolean;
  /** Its size was not seen on the store's own pages. */
  secondHand?: boolean;
  /** `alone` is the logo by itself, scaled to touch the size; `padded` is the same on a canvas of exactly that size. */
  logo: 'required' | 'allowed' | 'forbidden' | 'alone' | 'padded';
  /** Where a logo starts out, if not low in the middle. */
  logoAt?: Point & { width: number };
  /** In shares of the slot. */
  safeArea?: Rect;
  coveredArea?: Rect;
}

export const storeLabels: Record<StoreId, string> = {
  steam: 'Steam',
  microsoft: 'Microsoft Store',
  epic: 'Epic Games Store',
  itch: 'itch.io',
  gog: 'GOG',
  lutris: 'Lutris',
};

/** What each store also asks for, and Artkiln neither makes nor checks. */
export const uncheckedAssets: Record<StoreId, string> = {
  steam: 'screenshots',
  microsoft: 'screenshots',
  epic: 'screenshots',
  itch: 'screenshots',
  gog: 'screenshots, and the layered PSDs that GOG asks for',
  lutris: 'screenshots',
};

type Rules = Partial<Omit<Slot, 'sizes'>> & { alsoAt?: Size };
const MB = 1_000_000;

function slot(store: StoreId, name: string, width: number, height: number, { alsoAt, ...rules }: Rules = {}): Slot {
  const label = name.replaceAll('-', ' ').replace(/^./, (first) => first.toUpperCase());
  const sizes: Slot['sizes'] = alsoAt ? [{ width, height }, alsoAt] : [{ width, height }];
  const secondHand = ['epic', 'itch', 'gog'].includes(store);
  return { key: `${store}/${name}`, store, name, label, sizes, format: 'jpeg', logo: 'allowed', secondHand, ...rules };
}

const capsule: Rules = { logo: 'required' };
const bottomThird: Rect = { x: 0, y: 2 / 3, width: 1, height: 1 / 3 };
const microsoft: Rules = { format: 'png', maxBytes: 50 * MB, coveredArea: bottomThird };
const titledHigh: Rules = { ...microsoft, logo: 'required', logoAt: { x: 0.5, y: 0.2, width: 0.76 } };
const steamExtra: Rules = { optional: true, secondHand: true };
const centred = { x: 0.5, y: 0.5, width: 0.86 };
const microsoftExtra: Rules = { format: 'png', maxBytes: 50 * MB, optional: true };
const xbox: Rules = { ...titledHigh, optional: true, coveredArea: { x: 0, y: 3 / 4, width: 1, height: 1 / 4 } };
const steamHeroSafeArea: Rect = { x: 1490 / 3840, y: 430 / 1240, width: 860 / 3840, height: 380 / 1240 };

/** docs/producers.md names the source of each row. */
export const slots: Slot[] = [
  slot('steam', 'header-capsule', 920, 430, capsule),
  slot('steam', 'small-capsule', 462, 174, { ...capsule, logoAt: { x: 0.5, y: 0.5, width: 0.8 } }),
  slot('steam', 'main-capsule', 1232, 706, capsule),
  slot('steam', 'vertical-capsule', 748, 896, capsule),
  slot('steam', 'page-background', 1438, 810, { optional: true, logo: 'forbidden' }),
  slot('steam', 'library-capsule', 600, 900, capsule),
  slot('steam', 'library-header', 920, 430, capsule),
  slot('steam', 'library-hero', 3840, 1240, { format: 'png', logo: 'forbidden', safeArea: steamHeroSafeArea }),
  slot('steam', 'library-logo', 1280, 720, { format: 'png', logo: 'alone' }),
  slot('steam', 'app-icon', 184, 184, { ...steamExtra, logoAt: centred }),
  slot('steam', 'shortcut-icon', 256, 256, { ...steamExtra, format: 'png', logoAt: centred }),
  slot('steam', 'event-cover', 800, 450, steamExtra),
  slot('microsoft', 'poster', 1440, 2160, { ...titledHigh, alsoAt: { width: 720, height: 1080 } }),
  slot('microsoft', 'box', 2160, 2160, { ...titledHigh, alsoAt: { width: 1080, height: 1080 } }),
  slot('microsoft', 'hero', 3840, 2160, { ...microsoft, logo: 'forbidden', alsoAt: { width: 1920, height: 1080 } }),
  slot('microsoft', 'tile', 300, 300, { ...microsoftExtra, logoAt: centred }),
  slot('microsoft', 'xbox-key-art', 584, 800, xbox),
  slot('microsoft', 'xbox-titled-hero', 1920, 1080, { ...xbox, logoAt: { x: 0.5, y: 0.24, width: 0.5 } }),
  slot('microsoft', 'xbox-square', 1080, 1080, { ...microsoftExtra, logo: 'forbidden' }),
  slot('epic', 'landscape', 2560, 1440),
  slot('epic', 'portrait', 1200, 1600),
  slot('epic', 'logo', 960, 540, { format: 'png', logo: 'padded', maxBytes: MB }),
  slot('itch', 'cover', 630, 500),
  slot('gog', 'box', 342, 482),
  slot('gog', 'banner', 1600, 740),
  slot('lutris', 'cover', 264, 352),
  slot('lutris', 'banner', 184, 69, { logoAt: { x: 0.5, y: 0.5, width: 0.7 } }),
];

export function slotsOf(store: StoreId): Slot[] {
  return slots.filter((candidate) => candidate.store === store);
}

export function slotByKey(key: string): Slot {
  const found = slots.find((candidate) => candidate.key === key);
  if (!found) throw new Error(`There is no cover slot ${key}.`);
  return found;
}

export function fileNameOf({ store, name, format }: Slot): string {
  return `${store}-${name}.${format === 'png' ? 'png' : 'jpg'}`;
}

export function isLogoSlot({ logo }: Slot): boolean {
  return logo === 'alone' || logo === 'padded';
}
