import { messageOf } from '../../shared/errors.ts';

/** The library cannot be opened, or cannot do what was asked. The message is for the user. */
export class LibraryError extends Error {}

export function codeOf(error: unknown): string {
  return String((error as { code?: unknown } | null)?.code ?? '');
}

const DAMAGED_DATABASE = /^SQLITE_(CORRUPT|NOTADB)/;

export const isDamagedDatabase = (error: unknown): boolean => DAMAGED_DATABASE.test(codeOf(error));

const explanations: [RegExp, string][] = [
  [/^(ENOSPC|EDQUOT|SQLITE_FULL|SQLITE_IOERR_SHMSIZE)/, "The library's disk is full. Free some space."],
  [/^(EROFS|EACCES|EPERM|SQLITE_READONLY|SQLITE_PERM)/, 'The library is read-only. Allow writing to its folder.'],
  [/^(ENOENT|ENOTDIR|ENODEV|ENXIO|ESTALE)/, "The library's folder is gone. Reconnect its drive, or move it back."],
  [
    /^SQLITE_CANTOPEN/,
    "The library's database cannot be opened. Check that its folder is there and can be written to.",
  ],
  [DAMAGED_DATABASE, "The library's database is damaged. It has been left as it is: restore it from a backup."],
  [/^SQLITE_BUSY/, 'Another program is keeping the library locked.'],
  [/^(EIO|SQLITE_IOERR)/, "The library's drive reported an error. Check the drive."],
];

/** Words for a failed read or write of the library itself. */
export function explainStorageFault(error: unknown): string {
  return explanations.find(([codes]) => codes.test(codeOf(error)))?.[1] ?? messageOf(error);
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
