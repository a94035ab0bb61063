import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Dialog } from '../ui/Dialog.tsx';
import { closeDialog } from '../ui/navigation.ts';
import { useNotices } from '../ui/notices.ts';

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });

export function NoticesDialog(): ReactNode {
  const notices = useNotices((state) => state.notices);
  return (
    <Dialog title="Notices" onClose={closeDialog} wide>
      {notices.length === 0 && <small>What imports, exports and other actions report is kept here.</small>}
      <ul>
        {notices.toReversed().map(({ id, at, text, isProblem, action }) => (
          <li key={id} className="notice">
            <small className="number">{clock.format(at)}</small>
            {isProblem && <TriangleAlert className="problem" />}
            <span className="grow">{text}</span>
            {action && <button onClick={action.run}>{action.label}</button>}
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
