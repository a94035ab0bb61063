import type { VariantTraits } from '../../../shared/model.ts';
import type { EarlierBuild, TileDigests } from '../../../shared/tasks.ts';

export interface Made {
  bytes: Uint8Array;
  traits: VariantTraits;
  digests?: TileDigests;
}

/** Neither changes the bytes that are made. */
export interface MakeOptions {
  earlier?: EarlierBuild;
  onProgress?(fraction: number): void;
}
