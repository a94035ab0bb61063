import './app.css';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { AssetsView } from '../assets/AssetsView.tsx';
import { ExportDialog } from '../assets/ExportDialog.tsx';
import { BudgetView } from '../budget/BudgetView.tsx';
import { CoversView } from '../covers/CoversView.tsx';
import { useLive } from '../ipc/api.ts';
import { LibraryProblem } from '../library/LibraryProblem.tsx';
import { NewLibraryDialog } from '../library/NewLibraryDialog.tsx';
import { RecipesDialog } from '../library/RecipesDialog.tsx';
import { StorageDialog } from '../library/StorageDialog.tsx';
import { TeamDialog } from '../library/TeamDialog.tsx';
import { NewProjectDialog } from '../project/NewProjectDialog.tsx';
import { NotesDialog } from '../project/NotesDialog.tsx';
import { ProjectBanner } from '../project/ProjectBanner.tsx';
import { RuleDialog } from '../project/RuleDialog.tsx';
import { TargetDialog } from '../project/TargetDialog.tsx';
import { useNavigation, type DialogName } from '../ui/navigation.ts';
import { NoticeLayer } from '../ui/NoticeLayer.tsx';
import { Pane } from '../ui/Pane.tsx';
import { DropOverlay } from './DropOverlay.tsx';
import { NoticesDialog } from './NoticesDialog.tsx';
import { ShortcutsDialog } from './ShortcutsDialog.tsx';
import { TopBar } from './TopBar.tsx';

const dialogs: Record<DialogName, () => ReactNode> = {
  recipes: RecipesDialog,
  storage: StorageDialog,
  team: TeamDialog,
  export: ExportDialog,
  newLibrary: NewLibraryDialog,
  shortcuts: ShortcutsDialog,
  notices: NoticesDialog,
  newProject: NewProjectDialog,
  target: TargetDialog,
  rule: RuleDialog,
  notes: NotesDialog,
};

function StallBanner(): ReactNode {
  const { stall, waitingFor } = useLive('activity') ?? {};
  if (!stall && !waitingFor) return null;
  return (
    <div className="banner" role="alert">
      <TriangleAlert />
      <span>
        <b>{stall ? 'Work is paused.' : 'Waiting.'}</b> {stall ?? waitingFor} Everything stays pending, and work resumes
        by itself.
      </span>
    </div>
  );
}

export function App(): ReactNode {
  const library = useLive('libraryState');
  const { view, dialog } = useNavigation();
  const OpenDialog = dialog && dialogs[dialog];
  if (!library) return null;
  return (
    <>
      {library.open ? (
        <>
          <Pane name="The counts" className="top-bar">
            <TopBar />
            <StallBanner />
            {library.isProject && <ProjectBanner />}
          </Pane>
          <Pane key={view} name="This view">
            {view === 'assets' ? <AssetsView /> : view === 'covers' ? <CoversView /> : <BudgetView />}
          </Pane>
          <DropOverlay />
        </>
      ) : (
        <LibraryProblem {...library} />
      )}
      {OpenDialog && (
        <Pane key={dialog} name="The dialog" className="banner">
          <OpenDialog />
        </Pane>
      )}
      <NoticeLayer />
    </>
  );
}
