import type { PathProblem } from '../../shared/model.ts';

export const EXIT = { ok: 0, failed: 1, usage: 2 } as const;

/** What a command has to say. `json` is printed with --json, and `lines` without. */
export interface Result {
  json: unknown;
  lines: string[];
  failed?: boolean;
}

/** A file's name may hold escape codes, which a terminal would obey. */
const asText = (line: string): string => line.replace(/[^\P{Cc}\t]/gu, '\uFFFD');

export function say(message: string): void {
  process.stderr.write(`${asText(message)}\n`);
}

export function sayProblems(problems: PathProblem[]): void {
  for (const { path, reason } of problems) say(`${path}: ${reason}`);
}

export function print({ json, lines }: Result, asJson: boolean): void {
  if (asJson && json === undefined) return;
  process.stdout.write(asJson ? `${JSON.stringify(json)}\n` : lines.map((line) => `${asText(line)}\n`).join(''));
}
