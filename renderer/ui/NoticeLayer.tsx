import { TriangleAlert, X } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { PathProblem } from '../../shared/model.ts';
import { formatCount } from '../../shared/words.ts';
import { IconButton } from './controls.tsx';
import { Dialog } from './Dialog.tsx';
import { dismiss, useNotices } from './notices.ts';

const MOST_PATHS_SHOWN = 200;
const MOST_TOASTS = 3;

export function ProblemList({ problems }: { problems: PathProblem[] }): ReactNode {
  const groups = [...Map.groupBy(problems, ({ reason }) => reason)];
  return groups.slice(0, MOST_PATHS_SHOWN).map(([reason, all]) => (
    <details key={reason} className="problems" open={all.length <= 5}>
      <summary>
        {reason} {all.length > 1 && <small>({formatCount(all.length)})</small>}
      </summary>
      <ul>
        {all.slice(0, MOST_PATHS_SHOWN).map(({ path }, index) => (
          <li key={index}>{path}</li>
        ))}
        {all.length > MOST_PATHS_SHOWN && <li>and {formatCount(all.length - MOST_PATHS_SHOWN)} more</li>}
      </ul>
    </details>
  ));
}

function Toasts(): ReactNode {
  const toasts = useNotices(useShallow(({ notices }) => notices.filter(({ isShown }) => isShown).slice(-MOST_TOASTS)));
  const layer = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // Shown afresh, a popover rises above any dialog that has opened since.
    layer.current?.togglePopover(false);
    layer.current?.togglePopover(toasts.length > 0);
  }, [toasts]);
  return (
    <div ref={layer} className="toasts" popover="manual" role="status">
      {toasts.map(({ id, text, isProblem, action }) => (
        <div key={id} className="toast" onClick={({ target }) => (target as Element).closest('button') && dismiss(id)}>
          {isProblem && <TriangleAlert className="problem" />}
          <span>{text}</span>
          {action && <button onClick={action.run}>{action.label}</button>}
          <IconButton icon={X} label="Dismiss" />
        </div>
      ))}
    </div>
  );
}

export function NoticeLayer(): ReactNode {
  const { question, report } = useNotices();
  const answers = question && (
    <>
      <button onClick={() => question.answer(false)}>Cancel</button>
      <button className="danger" onClick={() => question.answer(true)}>
        {question.verb}
      </button>
    </>
  );
  return (
    <>
      {report && (
        <Dialog title={report.title} onClose={() => useNotices.setState({ report: null })} wide>
          {Object.entries(report.sections).map(
            ([heading, problems]) =>
              problems.length > 0 && (
                <section key={heading}>
                  <h3>{heading}</h3>
                  <ProblemList problems={problems} />
                </section>
              ),
          )}
        </Dialog>
      )}
      {question && (
        <Dialog title={question.title} onClose={() => question.answer(false)} footer={answers}>
          <p>{question.text}</p>
        </Dialog>
      )}
      <Toasts />
    </>
  );
}
