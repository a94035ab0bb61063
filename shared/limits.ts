import { MiB } from './numbers.ts';

/** Electron cannot allocate the last few MiB below 2 GiB. A file is held in one array, and so are its decoded pixels. */
export const MAX_ARRAY_BYTES = 2040 * MiB;
export const MAX_FILE_BYTES = MAX_ARRAY_BYTES;
/** Counted over all frames of an animation. */
export const MAX_PIXELS = 16384 * 16384;
export const MAX_SIDE = 65535;
/** A browser cannot hold much more in one image. */
export const LONGEST_PREVIEW_SIDE = 8192;
export const MAX_WORKERS = 64;
/** Errors that matter are a few levels, which would not show in a difference picture. */
export const DIFFERENCE_GAIN = 8;
