import type { Animation, Sprite } from './model.ts';

export const stemOf = (name: string): string => name.replace(/\.[^./]+$/, '');

/** An animated image's first frame has the image's own name, so that every source is a frame. */
export const frameNameOf = (source: string, index: number): string => (index === 0 ? source : `${source}#${index}`);

/** `run_1`, `run-01`, `run1`, `run (1)` and `run/1` all belong to `run`. */
const NUMBERED = /^(.*?)[-_. /]?\(?(\d+)\)?$/s;

/** `sprites` are in the order of their names. Numbered files with nothing else in their path are called `unnamed`. */
export function animationsOf(sprites: Sprite[], unnamed: string): Animation[] {
  const numbered = sprites.flatMap(({ name, cut }) => {
    const [, run, number] = (cut.frames.length === 1 && NUMBERED.exec(stemOf(name))) || [];
    return number ? { name, run: run || unnamed, number: Number(number) } : [];
  });
  const animations = new Map<string, string[]>();
  for (const [run, files] of Map.groupBy(numbered, (file) => file.run))
    if (files.length > 1)
      animations.set(
        run,
        files.sort((a, b) => a.number - b.number).map(({ name }) => name),
      );
  for (const { name, cut } of sprites)
    if (cut.frames.length > 1)
      animations.set(
        animations.has(stemOf(name)) ? name : stemOf(name),
        cut.frames.map((_, index) => frameNameOf(name, index)),
      );
  return [...animations.keys()].sort().map((name) => ({ name, frames: animations.get(name)! }));
}
