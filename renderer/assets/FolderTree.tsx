import { ChevronDown, ChevronRight, Folder } from 'lucide-react';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import type { FolderCount } from '../../shared/model.ts';
import { packAsAtlas } from '../browsing/atlases.ts';
import { nearestFolder } from '../browsing/folders.ts';
import { browse, filter, useList } from '../browsing/list.ts';
import { selectAll } from '../browsing/selection.ts';
import { isProject, useLive } from '../ipc/api.ts';
import { showMenu } from '../ipc/menu.ts';
import { IconButton } from '../ui/controls.tsx';
import { openDialog } from '../ui/navigation.ts';
import { NavItem } from '../ui/NavItem.tsx';

interface Branch extends FolderCount {
  children: Map<string, Branch>;
}

const naturally = new Intl.Collator(undefined, { numeric: true });

function growTree(folders: FolderCount[]): Branch {
  const root: Branch = { path: '', assets: 0, children: new Map() };
  for (const { path, assets } of folders) {
    let branch = root;
    for (const name of path.split('/')) {
      const child = branch.children.get(name) ?? {
        path: branch === root ? name : `${branch.path}/${name}`,
        assets: 0,
        children: new Map(),
      };
      branch.children.set(name, child);
      child.assets += assets;
      branch = child;
    }
  }
  return root;
}

function Branches({ parent, depth }: { parent: Branch; depth: number }): ReactNode {
  const sorted = [...parent.children].sort(([a], [b]) => naturally.compare(a, b));
  return (
    <ul>
      {sorted.map(([name, branch]) => (
        <FolderItem key={name} name={name} branch={branch} depth={depth} />
      ))}
    </ul>
  );
}

function FolderItem({ name, branch, depth }: { name: string; branch: Branch; depth: number }): ReactNode {
  const [isOpen, setOpen] = useState(depth === 0 && branch.children.size <= 50);
  const isCurrent = useList(({ place }) => place.folder === branch.path);
  const open = (): void => browse({ folder: branch.path });
  function onContextMenu(): Promise<void> {
    open();
    return showMenu([
      isProject()
        ? { label: 'Folder Settings…', run: () => openDialog('rule', branch.path) }
        : { label: 'Export Folder…', run: () => openDialog('export') },
      ...(isProject() ? [{ label: 'Pack as Atlas', run: () => packAsAtlas(branch.path) }] : []),
      { label: 'Select All', run: selectAll },
    ]);
  }
  return (
    <li>
      <div className="folder" style={{ paddingLeft: 18 + Math.min(depth, 6) * 12 }} onContextMenu={onContextMenu}>
        {branch.children.size > 0 && (
          <IconButton
            icon={isOpen ? ChevronDown : ChevronRight}
            label={`Folders in ${name}`}
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          />
        )}
        <NavItem icon={Folder} label={name} count={branch.assets} isCurrent={isCurrent} onClick={open} />
      </div>
      {isOpen && branch.children.size > 0 && <Branches parent={branch} depth={depth + 1} />}
    </li>
  );
}

export function FolderTree(): ReactNode {
  const folders = useLive('folders');
  const root = useMemo(() => growTree(folders ?? []), [folders]);
  // A rename, or another branch, can take the open folder away.
  useEffect(() => {
    const { place } = useList.getState();
    if (!folders || !place.folder) return;
    const folder = nearestFolder(
      place.folder,
      folders.map(({ path }) => path),
    );
    if (folder !== place.folder) filter({ place: { ...place, folder: folder || undefined } });
  }, [folders]);
  return root.children.size > 0 ? (
    <Branches parent={root} depth={0} />
  ) : (
    <small className="hint">Dropped folders keep their tree.</small>
  );
}
