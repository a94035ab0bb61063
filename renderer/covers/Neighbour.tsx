import type { ReactNode } from 'react';

const inventedGames = [
  { title: 'Tidewrack', hue: 200 },
  { title: 'Moss & Mortar', hue: 115 },
  { title: 'Null Orbit', hue: 265 },
  { title: 'Dune Post', hue: 35 },
  { title: 'Red Ledger', hue: 355 },
  { title: 'Frostline', hue: 180 },
];

export const neighbourTitle = (index: number): string => inventedGames[index % inventedGames.length]!.title;

/** An invented game's cover, to see one's own among others. */
export function Neighbour({ index, shape }: { index: number; shape: number }): ReactNode {
  const { title, hue } = inventedGames[index % inventedGames.length]!;
  const tone = (turn: number, light: number): string => `hsl(${hue + turn} 52% ${light}%)`;
  const peak = 22 + ((index * 29) % 56);
  return (
    <span className="cover neighbour" style={{ aspectRatio: shape }} aria-hidden>
      <svg
        viewBox="0 0 100 100"
        preserveAspectRatio="xMidYMid slice"
        style={{ background: `linear-gradient(${tone(0, 22)}, ${tone(35, 62)} 75%)` }}
      >
        <circle cx={100 - peak} cy={38} r={9 + (index % 3) * 4} fill={tone(50, 86)} />
        <path d={`M0 66L${peak} 40L${peak + 18} 58L100 46V100H0Z`} fill={tone(10, 34)} />
        <path
          d={index % 2 ? 'M0 60Q30 74 55 62T100 66V100H0Z' : 'M0 72L25 58L52 70L80 56L100 68V100H0Z'}
          fill={tone(0, 14)}
        />
      </svg>
      <b>{title}</b>
    </span>
  );
}
