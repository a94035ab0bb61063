import { create } from 'zustand';

export type DialogName = 'recipes' | 'storage' | 'export' | 'newLibrary' | 'shortcuts' | 'notices';

interface Navigation {
  view: 'assets' | 'covers';
  dialog: DialogName | null;
}

export const useNavigation = create<Navigation>(() => ({ view: 'assets', dialog: null }));

export const showView = (view: Navigation['view']): void => useNavigation.setState({ view });
export const openDialog = (dialog: DialogName): void => useNavigation.setState({ dialog });
export const closeDialog = (): void => useNavigation.setState({ dialog: null });
