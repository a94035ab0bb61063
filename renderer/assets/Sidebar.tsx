import {
  Eye,
  EyeOff,
  FileQuestion,
  Play,
  HardDrive,
  Users,
  Images,
  Library,
  Plus,
  SlidersHorizontal,
  SunMoon,
  Trash2,
  TriangleAlert,
  X,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { themes } from '../../shared/ipc.ts';
import type { Activity } from '../../shared/model.ts';
import { baseName } from '../../shared/words.ts';
import { AtlasList } from '../atlas/AtlasList.tsx';
import { useOpenAtlas } from '../browsing/atlases.ts';
import { browse, useList } from '../browsing/list.ts';
import { showBudgetOf } from '../budget/scope.ts';
import { call, isProject, useLive } from '../ipc/api.ts';
import { showMenu } from '../ipc/menu.ts';
import { Targets } from '../project/Targets.tsx';
import { IconButton } from '../ui/controls.tsx';
import { useLooks } from '../ui/looks.ts';
import { openDialog } from '../ui/navigation.ts';
import { NavItem } from '../ui/NavItem.tsx';
import { FolderTree } from './FolderTree.tsx';

const watchNotes = {
  away: 'The folder is not there. Its assets are kept.',
  polled: 'It cannot be watched, so it is checked every few seconds.',
  paused: 'Not watched, because this library is a backup.',
};

function WatchedFolders(): ReactNode {
  const folders = useLive('watchedFolders') ?? [];
  return (
    <section>
      <div className="spread">
        <h2>Watched</h2>
        <IconButton icon={Plus} label="Watch a folder" onClick={() => call('watchChosen')} />
      </div>
      {folders.length === 0 && <small className="hint">Watch a folder to import every save.</small>}
      {folders.map(({ path, folder, state, problem }) => (
        <div key={path}>
          <div className="watched">
            <NavItem
              icon={state === 'watched' ? Eye : state === 'paused' ? EyeOff : TriangleAlert}
              label={baseName(path)}
              title={path}
              onClick={() => browse({ folder })}
            />
            {state === 'paused' && (
              <IconButton
                icon={Play}
                label={`Resume watching ${baseName(path)}`}
                onClick={() => call('resumeWatching', path)}
              />
            )}
            <IconButton icon={X} label={`Stop watching ${baseName(path)}`} onClick={() => call('unwatch', path)} />
          </div>
          {state !== 'watched' && (
            <small className="hint" title={problem ?? undefined}>
              {watchNotes[state]}
            </small>
          )}
        </div>
      ))}
    </section>
  );
}

function LibrarySwitch(): ReactNode {
  const { folder: current = '', recent = [] } = useLive('libraryState') ?? {};
  const choose = (): Promise<void> =>
    showMenu([
      ...recent.map((folder) => ({
        label: folder,
        checked: folder === current,
        run: () => call('reopenLibrary', folder),
      })),
      null,
      { label: 'Open Library…', run: () => call('chooseLibrary', 'open') },
      { label: 'Open Portable Library…', run: () => call('chooseLibrary', 'openFile') },
      { label: 'New Library…', run: () => openDialog('newLibrary') },
      null,
      { label: 'Open Project…', run: () => call('openProject') },
      { label: 'New Project…', run: () => openDialog('newProject') },
      { label: 'Close Project', enabled: isProject(), run: () => call('closeProject') },
    ]);
  return (
    <NavItem
      icon={Library}
      label={isProject() ? baseName(current) : 'Switch library'}
      title={current}
      onClick={choose}
    />
  );
}

const themeLabels = { system: 'Same as the System', dark: 'Dark', light: 'Light' };

function ThemeSwitch(): ReactNode {
  const current = useLooks((looks) => looks.theme);
  const choose = (): Promise<void> =>
    showMenu(
      themes.map((theme) => ({
        label: themeLabels[theme],
        checked: theme === current,
        run: () => useLooks.setState({ theme }),
      })),
    );
  return <NavItem icon={SunMoon} label="Theme" onClick={choose} />;
}

/** Only while a team is joined, as a reminder that art is being shared. */
function TeamItem(): ReactNode {
  return useLive('teamState') && <NavItem icon={Users} label="Team" onClick={() => openDialog('team')} />;
}

export function Sidebar({ activity: { pending, done, error, trash, missing } }: { activity: Activity }): ReactNode {
  const { shelf, folder } = useList(({ place }) => place);
  const showsAtlas = useOpenAtlas(({ open }) => !!open);
  return (
    <nav className="sidebar" aria-label="Library">
      <div className="sidebar-scroll">
        <NavItem
          icon={Images}
          label="All assets"
          count={pending + done + error}
          isCurrent={!shelf && !folder && !showsAtlas}
          onClick={() => browse({})}
        />
        {!isProject() && (
          <NavItem
            icon={Trash2}
            label="Trash"
            count={trash}
            isCurrent={shelf === 'trash'}
            onClick={() => browse({ shelf: 'trash' })}
          />
        )}
        {(missing > 0 || shelf === 'missing') && (
          <NavItem
            icon={FileQuestion}
            label="Source missing"
            count={missing}
            isCurrent={shelf === 'missing'}
            onClick={() => browse({ shelf: 'missing' })}
          />
        )}
        {isProject() ? <Targets onShowBudget={showBudgetOf} /> : <WatchedFolders />}
        {isProject() && <AtlasList />}
        <section>
          <h2>Folders</h2>
          <FolderTree />
        </section>
      </div>
      <div className="sidebar-foot">
        {!isProject() && <NavItem icon={SlidersHorizontal} label="Recipes" onClick={() => openDialog('recipes')} />}
        <NavItem icon={HardDrive} label="Storage" onClick={() => openDialog('storage')} />
        <TeamItem />
        <ThemeSwitch />
        <LibrarySwitch />
      </div>
    </nav>
  );
}
