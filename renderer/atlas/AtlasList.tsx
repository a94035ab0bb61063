import { LayoutDashboard } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '../../shared/words.ts';
import { showAtlas, useOpenAtlas } from '../browsing/atlases.ts';
import { useLive } from '../ipc/api.ts';
import { NavItem } from '../ui/NavItem.tsx';

/** Each once, however many targets pack it. */
export function AtlasList(): ReactNode {
  const atlases = useLive('atlases') ?? [];
  const open = useOpenAtlas((state) => state.open);
  if (atlases.length === 0) return null;
  return (
    <section>
      <h2>Atlases</h2>
      <ul aria-label="Atlases">
        {[...Map.groupBy(atlases, ({ name }) => name)].map(([name, versions]) => {
          const { target, frames } = versions.find((each) => each.target === open?.target) ?? versions[0]!;
          return (
            <li key={name}>
              <NavItem
                icon={LayoutDashboard}
                label={name}
                title={`${name}: ${counted(frames, 'frame')}`}
                count={frames}
                isCurrent={open?.name === name}
                onClick={() => showAtlas({ target, name })}
              />
            </li>
          );
        })}
      </ul>
    </section>
  );
}
