import './ui/base.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app/App.tsx';
import { listenToApp, logFailure } from './app/events.ts';
import { followTheme } from './app/theme.ts';
import { queryClient } from './ipc/api.ts';
import { Pane } from './ui/Pane.tsx';
import { pressButtonsOnce } from './ui/single-press.ts';

listenToApp();
followTheme();
pressButtonsOnce();
createRoot(document.getElementById('root')!, {
  onCaughtError: (error, { componentStack }) => logFailure(error, componentStack),
}).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <Pane name="Artkiln">
        <App />
      </Pane>
    </QueryClientProvider>
  </StrictMode>,
);
