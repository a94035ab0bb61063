import { useQueries } from '@tanstack/react-query';
import { useEffect } from 'react';
import { artInfoOf } from '../../shared/covers/art.ts';
import { layOut, type Layout } from '../../shared/covers/geometry.ts';
import { artUsedBy, type Game } from '../../shared/covers/model.ts';
import type { Slot } from '../../shared/covers/slots.ts';
import { mediaUrl } from '../../shared/media.ts';
import type { Asset } from '../../shared/model.ts';
import { queryFor } from '../app/api.ts';
import { suggestFocus } from './editor.ts';

/** A game with its art looked up. */
export interface Scene {
  game: Game;
  assetOf(id: number | undefined): Asset | undefined;
  layoutOf(slot: Slot): Layout;
  urlOf(id: number): string | undefined;
}

export function useScene(game: Game): Scene {
  const { framing } = game;
  const used = artUsedBy(framing);
  const lookups = useQueries({ queries: used.map((id) => queryFor('assets', [id])) });
  const lookupOf = (id: number | undefined): (typeof lookups)[number] | undefined => lookups[used.indexOf(id ?? -1)];
  const assetOf: Scene['assetOf'] = (id) => lookupOf(id)?.data?.[0];

  const unfocused = used.filter((id) => id !== framing.logo && !framing.focus[id] && assetOf(id)?.status === 'done');
  const guesses = useQueries({ queries: unfocused.map((id) => queryFor('guessFocus', id)) });
  useEffect(() => guesses.forEach(({ data }, index) => data && suggestFocus(unfocused[index]!, data)));

  return {
    game,
    assetOf,
    layoutOf: (slot) =>
      layOut(slot, framing, (id) => (lookupOf(id)?.data ? artInfoOf(assetOf(id)) : { problem: 'Loading…' })),
    urlOf(id) {
      const asset = assetOf(id);
      return asset && mediaUrl('original', asset, { role: asset.role });
    },
  };
}
