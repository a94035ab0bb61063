import './assets.css';
import { CircleCheck, ImagePlus, SearchX, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AssetQuery } from '../../shared/model.ts';
import { call, useLive } from '../app/api.ts';
import { Inspector } from '../inspector/Inspector.tsx';
import { BusyButton } from '../ui/BusyButton.tsx';
import { EmptyState } from '../ui/controls.tsx';
import { AssetGrid, PAGE_SIZE } from './AssetGrid.tsx';
import { useAssetQuery, useBrowser } from './browser.ts';
import { Causes } from './Causes.tsx';
import { importChosen, reportImport } from './importing.ts';
import { Sidebar } from './Sidebar.tsx';
import { Toolbar } from './Toolbar.tsx';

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
        </div>
        <small>PNG · JPEG · TGA · PSD · DDS · EXR · HDR · TIFF · WebP · AVIF · GIF · BMP</small>
      </EmptyState>
    </main>
  );
}

function NothingHere({ search, role, shelf }: AssetQuery): ReactNode {
  if (search || role || !shelf) return <EmptyState icon={SearchX} title="Nothing matches" />;
  const titles = {
    pending: 'Nothing is pending',
    done: 'Nothing is done yet',
    error: 'No errors',
    trash: 'The trash is empty',
  };
  return <EmptyState icon={shelf === 'trash' ? Trash2 : CircleCheck} title={titles[shelf]} />;
}

export function AssetsView(): ReactNode {
  const query = useAssetQuery();
  const isExpanded = useBrowser((browser) => browser.isExpanded);
  const activity = useLive('activity');
  const firstPage = useLive('assetPage', query, 0, PAGE_SIZE);
  if (!activity || !firstPage) return null;
  const isEmpty = activity.pending + activity.done + activity.error === 0 && query.shelf !== 'trash';
  return (
    <div className="workspace" data-expanded={isExpanded}>
      <Sidebar activity={activity} />
      {isEmpty ? (
        <Welcome />
      ) : (
        <>
          <main className="browser">
            <Toolbar total={firstPage.total} />
            {query.shelf === 'error' && <Causes />}
            {firstPage.total > 0 ? <AssetGrid query={query} firstPage={firstPage} /> : <NothingHere {...query} />}
          </main>
          <Inspector />
        </>
      )}
    </div>
  );
}
