import { AssetError } from '../../shared/errors.ts';
import type { ImageFacts } from '../../shared/model.ts';
import { MiB } from '../../shared/numbers.ts';
import { holdsNumbers, type Role } from '../../shared/roles.ts';
import type { Source } from '../../shared/tasks.ts';
import { AllowanceExceeded, type Allowance } from './allowance.ts';
import { readContent, sha256Of } from './content.ts';
import { openImage } from './decode/open-image.ts';
import { depthOf, framesOf, hasAlphaChannel } from './pixels.ts';
import type { OpenedImage, Raster } from './raster.ts';
import { withZRebuilt } from './vectors.ts';

export interface OpenedSource extends OpenedImage {
  /** Frees the file's bytes, unless the raster read from them lives there. Nothing can be read afterwards. */
  release(kept: Raster): void;
}

/** Once any buffer has been freed by hand, V8 checks for that in every loop, so it is not done for less. */
const HUGE_FILE = 32 * MiB;

/** Opens an original once there is memory for it, and only if its bytes are still the ones that were stored. */
export async function openSource({ extension, content, level }: Source, allowance: Allowance): Promise<OpenedSource> {
  const bytes = readContent(content);
  // The collector would get to a huge file only after the next step had taken its own gigabytes.
  const release = (kept?: Raster): void => {
    if (bytes.length > HUGE_FILE && 'path' in content && kept?.data.buffer !== bytes.buffer)
      (bytes.buffer as ArrayBuffer).transfer(0);
  };
  const assertIntact = (): void => {
    if (!content.sha256 || sha256Of(bytes) === content.sha256) return;
    throw new AssetError('original-damaged', 'The stored original no longer matches what was imported.');
  };
  try {
    const image = await openImage(bytes, extension, level);
    allowance.claim(image, bytes.length);
    assertIntact();
    return { ...image, release };
  } catch (error) {
    const isFromHeader =
      error instanceof AllowanceExceeded || (error instanceof AssetError && error.code === 'too-large');
    if (isFromHeader) release();
    else assertIntact();
    throw error;
  }
}

/** Pictures are read in sRGB, and maps as they are stored. */
export async function readAs(role: Role, image: OpenedImage, stored?: Raster): Promise<Raster> {
  const raster = await (image.readSrgb && !holdsNumbers(role) ? image.readSrgb() : (stored ?? image.read()));
  return { ...(role === 'normal' && image.lacksBlue ? withZRebuilt(raster) : raster), layers: image.layers };
}

export function factsOf({ format, hdr, layers, omitted }: OpenedImage, raster: Raster): ImageFacts {
  const { width, height } = raster;
  return {
    format,
    width,
    height,
    frames: framesOf(raster),
    depth: depthOf(raster),
    hasAlpha: hasAlphaChannel(raster),
    hdr,
    layers,
    omitted,
  };
}
