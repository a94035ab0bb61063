import picomatch from 'picomatch/posix';

export type Matcher = (path: string) => boolean;

const tidy = (glob: string): string => glob.normalize().replace(/^(\.?\/)+|\/+$/g, '');

/** Looked up, not tried in turn, since a rule from Fit to Budget can name thousands of files. */
function anyPathOf(paths: string[]): Matcher {
  const known = new Set(paths.map((path) => path.toLowerCase()));
  return (path) => {
    const folded = path.toLowerCase();
    for (let end = folded.length; end > 0; end = folded.lastIndexOf('/', end - 1))
      if (known.has(folded.slice(0, end))) return true;
    return false;
  };
}

function anyOf(globs: string[]): Matcher {
  const { paths, wild = [] } = Object.groupBy(globs.map(tidy), (glob) =>
    /[*?[{]|^\.?$/.test(glob) ? 'wild' : 'paths',
  );
  const patterns = wild.flatMap((glob) => {
    // Brackets in "icon (1).png" are part of a name, and a name with no wildcard may be a folder's.
    const plain = glob.replace(/[()|+]/g, '\\$&');
    if (plain === '' || plain === '.') return '**';
    return /[*?][^/]*$/.test(plain) ? plain : [plain, `${plain}/**`];
  });
  const isMatched = picomatch(patterns, { nocase: true, dot: true, noextglob: true, nonegate: true });
  const isNamed = paths && anyPathOf(paths);
  return (path) => isNamed?.(path) || isMatched(path);
}

/** For composed paths with forward slashes. A glob that begins with "!" leaves out what it matches. */
export function matcherOf(globs: string[]): Matcher {
  const wanted = globs.filter((glob) => !glob.startsWith('!'));
  const isWanted = anyOf(wanted.length === 0 && globs.length > 0 ? ['**'] : wanted);
  const isLeftOut = anyOf(globs.flatMap((glob) => (glob.startsWith('!') ? glob.slice(1) : [])));
  return (path) => isWanted(path) && !isLeftOut(path);
}
