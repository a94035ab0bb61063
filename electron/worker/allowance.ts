import { LONGEST_SIDE } from '../../shared/plan/variants.ts';
import type { OpenedImage } from './raster.ts';

export class AllowanceExceeded extends Error {
  readonly needs: number;

  constructor(needs: number) {
    super('The job needs more memory than it was allowed.');
    this.needs = needs;
  }
}

/** What the lossless WebP encoder holds. PNG, which takes over past WebP's limit, streams. */
const WEBP_BYTES_PER_PIXEL = 20;
/** A texture's levels, and the file made of them. */
const TEXTURE_BYTES_PER_PIXEL = 4;

/** The memory that the pool has set aside for one job. */
export class Allowance {
  readonly #bytes: number;
  #claimed = 0;
  #encoderBytes: number | undefined;

  constructor(bytes: number) {
    this.#bytes = bytes;
  }

  expectOnlyBlocks(): void {
    this.#encoderBytes = TEXTURE_BYTES_PER_PIXEL;
  }

  /** Call between reading a header and decoding. */
  claim(
    { width, height, frames, bytesPerPixel }: Pick<OpenedImage, 'width' | 'height' | 'frames' | 'bytesPerPixel'>,
    fileSize: number,
  ): void {
    const encoder = this.#encoderBytes ?? (Math.max(width, height) > LONGEST_SIDE.webp ? 0 : WEBP_BYTES_PER_PIXEL);
    this.#claimed += fileSize + width * height * frames * (3 * bytesPerPixel + encoder);
    if (this.#claimed > this.#bytes) throw new AllowanceExceeded(this.#claimed);
  }
}
