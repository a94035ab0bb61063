import { isFaultOfFile } from '../errors.ts';
import type { Asset } from '../model.ts';

/** Why an asset cannot be used in a cover, if it cannot. Covers come from the original, so its variants do not matter. */
export function artProblem(asset: Asset | undefined): string | null {
  if (!asset) return 'Its art has been deleted. Import it again, or choose other art: the framing is kept.';
  if (asset.trashed) return `${asset.name} is in the trash. Put it back, or choose other art.`;
  return asset.error && isFaultOfFile(asset.error) ? `${asset.name}: ${asset.error.message}` : null;
}
