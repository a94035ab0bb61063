import { MiB } from '../../../shared/numbers.ts';
import type { Role } from '../../../shared/roles.ts';
import type { Source } from '../../../shared/tasks.ts';
import type { Decoded } from '../encode/make-variant.ts';
import type { OpenedImage } from '../raster.ts';

/** The pool knows nothing of this memory, so it is little, and soon let go. */
const MOST_BYTES = 128 * MiB;
const KEPT_MS = 2000;

interface Kept {
  decoded: Decoded;
  header: Pick<OpenedImage, 'width' | 'height' | 'frames' | 'bytesPerPixel'>;
}

let last: (Kept & { key: string }) | undefined;
let timer: NodeJS.Timeout | undefined;

const keyOf = ({ content, extension }: Source, role: Role): string => [content.sha256, extension, role].join();

/** For the slow builds that will follow an analysis, as a job of their own. */
export function keepDecoded(
  source: Source,
  { width, height, frames, bytesPerPixel }: OpenedImage,
  decoded: Decoded,
): void {
  if (width * height * frames * bytesPerPixel > MOST_BYTES) return;
  last = { key: keyOf(source, decoded.role), decoded, header: { width, height, frames, bytesPerPixel } };
  clearTimeout(timer);
  timer = setTimeout(() => (last = undefined), KEPT_MS);
}

export function keptDecoded(source: Source, role: Role): Kept | undefined {
  return last?.key === keyOf(source, role) ? last : undefined;
}
