interface Cause {
  title: string;
  advice: string;
  /** A transient fault is retried by itself; the rest wait for a person. */
  isTransient: boolean;
}

export const causes = {
  empty: { title: 'Empty file', advice: 'Save or copy the file again, then replace it here.', isTransient: false },
  incomplete: {
    title: 'Incomplete file',
    advice: 'The save or copy was cut short. Copy the file again, then replace it here.',
    isTransient: false,
  },
  corrupt: {
    title: 'Damaged file',
    advice: 'Open it in the program that made it and save it again.',
    isTransient: false,
  },
  'not-an-image': {
    title: 'Not an image',
    advice: 'Check what the file really is, then replace or delete it.',
    isTransient: false,
  },
  'lfs-pointer': {
    title: 'Git LFS pointer',
    advice: 'Run "git lfs pull" in the repository, then import it again.',
    isTransient: false,
  },
  unsupported: {
    title: 'Format not supported',
    advice: 'Export it as PNG, TGA or EXR, and import that.',
    isTransient: false,
  },
  'no-composite': {
    title: 'PSD without a flattened picture',
    advice: 'Save it again with "Maximize compatibility" on.',
    isTransient: false,
  },
  'too-large': { title: 'Too large', advice: 'Split it into tiles, or save a smaller copy.', isTransient: false },
  'unsuitable-settings': {
    title: 'Settings do not suit it',
    advice: 'Choose another codec, or a smaller size.',
    isTransient: false,
  },
  'original-damaged': {
    title: 'Stored original is damaged',
    advice: 'Use Verify and repair, or replace the source.',
    isTransient: false,
  },
  'encode-failed': {
    title: 'A variant could not be made',
    advice: 'Retry. If it fails again, try another format in the recipe.',
    isTransient: true,
  },
  'read-failed': {
    title: 'Stored original could not be read',
    advice: "Check the library's drive, then retry.",
    isTransient: true,
  },
  'worker-crashed': {
    title: 'Crashed while processing',
    advice: 'Retry. If it crashes again, save the file afresh as PNG.',
    isTransient: true,
  },
  'timed-out': {
    title: 'Took too long',
    advice: 'Retry when the machine is less busy, or save the file afresh as PNG.',
    isTransient: true,
  },
  'out-of-memory': {
    title: 'Ran out of memory',
    advice: 'Close other programs and retry, or save a smaller copy.',
    isTransient: true,
  },
  internal: {
    title: 'A fault in Artkiln',
    advice: 'The file may be fine. Retry, and if it fails again, report it with the log file.',
    isTransient: true,
  },
} as const satisfies Record<string, Cause>;

export type ErrorCode = keyof typeof causes;

export interface Failure {
  code: ErrorCode;
  message: string;
}

/** An asset in error, as a report names it. */
export type AssetFailure = Failure & { id: number; name: string };

export const isFaultOfFile = ({ code }: Failure): boolean => !causes[code].isTransient;

/** A fault of one asset, with a plain sentence for its owner. */
export class AssetError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function failureOf(error: unknown, fallback: ErrorCode): Failure {
  if (error instanceof AssetError) return { code: error.code, message: error.message };
  return { code: fallback, message: `${causes[fallback].title}: ${messageOf(error).split('\n')[0]}` };
}
