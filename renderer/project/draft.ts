import { meaningOf } from '../../shared/project/spellings.ts';

/** Each field as it is typed. An empty one sets nothing. */
export type Draft = Record<string, string>;
type Changes = Record<string, string | number | boolean | null>;

/** The file reads a bare number as bytes, but whoever types one this small means MiB. */
const LEAST_BYTES = 65_536;

export function draftOf(values: object = {}): Draft {
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, String(value)]));
}

function valueOf(key: string, text: string): Changes[string] {
  if (!text) return null;
  if (key === 'budget') return Number(text) < LEAST_BYTES ? `${text} MiB` : text;
  return meaningOf(text, key) as Changes[string];
}

/** Only the fields that were changed, so that the rest keep their spelling in the file. */
export function changesOf(before: Draft, typed: Draft): Changes {
  const changed = Object.entries(typed).filter(([key, text]) => text.trim() !== (before[key] ?? ''));
  return Object.fromEntries(changed.map(([key, text]) => [key, valueOf(key, text.trim())]));
}
