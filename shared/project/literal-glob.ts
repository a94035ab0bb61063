/** A glob for this one path. Backslashes are separators, so wildcards are put in brackets instead. */
export const globFor = (path: string): string => path.replace(/[*?[{]/g, '[$&]').replace(/^!/, './!');

export const pathOfGlob = (glob: string): string => glob.replace(/^\.\//, '').replace(/\[([*?[{])\]/g, '$1');
