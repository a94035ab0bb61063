import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { themes } from '../../shared/ipc.ts';
import type { AssetQuery } from '../../shared/model.ts';

export const backdrops = ['checker', 'black', 'grey', 'white'] as const;

interface Looks {
  layout: 'grid' | 'list';
  tileSize: number;
  sort: NonNullable<AssetQuery['sort']>;
  backdrop: (typeof backdrops)[number];
  theme: (typeof themes)[number];
  /** The game that was open last, by library. */
  lastGames: Record<string, number | undefined>;
  /** Its address, which has no password in it. */
  lastTeam: string;
}

/** How the user likes things shown. Remembered between launches. */
export const useLooks = create<Looks>()(
  persist(
    (): Looks => ({
      layout: 'grid',
      tileSize: 150,
      sort: 'name',
      backdrop: 'checker',
      theme: 'system',
      lastGames: {},
      lastTeam: '',
    }),
    { name: 'looks' },
  ),
);
