import { messageOf } from '../../../shared/errors.ts';

/** The library cannot be opened, or cannot do what was asked. The message is for the user. */
export class LibraryError extends Error {}

export function codeOf(error: unknown): string {
  return String((error as { code?: unknown } | null)?.code ?? '');
}

const driveProblems = {
  full: [/^(ENOSPC|EDQUOT|SQLITE_FULL|SQLITE_IOERR_SHMSIZE)/, "The library's disk is full. Free some space."],
  'read-only': [
    /^(EROFS|EACCES|EPERM|SQLITE_READONLY|SQLITE_PERM)/,
    'The library is read-only. Allow writing to its folder.',
  ],
  gone: [
    /^(ENOENT|ENOTDIR|ENODEV|ENXIO|ESTALE)/,
    "The library's folder is gone. Reconnect its drive, or move it back.",
  ],
  unopenable: [
    /^SQLITE_CANTOPEN/,
    "The library's database cannot be opened. Check that its folder is there and can be written to.",
  ],
  damaged: [
    /^SQLITE_(CORRUPT|NOTADB)/,
    "The library's database is damaged. It has been left as it is: restore it from a backup.",
  ],
  locked: [/^SQLITE_BUSY/, 'Another program is keeping the library locked.'],
  failing: [/^(EIO|SQLITE_IOERR)/, "The library's drive reported an error. Check the drive."],
  network: [null, 'It is on a network drive, where its database would be damaged. Copy it to a local drive.'],
} as const;

type DriveProblem = keyof typeof driveProblems;

/** Something is wrong with the library's own storage, which is no fault of any asset. */
export class DriveFault extends Error {
  readonly problem: DriveProblem;

  constructor(problem: DriveProblem, options?: ErrorOptions) {
    super(driveProblems[problem][1], options);
    this.problem = problem;
  }
}

/** Null for an error that is not known to be the drive's. */
export function driveProblemOf(error: unknown): DriveProblem | null {
  if (error instanceof DriveFault) return error.problem;
  const problems = Object.keys(driveProblems) as DriveProblem[];
  return problems.find((problem) => driveProblems[problem][0]?.test(codeOf(error))) ?? null;
}

/** Words for a failed read or write of the library itself. */
export function explainStorageFault(error: unknown): string {
  const problem = driveProblemOf(error);
  return problem ? driveProblems[problem][1] : messageOf(error);
}

/** Words for a failed read or write of one of the user's own files. */
export function explainFileFault(error: unknown): string {
  const known: Record<string, string> = {
    ENOENT: 'No such file or folder.',
    EACCES: 'Permission denied.',
    EPERM: 'Permission denied.',
    EROFS: 'The drive is read-only.',
    ENOSPC: 'The disk is full.',
    SQLITE_FULL: 'The disk is full.',
    EBUSY: 'Another program has the file locked.',
    ELOOP: 'The link leads back to itself.',
    ENAMETOOLONG: 'The path is too long.',
    ENOTDIR: 'A file stands where a folder is needed.',
    EEXIST: 'A file stands where a folder is needed.',
    EISDIR: 'A folder stands where a file is needed.',
  };
  return known[codeOf(error)] ?? messageOf(error);
}
