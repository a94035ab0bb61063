import { call } from '../ipc/api.ts';
import { useLooks } from '../ui/looks.ts';

function apply(): void {
  const { theme } = useLooks.getState();
  document.documentElement.style.colorScheme = theme === 'system' ? '' : theme;
  // The title bar, menus and dialogs are the system's to draw.
  void call('setTheme', theme);
}

export function followTheme(): void {
  apply();
  useLooks.subscribe(({ theme }, before) => theme === before.theme || apply());
}

export function switchTheme(): void {
  const { theme } = useLooks.getState();
  const isDark = theme === 'system' ? matchMedia('(prefers-color-scheme: dark)').matches : theme === 'dark';
  useLooks.setState({ theme: isDark ? 'light' : 'dark' });
}
