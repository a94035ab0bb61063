import { closest, distance } from 'fastest-levenshtein';
import {
  findNodeAtLocation,
  parseTree,
  printParseErrorCode,
  type JSONPath,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import * as v from 'valibot';
import { codecProblem } from '../codecs.ts';
import { findingKinds } from '../report/model.ts';
import { PROJECT_FILE } from './model.ts';
import { keysOf, listOf, projectSchema, type ProjectConfig } from './schema.ts';
import { meaningOf, textOfLiteral } from './spellings.ts';

/** Its message begins with the file and the line. */
export class ConfigError extends Error {}

export interface ReadConfig {
  text: string;
  config: ProjectConfig;
  /** Of the value at a path or, where there is none, of what would hold it. */
  lineOf(path: JSONPath): number;
}

export const placed = (line: number, sentence: string): string => `${PROJECT_FILE}, line ${line}: ${sentence}`;

const DEEPEST = 8;
const syntaxWords: Record<string, string> = {
  InvalidSymbol: 'Expected a name or text in straight double quotes, a number, true or false.',
  PropertyNameExpected: 'Expected a name in double quotes.',
  ValueExpected: 'Expected a value.',
  ColonExpected: 'Expected a colon after the name.',
  CommaExpected: 'Expected a comma before this.',
  CloseBraceExpected: 'Expected a closing }.',
  CloseBracketExpected: 'Expected a closing ].',
  EndOfFileExpected: 'Expected nothing after the last }.',
  UnexpectedEndOfComment: 'Expected */ to end this comment.',
  UnexpectedEndOfString: 'Expected a closing quote. A backslash just before one hides it.',
};

function suggestion(written: string, known: string[]): string {
  const plain = (word: string): string => word.toLowerCase().replace(/[^a-z0-9]/g, '');
  const [typed, candidates] = [plain(written).slice(0, 64), known.map(plain)];
  if (known.length === 0 || !typed) return '';
  const nearest = closest(typed, candidates);
  const meant =
    distance(typed, nearest) <= Math.max(1, typed.length / 3 + 0.7)
      ? nearest
      : candidates.find((word) => typed.length > 2 && (typed.includes(word) || word.includes(typed)));
  return meant ? ` Did you mean "${known[candidates.indexOf(meant)]}"?` : '';
}

function explainKey(path: JSONPath, isMissing: boolean): string {
  const key = String(path.at(-1));
  if (path[0] === 'dismiss' && path.length > 1)
    return `There is no finding "${key}".${suggestion(key, [...findingKinds]) || ` Expected one of ${findingKinds.join(', ')}.`}`;
  const level = path.length === 1 ? 'project' : path[0] === 'targets' ? 'target' : 'rule';
  if (isMissing) return `Expected "${key}": every ${level} needs one.`;
  const homes = Object.entries(keysOf).flatMap(([name, keys]) => (keys.includes(key) ? name : []));
  const hint =
    homes.length > 0 && !keysOf[level].includes(`${key}s`)
      ? ` It belongs ${homes[0] === 'project' ? 'at the top level' : `in a ${homes.join(' or a ')}`}.`
      : suggestion(key, keysOf[level]);
  return `A ${level} has no "${key}".${hint || ` Expected one of ${keysOf[level].join(', ')}.`}`;
}

function explain(issue: v.BaseIssue<unknown>, path: JSONPath): string {
  if (issue.type === 'strict_object' && issue.path?.at(-1)?.origin === 'key')
    return explainKey(path, issue.expected !== 'never');
  const subject = path.findLast((step) => typeof step === 'string');
  const words = [...issue.message.matchAll(/"([a-z0-9]+)"/g)].map(([, word]) => word!);
  const hint = typeof issue.input === 'string' ? suggestion(issue.input, words) : '';
  const written = (JSON.stringify(issue.input) ?? 'nothing').slice(0, 60);
  return `${subject ? `"${subject}"` : 'The file'} cannot be ${written}. Expected ${issue.message}.${hint}`;
}

class Reader {
  readonly #text: string;
  readonly #tree: Node;

  constructor(text: string) {
    this.#text = text;
    const errors: ParseError[] = [];
    const tree = this.#parse(errors);
    // A lone backslash is how Windows writes a path.
    const error = errors.find(({ error: code }) => !/Escape|Unicode/.test(printParseErrorCode(code)));
    if (/^<{7} /m.test(text)) this.#fail(text.search(/^<{7} /m), 'A merge conflict starts here. Resolve it.');
    if (!tree) this.#fail(0, 'Expected settings between { and }. "artkiln init" writes a first file.');
    if (error) this.#fail(error.offset, syntaxWords[printParseErrorCode(error.error)] ?? 'Expected valid JSON.');
    this.#tree = tree;
  }

  #parse(errors: ParseError[]): Node | undefined {
    try {
      return parseTree(this.#text, errors, { allowTrailingComma: true });
    } catch {
      return this.#fail(0, 'It is nested too deeply to be settings.');
    }
  }

  #lineAt(offset: number): number {
    return this.#text.slice(0, offset).split(/\r\n?|\n/).length;
  }

  #fail(offset: number, sentence: string): never {
    throw new ConfigError(placed(this.#lineAt(offset), sentence));
  }

  lineOf(path: JSONPath): number {
    const node = findNodeAtLocation(this.#tree, path);
    return node
      ? this.#lineAt((node.parent?.type === 'property' ? node.parent : node).offset)
      : this.lineOf(path.slice(0, -1));
  }

  value(node = this.#tree, key = '', depth = 0): unknown {
    if (depth > DEEPEST) this.#fail(node.offset, 'It is nested too deeply to be settings.');
    if (node.type === 'array') return node.children!.map((child) => this.value(child, key, depth + 1));
    if (node.type === 'object') return this.#object(node, depth);
    if (node.type !== 'string') return node.value;
    const text = textOfLiteral(this.#text.slice(node.offset, node.offset + node.length));
    if (/[\uFFFD\0]/.test(text)) this.#fail(node.offset, 'Some letters here cannot be read. Save the file as UTF-8.');
    return meaningOf(text, key);
  }

  #object(node: Node, depth: number): object {
    const entries = new Map<string, unknown>();
    for (const [name, value] of node.children!.map(({ children }) => children as [Node, Node])) {
      const key = name.value as string;
      if (entries.has(key)) this.#fail(name.offset, `"${key}" is given twice. Keep one.`);
      if (key in Object.prototype || key === 'prototype') this.#fail(name.offset, `"${key}" cannot be a name.`);
      entries.set(key, this.value(value, key, depth + 1));
    }
    return Object.fromEntries(entries);
  }
}

/** Reads `artkiln.json` as people write it, or throws a ConfigError. */
export function readConfig(text: string): ReadConfig {
  const reader = new Reader(text);
  const lineOf = (path: JSONPath): number => reader.lineOf(path);
  const fail = (path: JSONPath, sentence: string): never => {
    throw new ConfigError(placed(lineOf(path), sentence));
  };
  const value = reader.value();
  if (Array.isArray(value)) fail([], 'Expected settings between { and }.');
  if (Array.isArray((value as { targets?: unknown } | null)?.targets))
    fail(['targets'], 'Expected targets by name, such as { "pc": { "out": "build/pc" } }.');
  const { issues, output } = v.safeParse(projectSchema, value);
  if (issues) {
    // A mistyped key also leaves the right one missing, and is the better thing to hear of.
    const issue = issues.find(({ expected }) => expected === 'never') ?? issues[0];
    const path = issue.path?.map(({ key }) => key as string | number) ?? [];
    fail(path, explain(issue, path));
  }
  const config = output as ProjectConfig;
  const names = Object.keys(config.targets);
  if (names.length === 0) fail(['targets'], 'Expected at least one target, such as "pc": { "out": "build/pc" }.');
  for (const [index, rule] of config.rules?.entries() ?? []) {
    const unknown = listOf(rule.target).find((name) => !names.includes(name));
    if (unknown) fail(['rules', index, 'target'], noSuchTarget(unknown, names));
  }
  const layers = [
    ...names.map((name) => [['targets', name], config.targets[name]!] as const),
    ...(config.rules ?? []).map((rule, index) => [['rules', index], rule] as const),
  ];
  for (const [path, { format = '', codec }] of layers) {
    const problem = codecProblem(format, codec);
    if (problem) fail([...path, 'codec'], problem);
  }
  return { text, config, lineOf };
}

export function noSuchTarget(name: string, names: string[]): string {
  return `There is no target "${name}".${suggestion(name, names) || ` Expected one of ${names.join(', ')}.`}`;
}
