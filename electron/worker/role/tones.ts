import type { Sample } from './sample.ts';

interface Spread {
  mean: number;
  deviation: number;
}

/** What the channels hold, each by itself and against the others. Colours are of the pixels that show. */
export interface Tones {
  red: Spread;
  green: Spread;
  blue: Spread;
  alpha: Spread;
  grey: boolean;
  clearShare: number;
  opaqueShare: number;
  /** Of the clear pixels: those whose colour differs from the pixel before. */
  hiddenDetailShare: number;
  /** Blue is all but off, or all but full. */
  blueAtEndsShare: number;
  /** Of all change between neighbours, the part that the channels make together. Light and shade move all three. */
  togetherness: number;
  /** Over the whole image: of green with red or with blue, whichever is closer. */
  correlation: number;
  /** Mean change between neighbours, in the channel that changes most. */
  detail: number;
}

export function tonesOf({ pixels, strokeLength }: Sample): Tones {
  const count = pixels.length / 4;
  let clear = 0;
  for (let at = 3; at < pixels.length; at += 4) if (pixels[at] === 0) clear++;
  const tally = { opaque: 0, tinted: 0, blueAtEnds: 0, hiddenDetail: 0, together: 0, change: 0 };
  const sum = { r: 0, g: 0, b: 0, a: 0, aa: 0, rr: 0, gg: 0, bb: 0, rg: 0, gb: 0 };
  for (let nth = 0, at = 0; nth < count; nth++, at += 4) {
    const r = pixels[at]!;
    const g = pixels[at + 1]!;
    const b = pixels[at + 2]!;
    const before = nth % strokeLength === 0 ? at : at - 4;
    const rise = Math.max(r - pixels[before]!, g - pixels[before + 1]!, b - pixels[before + 2]!);
    const fall = Math.min(r - pixels[before]!, g - pixels[before + 1]!, b - pixels[before + 2]!);
    if (pixels[at + 3] === 0 && clear < count) {
      if (pixels[before + 3] === 0 && (rise > 0 || fall < 0)) tally.hiddenDetail++;
      continue;
    }
    if (pixels[at + 3]! > 250) tally.opaque++;
    if (Math.abs(r - g) > 4 || Math.abs(b - g) > 4) tally.tinted++;
    if (b < 16 || b > 239) tally.blueAtEnds++;
    tally.together += Math.max(0, fall, -rise);
    tally.change += Math.max(rise, -fall);
    sum.r += r;
    sum.g += g;
    sum.b += b;
    sum.a += pixels[at + 3]!;
    sum.aa += pixels[at + 3]! ** 2;
    sum.rr += r * r;
    sum.gg += g * g;
    sum.bb += b * b;
    sum.rg += r * g;
    sum.gb += g * b;
  }
  const shown = count - clear || count;
  const spread = (total: number, squares: number): Spread => ({
    mean: total / shown,
    deviation: Math.sqrt(Math.max(0, squares / shown - (total / shown) ** 2)),
  });
  const [red, green, blue] = [spread(sum.r, sum.rr), spread(sum.g, sum.gg), spread(sum.b, sum.bb)];
  const withGreen = ({ mean, deviation }: Spread, products: number): number =>
    (products / shown - mean * green.mean) / Math.max(1, deviation * green.deviation);
  return {
    red,
    green,
    blue,
    alpha: spread(sum.a, sum.aa),
    grey: tally.tinted <= shown / 200,
    clearShare: clear / count,
    opaqueShare: tally.opaque / count,
    hiddenDetailShare: tally.hiddenDetail / Math.max(1, clear),
    blueAtEndsShare: tally.blueAtEnds / shown,
    togetherness: tally.together / Math.max(1, tally.change),
    correlation: Math.max(withGreen(red, sum.rg), withGreen(blue, sum.gb)),
    detail: tally.change / shown,
  };
}

/** A shape on an empty ground, as a sprite or a piece of UI is. */
export function isCutOut({ clearShare, hiddenDetailShare }: Tones): boolean {
  return clearShare > 0.03 && clearShare < 1 && hiddenDetailShare < 0.6;
}

/** In colour, and shaded as a painting or a photo is. */
export function isPicture({ grey, togetherness, correlation }: Tones): boolean {
  return !grey && (togetherness > 0.4 || correlation > 0.6);
}

/** Flat or a plain gradient: along no stroke does a channel both rise and fall. */
export function isRamp({ pixels, strokeLength }: Sample): boolean {
  for (let start = 0; start < pixels.length; start += 4 * strokeLength) {
    for (let first = start; first < start + 4; first++) {
      const last = first + 4 * (strokeLength - 1);
      let travel = 0;
      for (let at = first; at < last; at += 4) travel += Math.abs(pixels[at + 4]! - pixels[at]!);
      if (travel > Math.abs(pixels[last]! - pixels[first]!)) return false;
    }
  }
  return true;
}

/** Occlusion in red is mostly bright or unused, metalness in blue is on or off, and each channel goes its own way. */
export function isPackedMaterial({
  red,
  green,
  blue,
  opaqueShare,
  blueAtEndsShare,
  togetherness,
  correlation,
  detail,
}: Tones): boolean {
  const occlusion = red.mean > 140 || red.mean < 2;
  // A plain gradient has neither grain nor two kinds of material.
  const roughness = green.deviation > 4 && (detail > 1.5 || blue.deviation > 40);
  const metalness = blueAtEndsShare > 0.8 && (blue.mean < 240 || red.deviation < 8 || togetherness < 0.02);
  return opaqueShare > 0.99 && togetherness < 0.15 && correlation < 0.7 && occlusion && roughness && metalness;
}
