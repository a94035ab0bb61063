import { mkdtemp, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { LONGEST_PREVIEW_SIDE } from '../../../shared/limits.ts';
import type { Comparison, PictureRequest } from '../../../shared/media.ts';
import type { Fidelity } from '../../../shared/model.ts';
import { MiB } from '../../../shared/numbers.ts';
import { browserFormats } from '../../../shared/recipe.ts';
import type { Inspection, Picture, Source, TaskInput, TaskOutput } from '../../../shared/tasks.ts';
import { DamagedBlob } from '../blobs/blob-store.ts';
import type { Vault } from '../blobs/vault.ts';
import type { Ledger } from '../builds/ledger.ts';
import { LibraryError } from '../disk/faults.ts';
import { makeFolders } from '../disk/files.ts';
import type { JobOptions, WorkerPool } from '../executors/worker-pool.ts';
import type { Store } from '../store/store.ts';
import { originalFileName, variantFileName } from './manifest.ts';
import { NewestFirst } from './newest-first.ts';

interface PictureParts {
  store: Pick<Store, 'builds' | 'catalogue' | 'holdings'>;
  vault: Vault;
  pool: WorkerPool;
  ledger: Ledger;
}

/** Enough for 4K, so that a preview is seldom sent back for more. */
const USUAL_ALLOWANCE = 256 * MiB;

/** Stored images, in forms that a window can show or another program can take. */
export class Pictures {
  readonly #parts: PictureParts;
  readonly #renders = new NewestFirst();
  /** The window asks for a comparison's picture and its figures apart. */
  #lastComparison: { key: string; result: Promise<TaskOutput<'difference'>> } | undefined;

  constructor(parts: PictureParts) {
    this.#parts = parts;
  }

  /** An original is always shown as the pipeline reads it: a browser would read the same file differently. */
  async picture(request: PictureRequest): Promise<Picture> {
    if (request.kind === 'variant') return this.#variant(request);
    if (request.kind === 'difference') return (await this.#compare(request)).picture;
    const view = request.kind === 'original' ? request : ({ role: 'color', isStill: true } as const);
    return this.#renders.run(() => this.#withOriginal(request.sha256, (source) => this.#preview({ ...view, source })));
  }

  inspect(sha256: string): Promise<Inspection> {
    return this.#withOriginal(sha256, (source) => this.#parts.pool.run('inspect', { source }, optionsFor(source)));
  }

  async fidelity(comparison: Comparison): Promise<Fidelity> {
    const { picture: _picture, ...fidelity } = await this.#compare(comparison);
    return fidelity;
  }

  /** A copy under its export name, in a new folder named for its hash. The original, where no variant is named. */
  async copyOut(assetId: number, variantId: number | null, folder: string): Promise<string> {
    const [asset] = this.#parts.store.catalogue.withVariants([assetId]);
    const variant = variantId === null ? null : asset?.variants.find(({ id }) => id === variantId);
    if (!asset || variant === undefined) throw new LibraryError('That picture no longer exists.');
    const { sha256 } = variant ?? asset;
    const name = basename(
      variant
        ? variantFileName(asset.exportName, variant)
        : originalFileName(asset.exportName, this.#parts.store.catalogue.revision(assetId, sha256)!),
    );
    const path = join(await mkdtemp(join(folder, `${sha256.slice(0, 12)}-`)), name);
    await writeFile(path, variant ? await this.#readVariant(sha256) : this.#parts.vault.read(sha256));
    return path;
  }

  /** Draws the sample art into a folder, leaving alone what is there. */
  async drawSamples(folder: string, which: TaskInput<'samples'> = {}): Promise<void> {
    for (const { name, bytes } of await this.#parts.pool.run('samples', which, { fileSize: MiB, urgent: true })) {
      await makeFolders(dirname(join(folder, name)));
      await writeFile(join(folder, name), bytes, { flag: 'wx' }).catch((error: NodeJS.ErrnoException) => {
        if (error.code !== 'EEXIST') throw error;
      });
    }
  }

  async #readVariant(sha256: string): Promise<Buffer> {
    try {
      return await this.#parts.vault.readWhole(sha256);
    } catch (error) {
      if (error instanceof DamagedBlob) await this.#parts.ledger.rebuild(sha256);
      throw error;
    }
  }

  async #variant({ sha256, channel, level, role = 'color' }: PictureRequest & { kind: 'variant' }): Promise<Picture> {
    const variant = this.#parts.store.builds.artifactWithHash(sha256);
    if (!variant) throw new LibraryError('That variant no longer exists.');
    const bytes = await this.#readVariant(sha256);
    const isForBrowsers = (browserFormats as readonly string[]).includes(variant.format);
    if (isForBrowsers && !channel && Math.max(variant.width, variant.height) <= LONGEST_PREVIEW_SIDE)
      return { bytes, format: variant.format };
    return this.#renders.run(() => this.#preview({ source: variantSource(sha256, bytes, level), role, channel }));
  }

  #compare({ original, variant, role, level }: Comparison): Promise<TaskOutput<'difference'>> {
    const key = [original, variant, role, level].join();
    if (this.#lastComparison?.key === key) return this.#lastComparison.result;
    const result = this.#renders.run(() =>
      this.#withOriginal(original, async (source) => {
        const made = variantSource(variant, await this.#readVariant(variant), level);
        const input = { original: source, variant: made, role, spec: this.#parts.store.builds.specOfArtifact(variant) };
        return this.#parts.pool.run('difference', input, optionsFor(source));
      }),
    );
    this.#lastComparison = { key, result };
    result.catch(() => (this.#lastComparison = undefined));
    return result;
  }

  #preview(input: TaskInput<'preview'>): Promise<Picture> {
    return this.#parts.pool.run('preview', input, optionsFor(input.source));
  }

  async #withOriginal<Result>(sha256: string, borrower: (source: Source) => Promise<Result>): Promise<Result> {
    const original = this.#parts.store.holdings.original(sha256);
    if (!original) throw new LibraryError('That picture no longer exists.');
    return this.#parts.vault.lend({ sha256, size: original.size }, (content) =>
      borrower({ name: 'original', extension: original.extension, content }),
    );
  }
}

function optionsFor({ content }: Source): JobOptions {
  return { fileSize: content.size, urgent: true, allowance: USUAL_ALLOWANCE };
}

function variantSource(sha256: string, bytes: Uint8Array, level?: number): Source {
  return { name: 'variant', extension: '', level, content: { sha256, size: bytes.length, bytes } };
}
