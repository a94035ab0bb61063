import { X } from 'lucide-react';
import { useId, useLayoutEffect, useRef, type ReactNode } from 'react';
import { IconButton } from './controls.tsx';
import { Pane } from './Pane.tsx';

interface Props {
  title: string;
  wide?: boolean;
  /** The answer to the footer's last action. It stays in sight however far the body is scrolled. */
  verdict?: ReactNode;
  footer?: ReactNode;
  children: ReactNode;
  onClose(): void;
}

export function Dialog({ title, wide, verdict, footer, children, onClose }: Props): ReactNode {
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = element.current!;
    dialog.showModal();
    // Closing, rather than just removing it, gives the focus back.
    return () => dialog.close();
  }, []);
  return (
    <dialog ref={element} className={wide ? 'wide' : undefined} aria-labelledby={titleId} onCancel={onClose}>
      <h2 id={titleId}>{title}</h2>
      <div className="dialog-body">
        <Pane name="This">{children}</Pane>
      </div>
      {verdict && <div className="dialog-verdict">{verdict}</div>}
      {footer && <div className="dialog-footer">{footer}</div>}
      <IconButton icon={X} label="Close" onClick={onClose} />
    </dialog>
  );
}
