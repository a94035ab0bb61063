import type { Game, StoreId } from '../../shared/covers/model.ts';
import { slotByKey, storeLabels } from '../../shared/covers/slots.ts';
import { baseName, counted } from '../../shared/words.ts';
import { call } from '../ipc/api.ts';
import { showReport, toast } from '../ui/notices.ts';
import { saveGame } from './editor.ts';

export async function exportCovers(game: Game, stores: readonly StoreId[]): Promise<void> {
  const report = await call('exportCovers', game, [...stores]);
  if (!report) return;
  // Its folder now belongs to it, so even a preview must still be the same game next time.
  await saveGame(game.id);
  const { folder, covers, sheet, removed, problems } = report;
  const noted = covers.flatMap(({ store, slot, note, file }) =>
    note ? { path: `${storeLabels[store]}: ${slotByKey(`${store}/${slot}`).label}`, reason: note, file } : [],
  );
  const made = counted(covers.filter(({ file }) => file).length, 'cover');
  const title = `Exported ${made}${sheet ? ' and a contact sheet' : ''} to “${baseName(folder)}”`;
  const sections = {
    'Not made': noted.filter(({ file }) => !file),
    'Made, but not ready for the store': noted.filter(({ file }) => file),
    'Left as it was': problems,
    Removed: removed.map((path) => ({ path, reason: 'Its slot can no longer be made.' })),
  };
  toast({ text: title, action: { label: 'Show', run: () => call('showExport', folder) } });
  if (Object.values(sections).every(({ length }) => length === 0)) return;
  showReport({ title, sections }, { isKept: true });
}
