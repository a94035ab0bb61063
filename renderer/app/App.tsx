import './app.css';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { AssetsView } from '../assets/AssetsView.tsx';
import { ExportDialog } from '../assets/ExportDialog.tsx';
import { CoversView } from '../covers/CoversView.tsx';
import { LibraryProblem } from '../library/LibraryProblem.tsx';
import { NewLibraryDialog } from '../library/NewLibraryDialog.tsx';
import { RecipesDialog } from '../library/RecipesDialog.tsx';
import { StorageDialog } from '../library/StorageDialog.tsx';
import { NoticeLayer } from '../ui/NoticeLayer.tsx';
import { useLive } from './api.ts';
import { DropOverlay } from './DropOverlay.tsx';
import { useNavigation, type DialogName } from './navigation.ts';
import { ShortcutsDialog } from './ShortcutsDialog.tsx';
import { TopBar } from './TopBar.tsx';

const dialogs: Record<DialogName, () => ReactNode> = {
  recipes: RecipesDialog,
  storage: StorageDialog,
  export: ExportDialog,
  newLibrary: NewLibraryDialog,
  shortcuts: ShortcutsDialog,
};

function StallBanner(): ReactNode {
  const stall = useLive('activity')?.stall;
  if (!stall) return null;
  return (
    <div className="banner" role="alert">
      <TriangleAlert />
      <span>
        <b>Work is paused.</b> {stall} Everything stays pending, and work resumes by itself.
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
          <TopBar />
          <StallBanner />
          {view === 'assets' ? <AssetsView /> : <CoversView />}
          <DropOverlay />
        </>
      ) : (
        <LibraryProblem {...library} />
      )}
      {OpenDialog && <OpenDialog />}
      <NoticeLayer />
    </>
  );
}
