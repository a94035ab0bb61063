import { create } from 'zustand';

export type DialogName =
  | 'recipes'
  | 'storage'
  | 'team'
  | 'export'
  | 'newLibrary'
  | 'shortcuts'
  | 'notices'
  | 'newProject'
  | 'target'
  | 'rule'
  | 'notes';

interface Navigation {
  view: 'assets' | 'covers' | 'budget';
  dialog: DialogName | null;
  /** What the dialog is about, where it can be about one of several things. */
  subject?: string;
}

export const useNavigation = create<Navigation>(() => ({ view: 'assets', dialog: null }));

export const showView = (view: Navigation['view']): void => useNavigation.setState({ view });
export const openDialog = (dialog: DialogName, subject?: string): void => useNavigation.setState({ dialog, subject });
export const closeDialog = (): void => useNavigation.setState({ dialog: null });
