import type { ReactNode } from 'react';
import { commands } from '../../shared/commands.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { closeDialog } from '../ui/navigation.ts';

const modifier = navigator.userAgent.includes('Macintosh') ? '⌘' : 'Ctrl';

const groups: Record<string, [string, string][]> = {
  Anywhere: Object.values(commands).flatMap((command): [string, string][] =>
    'keys' in command ? [[command.label.replace('…', ''), command.keys.replace('CmdOrCtrl', modifier)]] : [],
  ),
  'In the grid': [
    ['Move, or extend with Shift', 'Arrows'],
    ['Large preview', 'Enter'],
    ['Preview as a cover', 'C'],
    ['Move to trash', 'Delete'],
    ['Actions', 'Shift+F10'],
  ],
  'In a preview': [
    ['Zoom', '+ −'],
    ['Fit, actual size', '0 1'],
    ['One channel', 'R G B A'],
    ['Tile 2×2', 'T'],
    ['Pan, or move a focal point', 'Arrows'],
  ],
};

export function ShortcutsDialog(): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" onClose={closeDialog} wide>
      <div className="shortcuts">
        {Object.entries(groups).map(([title, rows]) => (
          <section key={title}>
            <h3>{title}</h3>
            {rows.map(([action, keys]) => (
              <p key={action} className="spread">
                {action} <kbd>{keys}</kbd>
              </p>
            ))}
          </section>
        ))}
      </div>
    </Dialog>
  );
}
