export type Samples = Uint8Array | Uint16Array;

interface Animation {
  /** Milliseconds, one per frame. */
  delays: number[];
  /** 0 repeats for ever. */
  loop: number;
}

/** Upright pixels, top row first, interleaved, with straight alpha. The frames of an animation follow one another. */
export interface Raster {
  data: Samples;
  width: number;
  /** Of one frame. */
  height: number;
  /** Grey, grey and alpha, RGB, RGBA. */
  channels: 1 | 2 | 3 | 4;
  animation?: Animation;
}

/** An image whose header has been read and found within limits. No pixel has been allocated yet. */
export interface OpenedImage {
  /** In lower case, as told by content: `png`, `jpeg`, `tga`, `psd`, `exr`… */
  format: string;
  /** Upright, and of one frame. */
  width: number;
  height: number;
  frames: number;
  /** Decoded size of one pixel, in the widest form that decoding holds. */
  bytesPerPixel: number;
  /** Floating-point light, which `readSrgb` tone-maps. */
  hdr: boolean;
  /** The numbers as stored: no profile and no tone curve. Floats come as 16 bits. */
  read(): Promise<Raster>;
  /** The picture in sRGB. Absent where that is what `read` gives. */
  readSrgb?(): Promise<Raster>;
}
