import type { Asset } from '../model.ts';
import type { ArtInfo } from './model.ts';

/** Why an asset cannot be used in a cover, if it cannot. */
export function artProblem(asset: Asset | undefined): string | null {
  if (!asset) return 'Its art has been deleted. Choose other art: the framing is kept.';
  if (asset.trashed) return `${asset.name} is in the trash. Put it back, or choose other art.`;
  return asset.error && `${asset.name}: ${asset.error.message}`;
}

export function artInfoOf(asset: Asset | undefined): ArtInfo {
  const problem = artProblem(asset);
  return problem ? { problem } : (asset?.facts ?? { problem: 'Its art is still being read.' });
}
