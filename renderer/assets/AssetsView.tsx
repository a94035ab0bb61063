import './assets.css';
import { CircleCheck, ImagePlus, SearchX, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AssetQuery } from '../../shared/model.ts';
import { AtlasView } from '../atlas/AtlasView.tsx';
import { useOpenAtlas } from '../browsing/atlases.ts';
import { useAssetQuery } from '../browsing/list.ts';
import { useSelection } from '../browsing/selection.ts';
import { Inspector } from '../inspector/Inspector.tsx';
import { call, isProject, useLive } from '../ipc/api.ts';
import { importChosen, reportImport } from '../ipc/importing.ts';
import { BusyButton } from '../ui/BusyButton.tsx';
import { EmptyState } from '../ui/controls.tsx';
import { useLooks } from '../ui/looks.ts';
import { Pane } from '../ui/Pane.tsx';
import { AssetGrid, PAGE_SIZE } from './AssetGrid.tsx';
import { Causes } from './Causes.tsx';
import { ListHeader } from './ListHeader.tsx';
import { Sidebar } from './Sidebar.tsx';
import { Toolbar } from './Toolbar.tsx';
import { useSelectionKeys } from './use-selection-keys.ts';

function Welcome(): ReactNode {
  return (
    <main className="welcome">
      <EmptyState icon={ImagePlus} title="Drop textures, sprites or whole folders here">
        <p>Artkiln keeps a copy of each original and makes its variants. Your own files are never changed.</p>
        <div className="row">
          <button className="primary" onClick={() => importChosen('folder')}>
            Choose a folder
          </button>
          <BusyButton action={() => call('importSamples').then(reportImport)}>Try sample art</BusyButton>
          <BusyButton action={() => call('openSampleProject')}>Try a sample project</BusyButton>
        </div>
        <small>PNG · JPEG · TGA · PSD · DDS · KTX2 · EXR · HDR · TIFF · WebP · AVIF · GIF · BMP · SVG</small>
      </EmptyState>
    </main>
  );
}

function EmptyProject(): ReactNode {
  const source = useLive('projectState')?.config?.source;
  return (
    <main className="welcome">
      {source && (
        <EmptyState icon={ImagePlus} title={`Save art in “${source}”, or drop it here`}>
          <p>Every save is built for each target at once. What you drop is copied into that folder.</p>
          <button onClick={() => call('showProjectFolder', null)}>Open the folder</button>
        </EmptyState>
      )}
    </main>
  );
}

/** Says that there are none at all only of a list that nothing narrows. */
function NothingHere({ search, role, shelf, folder, cause }: AssetQuery): ReactNode {
  if (search || role || cause || !shelf) return <EmptyState icon={SearchX} title="Nothing matches" />;
  const titles = {
    pending: 'Nothing is pending',
    done: 'Nothing is done yet',
    error: 'No errors',
    trash: 'The trash is empty',
    missing: 'No source is missing',
  };
  return (
    <EmptyState
      icon={shelf === 'trash' ? Trash2 : CircleCheck}
      title={titles[shelf] + (folder ? ' in this folder' : '')}
    />
  );
}

function AssetList({ query }: { query: AssetQuery }): ReactNode {
  const firstPage = useLive('assetPage', query, 0, PAGE_SIZE);
  const layout = useLooks((looks) => looks.layout);
  if (!firstPage) return <main className="browser" />;
  return (
    <main className="browser">
      <Toolbar total={firstPage.total} />
      {query.shelf === 'error' && <Causes query={query} />}
      {firstPage.total > 0 && layout === 'list' && <ListHeader />}
      {firstPage.total > 0 ? <AssetGrid query={query} firstPage={firstPage} /> : <NothingHere {...query} />}
    </main>
  );
}

export function AssetsView(): ReactNode {
  const query = useAssetQuery();
  const { isExpanded, selected } = useSelection();
  const activity = useLive('activity');
  const atlas = useOpenAtlas(({ open }) => open);
  useSelectionKeys();
  if (!activity) return null;
  const isEmpty = activity.pending + activity.done + activity.error === 0 && query.shelf !== 'trash';
  return (
    <div className="workspace" data-expanded={isExpanded}>
      <Pane name="The folders" className="sidebar" resetKey={activity.stall}>
        <Sidebar activity={activity} />
      </Pane>
      {atlas ? (
        <Pane key={atlas.name} name="The atlas" className="browser">
          <AtlasView {...atlas} />
        </Pane>
      ) : isEmpty ? (
        isProject() ? (
          <EmptyProject />
        ) : (
          <Welcome />
        )
      ) : (
        <>
          <Pane name="The list" className="browser" resetKey={JSON.stringify([query, activity.stall])}>
            <AssetList query={query} />
          </Pane>
          <Pane name="The inspector" className="inspector" resetKey={selected}>
            <Inspector />
          </Pane>
        </>
      )}
    </div>
  );
}
