import { create } from 'zustand';
import type { Framing, Game, Point, SlotFraming, StoreId } from '../../shared/covers/model.ts';
import type { Asset } from '../../shared/model.ts';
import { baseName } from '../../shared/words.ts';
import { call } from '../app/api.ts';
import { showView } from '../app/navigation.ts';

interface Editor {
  /** The working copy. Id 0 is a preview, which becomes a stored game at its first edit. */
  game: Game | null;
  past: Game[];
  future: Game[];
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
  game: null,
  past: [],
  future: [],
  tab: 'slots',
  store: 'steam',
  slot: null,
  showsGuides: false,
}));

let lastEdit = { gesture: '', at: 0 };
let saveTimer: number | undefined;
/** The stored id of the open game, once any save in flight has answered. */
let storedId = Promise.resolve(0);

export function saveGame(): Promise<number> {
  clearTimeout(saveTimer);
  saveTimer = undefined;
  const { game } = useEditor.getState();
  if (!game) return storedId;
  // A stored game is sent at once, so that a save made as the window closes still leaves.
  const saving = game.id ? call('saveGame', game) : storedId.then((id) => call('saveGame', { ...game, id }));
  const known = (storedId = saving.catch(() => game.id));
  return saving.then((id) => {
    if (storedId === known) useEditor.setState(({ game: open }) => ({ game: open && { ...open, id } }));
    return id;
  });
}

function saveIfDue(): void {
  if (saveTimer !== undefined) void saveGame();
}
window.addEventListener('beforeunload', saveIfDue);

function become(changes: Partial<Editor>): void {
  useEditor.setState(changes);
  saveTimer ??= window.setTimeout(saveGame, SAVE_MS);
}

export function openGame(game: Game | null): void {
  saveIfDue();
  storedId = Promise.resolve(game?.id ?? 0);
  lastEdit = { gesture: '', at: 0 };
  useEditor.setState({ game, past: [], future: [], slot: null });
}

export function newGame(): Promise<number> {
  openGame({ id: 0, title: 'Untitled game', framing: { focus: {}, slots: {} } });
  return saveGame();
}

export async function deleteGame(id: number): Promise<void> {
  saveIfDue();
  await call('deleteGame', id);
  openGame((await call('games'))[0] ?? null);
}

export async function previewAsCover({ id, name }: Asset): Promise<void> {
  saveIfDue();
  const existing = (await call('games')).find(({ framing }) => framing.keyArt === id);
  const title = baseName(name)
    .replace(/\.\w+$/, '')
    .replace(/[_-]+/g, ' ')
    .slice(0, 200);
  openGame(existing ?? { id: 0, title, framing: { keyArt: id, focus: {}, slots: {} } });
  useEditor.setState({ tab: 'launcher' });
  showView('covers');
}

export function editGame(changes: Partial<Game>, gesture = ''): void {
  const { game, past } = useEditor.getState();
  if (!game) return;
  const continues = gesture !== '' && gesture === lastEdit.gesture && Date.now() - lastEdit.at < GESTURE_MS;
  lastEdit = { gesture, at: Date.now() };
  become({ game: { ...game, ...changes }, past: continues ? past : [...past, game], future: [] });
}

export function editFraming(change: (framing: Framing) => Partial<Framing>, gesture?: string): void {
  const framing = useEditor.getState().game?.framing;
  if (framing) editGame({ framing: { ...framing, ...change(framing) } }, gesture);
}

export function editSlot(key: string, changes: SlotFraming, gesture?: string): void {
  editFraming(
    ({ slots }) => ({ slots: { ...slots, [key]: { ...slots[key], ...changes } } }),
    gesture && `${gesture} ${key}`,
  );
}

/** The first guess is no edit of the user's: it is not a step of undo, and does not store a preview. */
export function suggestFocus(art: number, focus: Point): void {
  const { game } = useEditor.getState();
  if (!game || game.framing.focus[art]) return;
  const guessed = { game: { ...game, framing: { ...game.framing, focus: { ...game.framing.focus, [art]: focus } } } };
  if (game.id) become(guessed);
  else useEditor.setState(guessed);
}

function travel(from: 'past' | 'future', to: 'past' | 'future'): void {
  const editor = useEditor.getState();
  const target = editor[from].at(-1);
  if (!target || !editor.game) return;
  lastEdit = { gesture: '', at: 0 };
  become({
    game: { ...target, id: editor.game.id },
    [from]: editor[from].slice(0, -1),
    [to]: [...editor[to], editor.game],
  });
}

export const undoCoverEdit = (): void => travel('past', 'future');
export const redoCoverEdit = (): void => travel('future', 'past');
