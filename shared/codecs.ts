export const gpuFormats = ['dds', 'ktx2'] as const;
export type GpuFormat = (typeof gpuFormats)[number];

// prettier-ignore
export const codecs = [
  'bc1', 'bc3', 'bc4', 'bc5', 'bc6h', 'bc7', 'uastc', 'etc1s', 'astc4x4', 'astc6x6', 'astc8x8', 'none',
] as const;
export type Codec = (typeof codecs)[number];

export const codecsIn: Record<GpuFormat, readonly Codec[]> = {
  dds: ['bc1', 'bc3', 'bc4', 'bc5', 'bc6h', 'bc7', 'none'],
  ktx2: codecs,
};

/** A square of texels, and what it takes on a GPU. ETC1S doubles with alpha, and `none` grows with depth. */
export const blockOf: Record<Codec, { side: number; bytes: number }> = {
  bc1: { side: 4, bytes: 8 },
  bc3: { side: 4, bytes: 16 },
  bc4: { side: 4, bytes: 8 },
  bc5: { side: 4, bytes: 16 },
  bc6h: { side: 4, bytes: 16 },
  bc7: { side: 4, bytes: 16 },
  uastc: { side: 4, bytes: 16 },
  etc1s: { side: 4, bytes: 8 },
  astc4x4: { side: 4, bytes: 16 },
  astc6x6: { side: 6, bytes: 16 },
  astc8x8: { side: 8, bytes: 16 },
  none: { side: 1, bytes: 4 },
};

export function isGpuFormat(format: string): format is GpuFormat {
  return (gpuFormats as readonly string[]).includes(format);
}

export function codecLabel(codec: Codec): string {
  return codec === 'none' ? 'Uncompressed' : codec.toUpperCase().replace(/(\d)X/, ' $1×');
}

/** Why a format cannot take a codec, if it cannot. Formats that have no codecs pay it no heed. */
export function codecProblem(format: string, codec: Codec | undefined): string | undefined {
  if (!codec || !isGpuFormat(format) || codecsIn[format].includes(codec)) return undefined;
  return `A ${format.toUpperCase()} file cannot hold ${codec}. Use ktx2, or one of ${codecsIn[format].join(', ')}.`;
}
