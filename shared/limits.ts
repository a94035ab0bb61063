export const MAX_FILE_BYTES = 2 ** 31;
/** Counted over all frames of an animation. */
export const MAX_PIXELS = 16384 * 16384;
export const MAX_SIDE = 65535;
export const MAX_WORKERS = 64;
