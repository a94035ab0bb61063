import { LayoutGrid, List, Package, SlidersHorizontal, Trash2, Upload } from 'lucide-react';
import type { ReactNode } from 'react';
import { roleLabels } from '../../shared/roles.ts';
import { baseName, counted } from '../../shared/words.ts';
import { emptyTrash } from '../browsing/actions.ts';
import { packAsAtlas } from '../browsing/atlases.ts';
import { filter, useList } from '../browsing/list.ts';
import { isProject } from '../ipc/api.ts';
import { IconButton, Select, Slider } from '../ui/controls.tsx';
import { useLooks } from '../ui/looks.ts';
import { openDialog } from '../ui/navigation.ts';
import { SearchBox } from '../ui/SearchBox.tsx';
import { statusLabels } from '../ui/StatusIcon.tsx';

export function Toolbar({ total }: { total: number }): ReactNode {
  const { search, role, place } = useList();
  const { layout, tileSize, sort } = useLooks();
  const { shelf, folder } = place;
  const title =
    shelf === 'trash'
      ? 'Trash'
      : shelf === 'missing'
        ? 'Source missing'
        : folder
          ? baseName(folder)
          : shelf
            ? statusLabels[shelf]
            : 'All assets';
  return (
    <div className="toolbar">
      <div className="row">
        <h2 className="ellipsis">{title}</h2>
        <small className="grow">{counted(total, 'asset')}</small>
        {layout === 'grid' && (
          <Slider
            label="Thumbnail size"
            min={88}
            max={320}
            value={tileSize}
            onChange={(size) => useLooks.setState({ tileSize: size })}
          />
        )}
        <IconButton
          icon={LayoutGrid}
          label="Grid"
          aria-pressed={layout === 'grid'}
          onClick={() => useLooks.setState({ layout: 'grid' })}
        />
        <IconButton
          icon={List}
          label="List"
          aria-pressed={layout === 'list'}
          onClick={() => useLooks.setState({ layout: 'list' })}
        />
        {isProject() && folder && (
          <IconButton icon={Package} label="Pack as atlas" onClick={() => packAsAtlas(folder)} />
        )}
        {shelf === 'trash' ? (
          <button disabled={total === 0} onClick={emptyTrash}>
            <Trash2 /> Empty trash
          </button>
        ) : isProject() ? (
          <button onClick={() => openDialog('rule', folder ?? '')}>
            <SlidersHorizontal /> {folder ? 'Folder settings' : 'Settings for all'}
          </button>
        ) : (
          <button onClick={() => openDialog('export')}>
            <Upload /> Export
          </button>
        )}
      </div>
      <div className="row">
        <SearchBox id="search" value={search} onChange={(text) => filter({ search: text })} />
        {shelf !== 'trash' && shelf !== 'missing' && (
          <Select
            label="Filter by status"
            value={shelf ?? ''}
            options={{ '': 'Any status', ...statusLabels }}
            onChange={(status) => filter({ place: { folder, shelf: status || undefined } })}
          />
        )}
        <Select
          label="Filter by role"
          value={role ?? ''}
          options={{ '': 'Any role', ...roleLabels }}
          onChange={(chosen) => filter({ role: chosen || undefined })}
        />
        <Select
          label="Sort"
          value={sort}
          options={{ name: 'By name', newest: 'Newest', largest: 'Largest' }}
          onChange={(order) => useLooks.setState({ sort: order })}
        />
      </div>
    </div>
  );
}
