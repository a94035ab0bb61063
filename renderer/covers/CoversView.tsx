import './covers.css';
import { Eye, Gamepad2, Plus, Redo2, Scan, Trash2, Undo2, Upload } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { storeIds, type Game } from '../../shared/covers/model.ts';
import { storeLabels } from '../../shared/covers/slots.ts';
import { useLive } from '../ipc/api.ts';
import { showMenu } from '../ipc/menu.ts';
import { BusyButton } from '../ui/BusyButton.tsx';
import { EmptyState, IconButton, Segmented, Select } from '../ui/controls.tsx';
import { useLooks } from '../ui/looks.ts';
import { NavItem } from '../ui/NavItem.tsx';
import { confirm } from '../ui/notices.ts';
import { Pane } from '../ui/Pane.tsx';
import {
  deleteGame,
  newGame,
  openCopyOf,
  openGame,
  openUsualGame,
  redoCoverEdit,
  saveGame,
  undoCoverEdit,
  useEditor,
} from './editor.ts';
import { exportCovers } from './exporting.ts';
import { GamePanel } from './GamePanel.tsx';
import { Launcher } from './Launcher.tsx';
import { ReadinessBoard } from './ReadinessBoard.tsx';
import { SlotWall } from './SlotWall.tsx';
import { useScene } from './use-scene.ts';

const tabs = { slots: SlotWall, launcher: Launcher, readiness: ReadinessBoard };

async function confirmDelete({ id, title }: Game): Promise<void> {
  const text = `The framing of “${title}” will be lost. Its art stays in the library.`;
  if (await confirm({ title: 'Delete this game?', text, verb: 'Delete game' })) await deleteGame(id);
}

function GameList({ games }: { games: Game[] }): ReactNode {
  const copies = useEditor((editor) => editor.copies);
  const { game: open, isPreview } = useEditor(openCopyOf) ?? {};
  return (
    <nav className="sidebar" aria-label="Games">
      <div className="sidebar-scroll">
        <div className="spread">
          <h2>Games</h2>
          <IconButton icon={Plus} label="New game" onClick={newGame} />
        </div>
        {games.map((game) => {
          const isOpen = game.id === open?.id;
          return (
            <NavItem
              key={game.id}
              icon={Gamepad2}
              label={(copies[game.id]?.game ?? game).title || 'Untitled game'}
              isCurrent={isOpen}
              onClick={() => isOpen || openGame(game)}
            />
          );
        })}
        {open && isPreview && (
          <>
            <NavItem icon={Eye} label={open.title} isCurrent onClick={() => {}} />
            <small className="hint">A preview. Change anything, and it is kept as a game.</small>
            <button className="keep" onClick={() => saveGame(open.id)}>
              Keep as a game
            </button>
          </>
        )}
      </div>
      {open && !isPreview && (
        <div className="sidebar-foot">
          <NavItem icon={Trash2} label="Delete game" onClick={() => confirmDelete(open)} />
        </div>
      )}
    </nav>
  );
}

function Workbench({ game }: { game: Game }): ReactNode {
  const scene = useScene(game);
  const { tab, store, showsGuides } = useEditor();
  const { past = [], future = [] } = useEditor(openCopyOf) ?? {};
  const Tab = tabs[tab];
  const chooseExport = (): Promise<void> =>
    showMenu([
      { label: 'Every Store…', run: () => exportCovers(game, storeIds) },
      null,
      ...storeIds.map((id) => ({ label: `${storeLabels[id]}…`, run: () => exportCovers(game, [id]) })),
    ]);
  return (
    <>
      <main className="browser">
        <div className="toolbar row">
          <Segmented
            label="Show"
            value={tab}
            options={{ slots: 'Slots', launcher: 'Launcher', readiness: 'Readiness' }}
            onChange={(next) => useEditor.setState({ tab: next })}
          />
          {tab === 'slots' && (
            <Select
              label="Store"
              value={store}
              options={storeLabels}
              onChange={(next) => useEditor.setState({ store: next, slot: null })}
            />
          )}
          <span className="grow" />
          <IconButton
            icon={Scan}
            label="Safe and covered areas"
            aria-pressed={showsGuides}
            onClick={() => useEditor.setState({ showsGuides: !showsGuides })}
          />
          <IconButton icon={Undo2} label="Undo" data-repeats disabled={past.length === 0} onClick={undoCoverEdit} />
          <IconButton icon={Redo2} label="Redo" data-repeats disabled={future.length === 0} onClick={redoCoverEdit} />
          <BusyButton id="export-covers" action={chooseExport}>
            <Upload /> Export
          </BusyButton>
        </div>
        <div key={tab} className="covers-scroll" role="group" aria-label="Covers" tabIndex={0}>
          <Pane name="The covers">
            <Tab scene={scene} />
          </Pane>
        </div>
      </main>
      <Pane name="The framing" className="game-panel">
        <GamePanel scene={scene} />
      </Pane>
    </>
  );
}

export function CoversView(): ReactNode {
  const games = useLive('games');
  const library = useLive('libraryState')?.folder;
  const { game, isPreview } = useEditor(openCopyOf) ?? {};
  const storedId = isPreview ? undefined : game?.id;
  useEffect(() => {
    void openUsualGame();
  }, []);
  useEffect(() => {
    if (library && storedId)
      useLooks.setState(({ lastGames }) => ({ lastGames: { ...lastGames, [library]: storedId } }));
  }, [library, storedId]);
  if (!games) return null;
  return (
    <div className="workspace">
      <GameList games={games} />
      {game && (
        <Pane key={game.id} name="This game" className="browser">
          <Workbench game={game} />
        </Pane>
      )}
      {!game && games.length === 0 && (
        <main className="browser">
          <EmptyState icon={Gamepad2} title="See your game in a launcher">
            <p>
              One piece of key art becomes the covers for Steam, the Microsoft Store, Epic, itch.io, GOG and Lutris.
              Nothing is uploaded.
            </p>
            <button className="primary" onClick={newGame}>
              Add a game
            </button>
          </EmptyState>
        </main>
      )}
    </div>
  );
}
