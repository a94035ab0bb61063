import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { layOut } from '../../shared/covers/geometry.ts';
import { isLogoSlot, slotByKey, slots } from '../../shared/covers/slots.ts';

const side = fc.integer({ min: 1, max: 6000 });
const art = fc.record({ width: side, height: side, hasAlpha: fc.constant(true) });
const share = fc.double({ min: 0, max: 1, noNaN: true });
const own = fc.record(
  {
    focus: fc.record({ x: share, y: share }),
    zoom: fc.double({ min: 1, max: 4, noNaN: true }),
    logo: fc.record({ x: share, y: share, width: share }),
  },
  { requiredKeys: [] },
);
const layOutWith = (slot, keyArt, logo, framing = {}) =>
  layOut(slot, { keyArt: 1, logo: logo && 2, focus: {}, slots: {}, ...framing }, (id) => (id === 1 ? keyArt : logo));
const isInside = ({ x, y, width, height }, frame) =>
  x >= 0 && y >= 0 && width >= 1 && height >= 1 && x + width <= frame.width && y + height <= frame.height;

test('whatever can be exported lies inside its frame, keeps its shape and is never upscaled', () => {
  const property = fc.property(fc.constantFrom(...slots), art, art, own, (slot, keyArt, logoArt, framing) => {
    const { canExport, size, picture, logo } = layOutWith(slot, keyArt, logoArt, { slots: { [slot.key]: framing } });
    if (!canExport) return;
    expect(!!logo).toBe(slot.logo !== 'forbidden');
    if (picture) {
      expect(isInside(picture.crop, keyArt) && isInside({ x: 0, y: 0, ...size }, picture.crop)).toBe(true);
      expect(picture.crop.width / picture.crop.height / (size.width / size.height)).toBeCloseTo(1, 1);
    }
    if (logo) expect(isInside(logo.box, size) && isInside({ ...logo.box, x: 0, y: 0 }, logoArt)).toBe(true);
  });
  fc.assert(property, { seed: 20270102, numRuns: 2000 });
});

test('the size that a too-small slot asks for is enough', () => {
  const property = fc.property(fc.constantFrom(...slots), art, (slot, small) => {
    const { readiness, note } = layOutWith(slot, small, small);
    if (readiness !== 'too-small') return;
    const [, width, height] = /at least (\d+)×(\d+)/.exec(note).map(Number);
    const enough = { width, height, hasAlpha: true };
    expect(layOutWith(slot, enough, enough).readiness).toBe('ready');
  });
  fc.assert(property, { seed: 20270102, numRuns: 1000 });
});

test('4K art fills every picture slot, and 1080p all but three', () => {
  const unfilled = (size) =>
    slots.filter((slot) => !isLogoSlot(slot) && !layOutWith(slot, size).canExport).map(({ key }) => key);
  expect(unfilled({ width: 3840, height: 2160 })).toEqual([]);
  expect(unfilled({ width: 1920, height: 1080 })).toEqual(['steam/library-hero', 'epic/landscape', 'epic/portrait']);
});

test('a slot with two sizes takes the larger that the art can fill', () => {
  const box = slotByKey('microsoft/box');
  expect(layOutWith(box, { width: 3840, height: 2160 }).size.width).toBe(2160);
  expect(layOutWith(box, { width: 3000, height: 2000 }).size.width).toBe(1080);
});

test('the crop follows the focal point as far as the edge', () => {
  const cropAt = (x) =>
    layOutWith(slotByKey('steam/library-capsule'), { width: 3000, height: 900 }, undefined, {
      focus: { 1: { x, y: 0.5 } },
    }).picture.crop.x;
  expect([0, 0.25, 1].map(cropAt)).toEqual([0, 450, 2400]);
});

test('a logo that is opaque, or that a store would cover, can be exported but is not ready', () => {
  const [keyArt, logo] = [
    { width: 3840, height: 2160 },
    { width: 1400, height: 400, hasAlpha: true },
  ];
  const low = { slots: { 'microsoft/poster': { logo: { x: 0.5, y: 0.66, width: 0.7 } } } };
  expect(slots.map((slot) => layOutWith(slot, keyArt, logo).readiness)).toEqual(slots.map(() => 'ready'));
  const flawed = { readiness: 'flawed', canExport: true };
  expect(layOutWith(slotByKey('microsoft/poster'), keyArt, logo, low)).toMatchObject(flawed);
  expect(layOutWith(slotByKey('itch/cover'), keyArt, { ...logo, hasAlpha: false })).toMatchObject(flawed);
});
