/** A glob for this one path. Backslashes are separators, so wildcards are put in brackets instead, and "?" stands for one in a name. */
export const globFor = (path: string): string =>
  path
    .replace(/[*?[{]/g, '[$&]')
    .replace(/^!/, './!')
    .replaceAll('\\', '?');

export const pathOfGlob = (glob: string): string => glob.replace(/^\.\//, '').replace(/\[([*?[{])\]/g, '$1');
