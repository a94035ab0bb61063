import { call } from './api.ts';

export type MenuItem = { label: string; enabled?: boolean; checked?: boolean; run(): unknown } | null;

/** A native menu at the pointer. Null is a separator. */
export async function showMenu(items: MenuItem[]): Promise<void> {
  const chosen = await call(
    'contextMenu',
    items.map((item) => item && { label: item.label, enabled: item.enabled ?? true, checked: item.checked }),
  );
  if (chosen !== null) await items[chosen]?.run();
}
