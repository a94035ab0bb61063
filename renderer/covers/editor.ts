import { create } from 'zustand';
import type { Framing, Game, Point, SlotFraming, StoreId } from '../../shared/covers/model.ts';
import type { Asset } from '../../shared/model.ts';
import { baseName } from '../../shared/words.ts';
import { call } from '../ipc/api.ts';
import { useLooks } from '../ui/looks.ts';
import { showView } from '../ui/navigation.ts';

interface WorkingCopy {
  game: Game;
  past: Game[];
  future: Game[];
  /** Not in the library: it becomes a stored game at its first edit. */
  isPreview: boolean;
}

interface Editor {
  /** Once opened, a game is only ever read from here, so a save in flight cannot bring back an older state. */
  copies: Record<number, WorkingCopy | undefined>;
  openId: number | null;
  tab: 'slots' | 'launcher' | 'readiness';
  store: StoreId;
  /** The key of the slot being framed by itself. */
  slot: string | null;
  showsGuides: boolean;
}

/** Edits of one kind that follow each other this closely are one step of undo. */
const GESTURE_MS = 700;
const SAVE_MS = 150;

export const useEditor = create<Editor>(() => ({
  copies: {},
  openId: null,
  tab: 'slots',
  store: 'steam',
  slot: null,
  showsGuides: false,
}));

export const openCopyOf = ({ copies, openId }: Editor): WorkingCopy | undefined => copies[openId ?? NaN];
const copyOf = (id: number): WorkingCopy | undefined => useEditor.getState().copies[id];

let lastEdit = { gesture: '', at: 0 };
const saveTimers = new Map<number, number>();

function setCopy(id: number, copy: WorkingCopy | undefined): void {
  useEditor.setState(({ copies }) => ({ copies: { ...copies, [id]: copy } }));
}

/** Stores the game now, a preview too. */
export async function saveGame(id: number): Promise<void> {
  clearTimeout(saveTimers.get(id));
  saveTimers.delete(id);
  const copy = copyOf(id);
  if (!copy) return;
  if (copy.isPreview) setCopy(id, { ...copy, isPreview: false });
  await call('saveGame', copy.game);
}

const saveAllDue = (): Promise<unknown> => Promise.all([...saveTimers.keys()].map(saveGame));
window.addEventListener('beforeunload', () => void saveAllDue());

function change(copy: WorkingCopy): void {
  const { id } = copy.game;
  setCopy(id, { ...copy, isPreview: false });
  if (!saveTimers.has(id)) saveTimers.set(id, window.setTimeout(saveGame, SAVE_MS, id));
}

export function openGame(game: Game, { isPreview = false } = {}): void {
  if (!copyOf(game.id)) setCopy(game.id, { game, past: [], future: [], isPreview });
  lastEdit = { gesture: '', at: 0 };
  useEditor.setState({ openId: game.id, slot: null });
}

/** Opens the game that was open last in this library, or else the first, unless one is open already. */
export async function openUsualGame(): Promise<void> {
  const [games, { folder }] = await Promise.all([call('games'), call('libraryState')]);
  const usual = games.find(({ id }) => id === useLooks.getState().lastGames[folder]) ?? games[0];
  if (usual && !openCopyOf(useEditor.getState())) openGame(usual);
}

/** Its id is the moment that it was made, so that edits can name it before it is stored. */
const gameWith = (title: string, keyArt?: number): Game => ({
  id: Date.now(),
  title,
  framing: { keyArt, focus: {}, slots: {} },
});

export function newGame(): Promise<void> {
  const game = gameWith('Untitled game');
  openGame(game);
  return saveGame(game.id);
}

export async function deleteGame(id: number): Promise<void> {
  setCopy(id, undefined);
  await call('deleteGame', id);
  await openUsualGame();
}

export async function previewAsCover({ id, name }: Asset): Promise<void> {
  await saveAllDue();
  const existing = (await call('games')).find(({ framing }) => framing.keyArt === id);
  const title = baseName(name)
    .replace(/\.\w+$/, '')
    .replace(/[_-]+/g, ' ')
    .slice(0, 200);
  openGame(existing ?? gameWith(title, id), { isPreview: !existing });
  useEditor.setState({ tab: 'launcher' });
  showView('covers');
}

/** Every edit names its game, so one that lands late, as a dropped file does, still reaches the right one. */
export function editGame(id: number, changes: Partial<Game>, kind = ''): void {
  const copy = copyOf(id);
  if (!copy) return;
  const gesture = kind && `${id} ${kind}`;
  const continues = gesture !== '' && gesture === lastEdit.gesture && Date.now() - lastEdit.at < GESTURE_MS;
  lastEdit = { gesture, at: Date.now() };
  const { game, past } = copy;
  change({ ...copy, game: { ...game, ...changes }, past: continues ? past : [...past, game], future: [] });
}

export function editFraming(id: number, edit: (framing: Framing) => Partial<Framing>, kind?: string): void {
  const framing = copyOf(id)?.game.framing;
  if (framing) editGame(id, { framing: { ...framing, ...edit(framing) } }, kind);
}

export function editSlots(id: number, keys: string[], changes: SlotFraming, kind?: string): void {
  editFraming(
    id,
    ({ slots }) => ({
      slots: { ...slots, ...Object.fromEntries(keys.map((key) => [key, { ...slots[key], ...changes }])) },
    }),
    kind && `${kind} ${keys.join()}`,
  );
}

/** The first guess is no edit of the user's: it is not a step of undo, and does not store a preview. */
export function suggestFocus(id: number, art: number, focus: Point): void {
  const copy = copyOf(id);
  if (!copy || copy.game.framing.focus[art]) return;
  const { framing } = copy.game;
  const guessed = {
    ...copy,
    game: { ...copy.game, framing: { ...framing, focus: { ...framing.focus, [art]: focus } } },
  };
  if (copy.isPreview) setCopy(id, guessed);
  else change(guessed);
}

function travel(from: 'past' | 'future', to: 'past' | 'future'): void {
  const copy = openCopyOf(useEditor.getState());
  const game = copy?.[from].at(-1);
  if (!copy || !game) return;
  lastEdit = { gesture: '', at: 0 };
  change({ ...copy, game, [from]: copy[from].slice(0, -1), [to]: [...copy[to], copy.game] });
}

export const undoCoverEdit = (): void => travel('past', 'future');
export const redoCoverEdit = (): void => travel('future', 'past');
