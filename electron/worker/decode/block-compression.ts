import type { Raster } from '../raster.ts';

/** Turns one stored block into its 4×4 pixels. */
export interface BlockCodec {
  blockBytes: number;
  channels: Raster['channels'];
  lacksBlue?: boolean;
  decode(bytes: Buffer, at: number, pixels: Uint8Array): void;
}

const palette = new Uint8Array(16);

function setEndColour(slot: number, packed: number): void {
  const [red, green, blue] = [packed >> 11, (packed >> 5) & 63, packed & 31];
  palette[slot] = (red << 3) | (red >> 2);
  palette[slot + 1] = (green << 2) | (green >> 4);
  palette[slot + 2] = (blue << 3) | (blue >> 2);
}

/** Two colours, two between them, and a two-bit index a pixel. Only BC1 may trade one of them for a hole. */
function decodeColours(bytes: Buffer, at: number, pixels: Uint8Array, mayHaveHoles: boolean): void {
  const first = bytes.readUInt16LE(at);
  const second = bytes.readUInt16LE(at + 2);
  const holes = mayHaveHoles && first <= second;
  setEndColour(0, first);
  setEndColour(4, second);
  for (let channel = 0; channel < 3; channel++) {
    const from = palette[channel]!;
    const to = palette[4 + channel]!;
    palette[8 + channel] = holes ? (from + to) / 2 : (2 * from + to) / 3;
    palette[12 + channel] = holes ? 0 : (from + 2 * to) / 3;
  }
  for (let to = 0, indices = bytes.readInt32LE(at + 4); to < 64; to += 4, indices >>= 2) {
    const slot = (indices & 3) * 4;
    pixels[to] = palette[slot]!;
    pixels[to + 1] = palette[slot + 1]!;
    pixels[to + 2] = palette[slot + 2]!;
    pixels[to + 3] = holes && slot === 12 ? 0 : 255;
  }
}

/** One channel: two values, a ramp between them, and a three-bit index a pixel. Signed values come with zero at 128. */
function decodeRamp(bytes: Buffer, at: number, pixels: Uint8Array, channel: number, signed = false): void {
  const first = bytes[at]! ^ (signed ? 128 : 0);
  const second = bytes[at + 1]! ^ (signed ? 128 : 0);
  const steps = first > second ? 7 : 5;
  palette[0] = first;
  palette[1] = second;
  palette[6] = 0;
  palette[7] = 255;
  for (let step = 1; step < steps; step++) palette[step + 1] = ((steps - step) * first + step * second) / steps;
  const channels = pixels.length / 16;
  for (let pixel = 0, indices = 0; pixel < 16; pixel++, indices >>= 3) {
    if (pixel % 8 === 0) indices = bytes.readUIntLE(at + (pixel ? 5 : 2), 3);
    pixels[pixel * channels + channel] = palette[indices & 7]!;
  }
}

export const bc1: BlockCodec = {
  blockBytes: 8,
  channels: 4,
  decode: (bytes, at, pixels) => decodeColours(bytes, at, pixels, true),
};

export const bc2: BlockCodec = {
  blockBytes: 16,
  channels: 4,
  decode(bytes, at, pixels) {
    decodeColours(bytes, at + 8, pixels, false);
    for (let pixel = 0; pixel < 16; pixel++)
      pixels[pixel * 4 + 3] = ((bytes[at + (pixel >> 1)]! >> ((pixel & 1) * 4)) & 15) * 17;
  },
};

export const bc3: BlockCodec = {
  blockBytes: 16,
  channels: 4,
  decode(bytes, at, pixels) {
    decodeColours(bytes, at + 8, pixels, false);
    decodeRamp(bytes, at, pixels, 3);
  },
};

export function bc4(signed: boolean): BlockCodec {
  return { blockBytes: 8, channels: 1, decode: (bytes, at, pixels) => decodeRamp(bytes, at, pixels, 0, signed) };
}

/** Blue is not stored, and reads as zero. */
export function bc5(signed: boolean): BlockCodec {
  return {
    blockBytes: 16,
    channels: 3,
    lacksBlue: true,
    decode(bytes, at, pixels) {
      decodeRamp(bytes, at, pixels, 0, signed);
      decodeRamp(bytes, at + 8, pixels, 1, signed);
    },
  };
}

export function decodeBlocks(
  bytes: Buffer,
  width: number,
  height: number,
  { blockBytes, channels, decode }: BlockCodec,
): Raster {
  const data = new Uint8Array(width * height * channels);
  const pixels = new Uint8Array(16 * channels);
  for (let top = 0, at = 0; top < height; top += 4) {
    for (let left = 0; left < width; left += 4, at += blockBytes) {
      decode(bytes, at, pixels);
      const rowSamples = Math.min(4, width - left) * channels;
      for (let y = 0; y < 4 && top + y < height; y++) {
        const to = ((top + y) * width + left) * channels;
        for (let sample = 0; sample < rowSamples; sample++) data[to + sample] = pixels[y * 4 * channels + sample]!;
      }
    }
  }
  return { data, width, height, channels };
}
