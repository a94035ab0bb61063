import { hierarchy, treemap, type HierarchyRectangularNode } from 'd3-hierarchy';
import type { Size } from '../../shared/model.ts';
import { sum } from '../../shared/numbers.ts';
import type { Cost, ListedFile } from '../../shared/report/model.ts';
import { groupLabels } from '../../shared/report/words.ts';
import { baseName, counted } from '../../shared/words.ts';

export interface Tile {
  key: string;
  label: string;
  cost: number;
  /** Where it is of one role. */
  role?: ListedFile['role'];
  /** What a click opens. The small ones that are shown as one open nothing. */
  opens?: { file: ListedFile } | { folder: string } | { role: ListedFile['role'] };
  children?: Tile[];
}

export const HEADING = 22;
/** In square pixels. It bounds how many tiles there are, however many files. */
const LEAST_AREA = 900;

const totalOf = (tiles: Tile[]): number => sum(tiles.map(({ cost }) => cost));

/** Lays out a folder's files two levels deep, by folder or by role. */
export function layOut(
  files: ListedFile[],
  { folder, measure, grouping }: { folder: string; measure: keyof Cost; grouping: 'folder' | 'role' },
  { width, height }: Size,
): HierarchyRectangularNode<Tile>[] {
  const costIn = (group: ListedFile[]): number => sum(group.map((file) => file[measure]));
  const leastCost = (costIn(files) * LEAST_AREA) / (width * height);
  const roleOf = (group: ListedFile[]): Tile['role'] =>
    group.every(({ role }) => role === group[0]!.role) ? group[0]!.role : undefined;
  const fileTile = (file: ListedFile): Tile => ({
    key: file.file,
    label: baseName(file.file),
    cost: file[measure],
    role: file.role,
    opens: { file },
  });

  function trimmed(tiles: Tile[], key: string): Tile[] {
    const { large = [], small = [] } = Object.groupBy(
      tiles.filter(({ cost }) => cost > 0),
      ({ cost }) => (cost >= leastCost ? 'large' : 'small'),
    );
    const rest =
      small.length > 1
        ? [{ key: `${key}//`, label: counted(small.length, 'smaller item'), cost: totalOf(small) }]
        : small;
    return [...large.sort((a, b) => b.cost - a.cost), ...rest];
  }

  function tilesIn(group: ListedFile[], parent: string, depth: number): Tile[] {
    const start = parent ? parent.length + 1 : 0;
    const byChild = Map.groupBy(group, ({ file }) =>
      file.includes('/', start) ? file.slice(0, file.indexOf('/', start)) : '',
    );
    const tiles = [...byChild].flatMap(([path, inside]): Tile[] => {
      if (!path) return inside.map(fileTile);
      const cost = costIn(inside);
      const children = depth > 1 && cost > 6 * leastCost ? tilesIn(inside, path, depth - 1) : undefined;
      return [
        { key: `${path}/`, label: `${baseName(path)}/`, cost, role: roleOf(inside), opens: { folder: path }, children },
      ];
    });
    return trimmed(tiles, parent);
  }

  const byRole = (): Tile[] =>
    [...Map.groupBy(files, ({ role }) => role)].map(([role, group]) => {
      const cost = costIn(group);
      const children = cost > 6 * leastCost ? trimmed(group.map(fileTile), role) : undefined;
      return { key: `/${role}`, label: groupLabels[role], cost, role, opens: { role }, children };
    });

  const children = grouping === 'role' ? trimmed(byRole(), '/') : tilesIn(files, folder, 2);
  const root = hierarchy<Tile>({ key: '', label: '', cost: 0, children }).sum((tile) =>
    tile.children ? 0 : tile.cost,
  );
  return treemap<Tile>()
    .size([width, height])
    .round(true)
    .paddingInner(({ depth }) => (depth === 0 ? 4 : 2))
    .paddingTop(({ depth }) => (depth === 0 ? 0 : HEADING))(root)
    .descendants()
    .slice(1);
}
