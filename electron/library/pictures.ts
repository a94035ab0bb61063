import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Asset, Channel } from '../../shared/model.ts';
import { holdsNumbers, type Role } from '../../shared/roles.ts';
import type { Content } from '../../shared/tasks.ts';
import type { BlobRef } from './blobs/blob-store.ts';
import { DamagedBlob } from './blobs/vault.ts';
import { variantFileName } from './export/manifest.ts';
import { LibraryError } from './faults.ts';
import { NewestFirst } from './newest-first.ts';
import type { Parts } from './parts.ts';
import { rebuildVariant } from './upkeep/verify.ts';

export interface Picture {
  bytes: Uint8Array;
  format: string;
}

/** A browser cannot hold much more in one image. */
const LONGEST_PREVIEW_SIDE = 8192;
const BROWSER_FORMATS = ['png', 'jpeg', 'webp', 'gif', 'avif'];

const fitsABrowser = (size: { width: number; height: number }): boolean =>
  Math.max(size.width, size.height) <= LONGEST_PREVIEW_SIDE;

/** Stored images, in forms that a window can show or another program can take. */
export class Pictures {
  readonly #parts: Parts;
  readonly #renders = new NewestFirst();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async original(assetId: number, channel?: Channel): Promise<Picture> {
    const { name, status, role, facts, sha256, bytes: size } = this.#asset(assetId);
    // A browser would apply a map's colour profile, and the facts of an unfinished asset may be its last revision's.
    const isShownAsStored =
      status === 'done' &&
      facts &&
      role &&
      !holdsNumbers(role) &&
      BROWSER_FORMATS.includes(facts.format) &&
      fitsABrowser(facts);
    if (isShownAsStored && !channel) return { bytes: await this.#parts.vault.readWhole(sha256), format: facts.format };
    return this.#rendered(name, { sha256, size }, role ?? 'color', channel);
  }

  async variant(variantId: number, channel?: Channel): Promise<Picture> {
    const variant = this.#parts.store.variants.get(variantId);
    if (!variant) throw new LibraryError('That variant no longer exists.');
    const { sha256, format, role } = variant;
    const bytes = await this.#readVariant(sha256);
    if (!channel && fitsABrowser(variant)) return { bytes, format };
    return this.#rendered(`variant.${format}`, { sha256, size: bytes.length }, role, channel);
  }

  /** A copy under its export name, in a new folder named for its hash. The original, where no variant is named. */
  async copyOut(assetId: number, variantId: number | null, folder: string): Promise<string> {
    const [asset] = this.#parts.store.catalogue.withVariants([assetId]);
    const variant = variantId === null ? null : this.#parts.store.variants.get(variantId);
    if (!asset || variant === undefined) throw new LibraryError('That picture no longer exists.');
    const { sha256 } = variant ?? asset;
    const name = basename(variant ? variantFileName(asset.exportName, variant) : asset.exportName);
    const path = join(await mkdtemp(join(folder, `${sha256.slice(0, 12)}-`)), name);
    await writeFile(path, variant ? await this.#readVariant(sha256) : this.#parts.vault.read(sha256));
    return path;
  }

  /** Draws the sample art into a folder, leaving alone what is there. */
  async drawSamples(folder: string): Promise<void> {
    for (const { name, bytes } of await this.#parts.pool.run('samples', {}, { fileSize: 2 ** 20, urgent: true })) {
      await mkdir(dirname(join(folder, name)), { recursive: true });
      await writeFile(join(folder, name), bytes, { flag: 'wx' }).catch((error: NodeJS.ErrnoException) => {
        if (error.code !== 'EEXIST') throw error;
      });
    }
  }

  #asset(id: number): Asset {
    const [asset] = this.#parts.store.catalogue.byIds([id]);
    if (!asset) throw new LibraryError('That asset no longer exists.');
    return asset;
  }

  async #readVariant(sha256: string): Promise<Buffer> {
    try {
      return await this.#parts.vault.readWhole(sha256);
    } catch (error) {
      if (error instanceof DamagedBlob) rebuildVariant(this.#parts, sha256);
      throw error;
    }
  }

  async #rendered(name: string, blob: BlobRef, role: Role, channel?: Channel): Promise<Picture> {
    const { vault, pool } = this.#parts;
    const view = { role, channel, longestSide: LONGEST_PREVIEW_SIDE };
    const render = (content: Content): Promise<Uint8Array> =>
      pool.run('preview', { ...view, source: { name, content } }, { fileSize: blob.size, urgent: true });
    const bytes = await this.#renders.run(() => vault.lend(blob, render));
    return { bytes, format: 'png' };
  }
}
