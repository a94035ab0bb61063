import type { AssetQuery } from '../../../shared/model.ts';
import { fold } from '../disk/names.ts';
import { atOrBelow, LIST, type Connection } from './connection.ts';

type Clause = [sql: string, ...values: unknown[]];

/** Up to this many matches are fetched and then sorted. With more, walking an index that is already in order is quicker. */
const FEW = 1000;

export function assetsInFolder(db: Connection, folder: string): number {
  const [sql, ...values] = atOrBelow('path', folder);
  return db.value<number>(`SELECT total(assets) FROM folders WHERE ${sql}`, ...values)!;
}

/** The ids that hold all the longer terms, if they are few. The trigram index cannot find fewer than three characters. */
function fewMatching(db: Connection, terms: string[]): number[] | null {
  const phrases = terms.filter((term) => Array.from(term).length >= 3).map((term) => `"${term.replaceAll('"', '""')}"`);
  if (phrases.length === 0) return null;
  const ids = db.column<number>(
    'SELECT rowid FROM asset_search WHERE asset_search MATCH ? LIMIT ?',
    phrases.join(' '),
    FEW + 1,
  );
  return ids.length <= FEW ? ids : null;
}

/** The WHERE clause of a query, shaped so that SQLite takes the quickest way in. */
export function filterFor(
  db: Connection,
  { shelf, role, folder, cause, search = '' }: AssetQuery,
): { where: string; values: unknown[] } {
  const terms = fold(search)
    .split(/[\s\0]+/)
    .filter(Boolean);
  const matches = fewMatching(db, terms);
  const isSmallFolder = !!folder && assetsInFolder(db, folder) <= FEW;
  // A plus sign keeps SQLite off a column's indexes.
  const aside = matches || isSmallFolder ? '+' : '';
  const clauses: Clause[] = [[`${aside}trashed = ${+(shelf === 'trash')}`]];
  if (shelf === 'missing') clauses.push(['missing = 1']);
  else if (shelf && shelf !== 'trash') clauses.push([`${aside}status = ?`, shelf]);
  if (role) clauses.push([`${aside}role = ?`, role]);
  if (cause) clauses.push(['error_code = ?', cause]);
  if (folder) clauses.push(atOrBelow(isSmallFolder ? 'folder' : '+folder', folder));
  if (matches) clauses.push([`id IN ${LIST}`, JSON.stringify(matches)]);
  for (const term of terms) clauses.push(['instr(search_name, ?)', term]);
  return { where: clauses.map(([sql]) => sql).join(' AND '), values: clauses.flatMap(([, ...values]) => values) };
}
