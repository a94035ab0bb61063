import { createScanner, findNodeAtLocation, parseTree, type JSONPath, type Node } from 'jsonc-parser';

// jsonc-parser's own `modify` takes the comments beside an entry away with it, and spreads one-line rules over many.

/** On one line, as rules are usually written. */
export function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (typeof value !== 'object' || !value) return JSON.stringify(value);
  const entries = Object.entries(value).filter(([, each]) => each !== undefined);
  return `{ ${entries.map(([key, each]) => `${inline(key)}: ${inline(each)}`).join(', ')} }`;
}

const endOf = ({ offset, length }: Node): number => offset + length;
const spliced = (text: string, from: number, to: number, insert = ''): string =>
  text.slice(0, from) + insert + text.slice(to);
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))![0];
const endOfLine = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function without(text: string, entry: Node): string {
  const siblings = entry.parent!.children!;
  const [comma, previous] = [commaAfter(text, entry), siblings[siblings.indexOf(entry) - 1]];
  const rest = (comma === undefined ? text : spliced(text, comma, comma + 1)).slice(endOf(entry));
  const before = text.slice(0, entry.offset);
  const startsLine = /\n[ \t]*$/.test(before);
  const isAloneOnLine = startsLine && /^[ \t]*\r?\n/.test(rest);
  const edited = isAloneOnLine
    ? before.replace(/\r?\n[ \t]*$/, '') + rest.replace(/^[ \t]+/, '')
    : startsLine || !previous
      ? before + rest.replace(/^[ \t]+/, '')
      : before.replace(/[ \t]+$/, '') + rest;
  const spare = comma === undefined && previous ? commaAfter(text, previous) : undefined;
  return spare === undefined ? edited : spliced(edited, spare, spare + 1);
}

function withLast(text: string, holder: Node, entry: string): string {
  const [last, close] = [holder.children!.at(-1), endOf(holder) - 1];
  const comma = last && commaAfter(text, last);
  const end = text.slice(0, close).trimEnd().length;
  const indent = indentAt(text, holder.offset);
  const isSpread = text.slice(end, close).includes('\n');
  const lineBreak =
    endOfLine(text) +
    (last && text.slice(holder.offset, last.offset).includes('\n')
      ? indentAt(text, last.offset)
      : indent + (indent || '  '));
  if (!last)
    return spliced(text, end, isSpread ? end : close, lineBreak + entry + (isSpread ? '' : endOfLine(text) + indent));
  const edited = spliced(text, end, end, (isSpread ? lineBreak : ' ') + entry + (comma ? ',' : ''));
  return comma ? edited : spliced(edited, endOf(last), endOf(last), ',');
}

/** Sets or, with undefined, removes one value, and touches nothing else. An index of -1 adds to a list. */
export function withValue(text: string, path: JSONPath, value: unknown): string {
  const tree = parseTree(text, [], { allowTrailingComma: true })!;
  const node = findNodeAtLocation(tree, path);
  if (value === undefined) return node ? without(text, node.parent!.type === 'property' ? node.parent! : node) : text;
  if (node) return spliced(text, node.offset, endOf(node), inline(value));
  const [holder, key] = [findNodeAtLocation(tree, path.slice(0, -1))!, path.at(-1)];
  if (holder.type === 'array') return withLast(text, holder, inline(value));
  if (!Array.isArray(value) || typeof value[0] !== 'object')
    return withLast(text, holder, `${inline(key)}: ${inline(value)}`);
  return value.reduce((edited: string, each) => withValue(edited, [...path, -1], each), withValue(text, path, []));
}
