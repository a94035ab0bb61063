import { useQueries } from '@tanstack/react-query';
import { useEffect } from 'react';
import { artProblem } from '../../shared/covers/art.ts';
import { layOut, type Layout } from '../../shared/covers/geometry.ts';
import { artUsedBy, type ArtInfo, type Game } from '../../shared/covers/model.ts';
import type { Slot } from '../../shared/covers/slots.ts';
import { mediaUrl } from '../../shared/media.ts';
import type { Asset } from '../../shared/model.ts';
import { queryFor } from '../ipc/api.ts';
import { suggestFocus } from './editor.ts';

/** A game with its art looked up. */
export interface Scene {
  game: Game;
  assetOf(id: number | undefined): Asset | undefined;
  /** Null while it is being read. */
  infoOf(id: number): ArtInfo | null;
  layoutOf(slot: Slot): Layout;
  urlOf(id: number): string | undefined;
}

/** Art is judged by its current original, as the export judges it, whether or not its variants are ready. */
export function useScene(game: Game): Scene {
  const { framing } = game;
  const used = artUsedBy(framing);
  const lookups = useQueries({ queries: used.map((id) => queryFor('assets', [id])) });
  const assetOf: Scene['assetOf'] = (id) => lookups[used.indexOf(id ?? -1)]?.data?.[0];
  const hashes = [...new Set(used.flatMap((id) => (artProblem(assetOf(id)) ? [] : assetOf(id)!.sha256)))];
  const inspections = useQueries({
    queries: hashes.map((sha256) => ({ ...queryFor('inspect', sha256), throwOnError: false })),
  });
  const inspectionOf = (id: number): (typeof inspections)[number] | undefined =>
    inspections[hashes.indexOf(assetOf(id)?.sha256 ?? '')];

  useEffect(() => {
    for (const id of used) {
      const guess = id !== framing.logo && inspectionOf(id)?.data?.focus;
      if (guess) suggestFocus(game.id, id, guess);
    }
  });

  function infoOf(id: number): ArtInfo | null {
    if (!lookups[used.indexOf(id)]?.data) return null;
    const { data, error } = inspectionOf(id) ?? {};
    const problem = artProblem(assetOf(id)) ?? (error && `${assetOf(id)!.name}: ${error.message}`);
    return problem ? { problem } : (data?.facts ?? null);
  }

  return {
    game,
    assetOf,
    infoOf,
    layoutOf: (slot) => layOut(slot, framing, (id) => infoOf(id) ?? { problem: 'Its art is being read…' }),
    urlOf(id) {
      const asset = assetOf(id);
      return asset && mediaUrl({ kind: 'cover-art', sha256: asset.sha256 });
    },
  };
}
