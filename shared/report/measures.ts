/** What a project's analysis learns of a picture's content, for the report. */
export interface Measures {
  /** Equal for equal pixels, whatever the file's format. */
  pixels: string;
  /** The mean squared error, in 8-bit steps, at half the size, at a quarter, and so on. */
  losses: number[];
  /** One colour all over. */
  isFlat?: true;
  /** It shows the same picture at a size this many times smaller. */
  upscaledBy?: number;
}

/** Raise it whenever the same pixels would be measured differently. */
export const MEASURES_VERSION = 2;

/** One block of a GPU format. */
const FLAT_SIDE = 4;

/** The least longest side that shows all that a picture holds. */
export function neededSide(longest: number, measures: Measures | undefined): number {
  return measures?.isFlat ? Math.min(longest, FLAT_SIDE) : Math.ceil(longest / (measures?.upscaledBy ?? 1));
}

/** The error at a size `factor` times smaller. What an upscaled picture can spare costs next to nothing. */
export function lossAt({ losses, isFlat, upscaledBy = 1 }: Measures, factor: number): number {
  const curve = (times: number): number => {
    const level = Math.min(losses.length, Math.max(0, Math.log2(times)));
    const [below, above] = [losses[Math.floor(level) - 1] ?? 0, losses[Math.ceil(level) - 1] ?? 0];
    return below + (above - below) * (level % 1);
  };
  return isFlat ? 0 : curve(factor) - 0.99 * curve(Math.min(factor, upscaledBy));
}
