import picomatch from 'picomatch/posix';

export type Matcher = (path: string) => boolean;

const tidy = (glob: string): string => glob.normalize().replace(/^(\.?\/)+|\/+$/g, '');

function anyOf(globs: string[]): Matcher {
  const patterns = globs.map(tidy).flatMap((glob) => {
    // Brackets in "icon (1).png" are part of a name, and a name with no wildcard may be a folder's.
    const plain = glob.replace(/[()|+]/g, '\\$&');
    if (plain === '' || plain === '.') return '**';
    return /[*?][^/]*$/.test(plain) ? plain : [plain, `${plain}/**`];
  });
  return picomatch(patterns, { nocase: true, dot: true, noextglob: true, nonegate: true });
}

/** For composed paths with forward slashes. A glob that begins with "!" leaves out what it matches. */
export function matcherOf(globs: string[]): Matcher {
  const wanted = globs.filter((glob) => !glob.startsWith('!'));
  const isWanted = anyOf(wanted.length === 0 && globs.length > 0 ? ['**'] : wanted);
  const isLeftOut = anyOf(globs.flatMap((glob) => (glob.startsWith('!') ? glob.slice(1) : [])));
  return (path) => isWanted(path) && !isLeftOut(path);
}
