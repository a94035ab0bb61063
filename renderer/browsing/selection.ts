import { create } from 'zustand';
import type { ListPlace } from '../../shared/model.ts';
import { clamp } from '../../shared/numbers.ts';
import { call } from '../ipc/api.ts';
import { useLooks } from '../ui/looks.ts';
import { currentQuery, useList, type List } from './list.ts';

/** Ids only. A place in the list changes with every sort, import and undo, so it is asked for at the moment of use. */
interface Selection {
  selected: ReadonlySet<number>;
  /** Where the arrow keys start from. It may be unselected, or have left the list. */
  cursor: number | null;
  /** Where a Shift selection starts from. */
  anchor: number | null;
  /** The large preview is open, on the one selected asset. */
  isExpanded: boolean;
  /** A place for the grid to bring into view. */
  reveal: { index: number } | null;
}

export type SelectMode = 'only' | 'toggle' | 'range';

const MOST_HURRIED = 64;
const PROMPT_MS = 300;
const nothing: Selection = { selected: new Set(), cursor: null, anchor: null, isExpanded: false, reveal: null };

export const useSelection = create<Selection>(() => nothing);
const { getState, setState } = useSelection;

let lastTurn: Promise<unknown> = Promise.resolve();

/** One step at a time, in the order asked, so that a command never overtakes the click before it. */
function inTurn<Result>(step: () => Promise<Result> | Result): Promise<Result> {
  const turn = lastTurn.then(step);
  lastTurn = turn.catch(() => {});
  return turn;
}

const placeOf = async (id: number | null): Promise<ListPlace | null> =>
  id === null ? null : call('placeInList', currentQuery(), id);

async function rangeTo(id: number): Promise<number[]> {
  const [from, to] = await Promise.all([placeOf(getState().anchor), placeOf(id)]);
  if (!from || !to?.isListed) return [id];
  // An anchor that has left the list stands between two places.
  const start = !from.isListed && to.index < from.index ? from.index - 1 : from.index;
  return call('assetIds', currentQuery(), Math.min(start, to.index), Math.abs(start - to.index) + 1);
}

async function apply(id: number, mode: SelectMode, reveal: Selection['reveal']): Promise<void> {
  const { selected, anchor } = getState();
  const one = new Set([id]);
  const next =
    mode === 'range' ? new Set(await rangeTo(id)) : mode === 'only' ? one : selected.symmetricDifference(one);
  setState({ selected: next, cursor: id, anchor: mode === 'range' ? (anchor ?? id) : id, reveal });
  void call('hurry', [...next].slice(0, MOST_HURRIED));
}

/** Past the end, it takes the last. False for an empty list. */
async function applyAt(wanted: number, mode: SelectMode): Promise<boolean> {
  const { total } = await call('assetPage', currentQuery(), 0, 0);
  const index = clamp(wanted, 0, Math.max(0, total - 1));
  const [id] = await call('assetIds', currentQuery(), index, 1);
  if (id !== undefined) await apply(id, mode, { index });
  return id !== undefined;
}

export const select = (id: number, mode: SelectMode = 'only'): Promise<void> => inTurn(() => apply(id, mode, null));

/** Selects one that may be anywhere in the list, and scrolls to it. */
export function selectAndReveal(id: number): Promise<void> {
  return inTurn(async () => apply(id, 'only', await placeOf(id)));
}

/** Moves the cursor by some places. An infinite step goes to an end. */
export function step(places: number, mode: SelectMode = 'only'): Promise<boolean> {
  return inTurn(async () => {
    const from = await placeOf(getState().cursor);
    if (!from) return applyAt(places === Infinity ? places : 0, mode);
    // The asset that took the cursor's place is already one step on.
    return applyAt(from.index + (!from.isListed && places > 0 ? places - 1 : places), mode);
  });
}

export function selectAll(): Promise<void> {
  return inTurn(async () => {
    if (getState().isExpanded) return;
    setState({ selected: new Set(await call('assetIds', currentQuery(), 0, undefined)) });
    document.getElementById('asset-grid')?.focus();
  });
}

export function clearSelection(): void {
  setState(nothing);
  void inTurn(() => setState(nothing));
}

/**
 * What a command acts on: the selection, less whatever has left the list. The large preview keeps its asset, which
 * is still on screen.
 */
export const highlighted = (): Promise<number[]> => inTurn(listedSelection);

async function listedSelection(): Promise<number[]> {
  const { selected, isExpanded } = getState();
  if (selected.size === 0) return [];
  const ids = await call('listedAmong', isExpanded ? { shelf: trashIfOpen() } : currentQuery(), [...selected]);
  if (ids.length < selected.size) setState({ selected: new Set(ids), isExpanded: false });
  return ids;
}

const trashIfOpen = (): 'trash' | undefined => (useList.getState().place.shelf === 'trash' ? 'trash' : undefined);

/** Assets that a command is taking out of the list. */
const leaving = new Set<number>();

/** Selects the asset that has the place of a selection that has left, unless the user has moved on meanwhile. */
async function selectSuccessor({ selected, cursor }: Selection, list: List): Promise<void> {
  const now = getState();
  if (useList.getState() !== list || now.cursor !== cursor || !now.selected.isSubsetOf(selected)) return;
  const [first = null] = selected;
  const places = await Promise.all([placeOf(first), placeOf(cursor !== null && selected.has(cursor) ? cursor : first)]);
  const index = Math.min(...places.map((place) => place?.index ?? Infinity));
  if (!(await applyAt(index, 'only'))) setState(nothing);
}

/**
 * Has `remove` take what is highlighted out of the list, and selects the asset that has its place. Returns those that
 * left: none if `remove` declines, or if they are already on their way.
 */
export async function leaveList(remove: (ids: number[]) => Promise<boolean>): Promise<number[]> {
  const { left } = await inTurn(async () => {
    const ids = (await listedSelection()).filter((id) => !leaving.has(id));
    if (ids.length === 0) return { left: ids };
    const [selection, list] = [getState(), useList.getState()];
    for (const id of ids) leaving.add(id);
    let hasTurn = true;
    let movingOn: Promise<void> | undefined;
    const run = async (): Promise<number[]> => {
      if (!(await remove(ids))) return [];
      const moveOn = (): Promise<void> => selectSuccessor(selection, list);
      await (hasTurn ? (movingOn = moveOn()) : inTurn(moveOn));
      return ids;
    };
    const running = run().finally(() => ids.forEach((id) => leaving.delete(id)));
    // A prompt write keeps the turn, so that the next key acts on the next asset. Keys held up behind a slow one would
    // act on assets that the user never saw highlighted.
    await Promise.race([running, new Promise((resolve) => setTimeout(resolve, PROMPT_MS))]);
    hasTurn = false;
    await movingOn;
    return { left: running };
  });
  return left;
}

export async function setExpanded(isExpanded: boolean): Promise<void> {
  await inTurn(() => {
    const { selected, cursor } = getState();
    const [shown] = cursor !== null && selected.has(cursor) ? [cursor] : selected;
    if (!isExpanded) setState({ isExpanded });
    else if (shown !== undefined) setState({ isExpanded, selected: new Set([shown]), cursor: shown, anchor: shown });
  });
  if (isExpanded) return;
  requestAnimationFrame(() => document.getElementById('asset-grid')?.focus());
  await highlighted();
}

// In another list the selection would be out of sight.
useList.subscribe(clearSelection);
useLooks.subscribe(({ sort }, before) => {
  if (sort === before.sort) return;
  void inTurn(async () => {
    const place = getState().selected.size > 0 && (await placeOf(getState().cursor));
    if (place) setState({ reveal: { index: place.index } });
  });
});
