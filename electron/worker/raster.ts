import type { Layers, ValueRange } from '../../shared/model.ts';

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
  layers?: Layers;
  /** Where floats were rescaled to fit: the values that 0 and full scale stand for. */
  range?: ValueRange;
}

/** True values, with a plane for each of a `Raster`'s channels, because no one array can hold the largest images. */
export interface FloatImage {
  planes: Float32Array[];
  width: number;
  height: number;
  /** Colour is light that already has alpha in it, as in an EXR, and may be there where alpha is 0. */
  premultiplied: boolean;
  /** Every value fits a half float. */
  isHalf: boolean;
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
  /** A cube map's faces or an array's slices, one under another. `height` is that of them all. */
  layers?: Layers;
  /** A sentence on what the file holds beyond what is read, such as further pages. */
  omitted?: string;
  /** The format has only red and green, as BC5 has, so blue says nothing. */
  lacksBlue?: boolean;
  /** Present where `hdr` is set. */
  readFloats?(): Promise<FloatImage>;
  /** The numbers as stored: no profile and no tone curve. Floats come as 16 bits. */
  read(): Promise<Raster>;
  /** The picture in sRGB. Absent where that is what `read` gives. */
  readSrgb?(): Promise<Raster>;
}
