import { LoaderCircle } from 'lucide-react';
import { useState, type ComponentProps, type ReactNode } from 'react';

/** Shows that its action is running, and cannot start it twice. It stays enabled, and so keeps the focus. */
export function BusyButton({
  action,
  children,
  ...rest
}: { action(): Promise<unknown> } & ComponentProps<'button'>): ReactNode {
  const [isBusy, setBusy] = useState(false);
  function start(): void {
    if (isBusy) return;
    setBusy(true);
    void action().finally(() => setBusy(false));
  }
  return (
    <button type="button" aria-busy={isBusy} onClick={start} {...rest}>
      {isBusy && <LoaderCircle className="spin" />}
      {children}
    </button>
  );
}
