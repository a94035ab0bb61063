import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { call } from '../ipc/api.ts';
import { EmptyState } from '../ui/controls.tsx';
import { openDialog } from '../ui/navigation.ts';

export function LibraryProblem({ folder, problem }: { folder: string; problem: string }): ReactNode {
  return (
    <main className="workspace">
      <h1 className="unseen">Artkiln</h1>
      <EmptyState icon={TriangleAlert} title="The library cannot be opened">
        <p role="alert">{problem}</p>
        <div className="row">
          <button className="primary" onClick={() => call('reopenLibrary', folder)}>
            Try again
          </button>
          <button onClick={() => call('chooseLibrary', 'open')}>Open another…</button>
          <button onClick={() => call('chooseLibrary', 'openFile')}>Open a portable one…</button>
          <button onClick={() => openDialog('newLibrary')}>Create a new one…</button>
        </div>
      </EmptyState>
    </main>
  );
}
