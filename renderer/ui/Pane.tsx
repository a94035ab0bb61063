import { useQueryErrorResetBoundary } from '@tanstack/react-query';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { ErrorBoundary, type FallbackProps } from 'react-error-boundary';
import { messageOf } from '../../shared/errors.ts';
import { EmptyState } from './controls.tsx';

interface Props {
  /** Completes "… could not be shown". */
  name: string;
  /** The class that gives the pane its place, which the message takes over. */
  className?: string;
  /** When it changes, the pane tries again by itself. */
  resetKey?: unknown;
  children: ReactNode;
}

/** Keeps a failure, in drawing or in a query, to this part of the window. */
export function Pane({ name, className = '', resetKey, children }: Props): ReactNode {
  const { reset } = useQueryErrorResetBoundary();
  const fallback = ({ error, resetErrorBoundary }: FallbackProps): ReactNode => (
    <div className={`pane-failure ${className}`} role="alert">
      <EmptyState icon={TriangleAlert} title={`${name} could not be shown`}>
        <p>{messageOf(error)}</p>
        <button onClick={() => resetErrorBoundary()}>Try again</button>
      </EmptyState>
    </div>
  );
  return (
    <ErrorBoundary fallbackRender={fallback} onReset={reset} resetKeys={[resetKey]}>
      {children}
    </ErrorBoundary>
  );
}
