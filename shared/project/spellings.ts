import { findingKinds } from '../report/model.ts';

/** Their values are names and paths, which are taken as they are written. */
const TEXT_KEYS = new Set(['$schema', 'target']);
const PATH_KEYS = new Set(['source', 'ignore', 'protect', 'out', 'match', 'atlas', ...findingKinds]);

const WORDS = new Map<string, unknown>(
  Object.entries({
    true: true,
    yes: true,
    on: true,
    false: false,
    no: false,
    off: false,
    jpg: 'jpeg',
    colour: 'color',
    pixijs: 'pixi',
  }),
);

/** In `"art\textures"`, `\t` is no tab. No name holds a control character, so only JSON's other escapes count. */
export function textOfLiteral(literal: string): string {
  return literal
    .slice(1, -1)
    .replace(
      /\\(?:([\\"/])|u([0-9a-f]{4}))/gi,
      (_escape, character?: string, code?: string) => character ?? String.fromCharCode(parseInt(code!, 16)),
    );
}

/** What a person meant by a string under some key: `"512"` is a number, and `"JPG"` is `"jpeg"`. */
export function meaningOf(text: string, key: string): unknown {
  if (key === 'atlas' && text.trim().toLowerCase() === 'false') return false;
  if (PATH_KEYS.has(key)) return text.trim().replaceAll('\\', '/');
  if (TEXT_KEYS.has(key)) return text;
  const word = text.trim().toLowerCase().replace(/\s+/g, ' ');
  const [, number, unit] = /^(\d+|\d*\.\d+) ?(px|%)?$/.exec(word) ?? [];
  if (number) return Number(number) / (unit === '%' && key !== 'quality' ? 100 : 1);
  return WORDS.get(word) ?? (key === 'format' ? word.replace(/^\./, '') : word);
}
