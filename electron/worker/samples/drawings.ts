import { clouds, scatter } from './noise.ts';

const svg = (width: number, height: number, body: string): string =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${body}</svg>`;

function repeat(count: number, draw: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => draw(index)).join('');
}

function gradient(id: string, ...colours: string[]): string {
  const stops = repeat(
    colours.length,
    (n) => `<stop offset="${n / (colours.length - 1)}" stop-color="${colours[n]}"/>`,
  );
  return `<linearGradient id="${id}" x2="0" y2="1">${stops}</linearGradient>`;
}

function ridge(seed: number, base: number, rise: number, top: string, bottom: string): string {
  const outline = repeat(321, (n) => `L${n * 12} ${(base - rise * clouds(n / 321, seed / 7, 5, 5)).toFixed(1)}`);
  return `${gradient(`ridge${seed}`, top, bottom)}<path d="M0 2160${outline}L3840 2160Z" fill="url(#ridge${seed})"/>`;
}

function pine(x: number, y: number, size: number): string {
  const tiers = repeat(
    4,
    (n) => `M${x} ${y - size * (1 - n * 0.2)}l${size * (0.12 + n * 0.04)} ${size * 0.42}h${-size * (0.24 + n * 0.08)}z`,
  );
  return `<path d="${tiers}" fill="#150d26"/>`;
}

/** A beacon tower at dusk, large enough for every store. */
export function keyArt(): string {
  const stars = repeat(260, (n) => {
    const y = scatter(n, 2) * 900;
    return `<circle cx="${scatter(n, 1) * 3840}" cy="${y}" r="${1.5 + scatter(n, 3) * 3}" fill="#fff" opacity="${0.9 - y / 1000}"/>`;
  });
  return svg(
    3840,
    2160,
    `${gradient('sky', '#14123a', '#45246b', '#c2486b', '#ffa860', '#ffd9a0')}
    <radialGradient id="glow"><stop stop-color="#ffe9b0" stop-opacity=".9"/><stop offset="1" stop-color="#ff9a4d" stop-opacity="0"/></radialGradient>
    <rect width="3840" height="1700" fill="url(#sky)"/>${stars}
    <circle cx="2380" cy="960" r="1000" fill="url(#glow)"/><circle cx="2380" cy="960" r="400" fill="#fff1cf"/>
    ${ridge(1, 1620, 620, '#c9617a', '#f7a276')}${ridge(2, 1800, 600, '#8b3f72', '#c9667a')}
    <path d="M1800 2000l260-430 110-60 70-120h290l60 130 150 90 280 390z M2270 1400l35-520h-40v-50h30v-130h-30l115-150 115 150h-30v130h30v50h-40l35 520z" fill="#34194d"/>
    <path d="M2325 720h110v100h-110z M2366 1010h28v64h-28z M2352 1400v-80a28 28 0 0 1 56 0v80z" fill="#ff7a2f"/>
    ${repeat(7, (n) => `<path d="M${1650 + scatter(n, 7) * 520} ${620 + scatter(n, 8) * 330}q22-22 44 4q22-26 44-4" fill="none" stroke="#34194d" stroke-width="8"/>`)}
    ${ridge(3, 2020, 480, '#34194d', '#58275f')}${ridge(4, 2230, 360, '#1d1133', '#150d26')}
    ${repeat(46, (n) => pine(scatter(n, 4) * 3840, 2190, 220 + 620 * Math.abs(scatter(n, 4) - 0.55) ** 1.4 + scatter(n, 5) * 120))}`,
  );
}

/** Lettered in strokes, so that it needs no font. */
export function logo(): string {
  const letters = [
    'M150 0H0V260H150M0 130H120',
    'M0 260V0L100 170L200 0V260',
    'M0 0V260H85a68 68 0 0 0 0-136H0H75a62 62 0 0 0 0-124Z',
    'M150 0H0V260H150M0 130H120',
    'M0 260V0H85a72 72 0 0 1 0 144H0M75 144L160 260',
  ];
  const offsets = [0, 265, 590, 865, 1130];
  const word = repeat(letters.length, (n) => `<path transform="translate(${offsets[n]})" d="${letters[n]}"/>`);
  const layer = (y: number, paint: string, width: number): string =>
    `<g transform="translate(155 ${y})" fill="none" stroke="${paint}" stroke-width="${width}" stroke-linejoin="round" stroke-linecap="round">${word}</g>`;
  return svg(1600, 440, layer(98, '#1d1133', 100) + layer(84, '#fff1cf', 56));
}

export function flame(): string {
  return svg(
    512,
    512,
    `${gradient('fire', '#ffd15c', '#ff7a2f', '#d6383c')}
    <path d="M268 24c10 110 150 160 150 300a162 162 0 0 1-324 0c0-60 30-100 62-130c4 34 16 52 34 62c-10-90 14-180 78-232z" fill="url(#fire)"/>
    <path d="M262 250c6 56 74 78 74 142a80 80 0 0 1-160 0c0-54 56-84 86-142z" fill="#fff1cf" opacity=".9"/>`,
  );
}

export function pixelPotions(): string {
  const rows = ['..cccc..', '..o..o..', '..o..o..', '.o.w..o.', 'olwllllo', 'ollllllo', 'olllldlo', '.oooooo.'];
  const liquids = [
    ['#e8484f', '#a02338'],
    ['#4fb8e8', '#2663a8'],
    ['#6fd45c', '#2f8a45'],
    ['#f2c744', '#b9782a'],
  ];
  const bottle = (n: number): string => {
    const palette: Record<string, string | undefined> = {
      c: '#9a6238',
      o: '#8f9bb8',
      w: '#fff',
      l: liquids[n]?.[0],
      d: liquids[n]?.[1],
    };
    return repeat(64, (at) => {
      const colour = palette[rows[at >> 3]![at & 7]!];
      return colour
        ? `<rect x="${(n % 2) * 12 + 2 + (at & 7)}" y="${(n >> 1) * 12 + 2 + (at >> 3)}" width="1" height="1" fill="${colour}"/>`
        : '';
    });
  };
  return svg(24, 24, repeat(4, bottle));
}
