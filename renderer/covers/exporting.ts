import type { Game, StoreId } from '../../shared/covers/model.ts';
import { slotByKey, storeLabels } from '../../shared/covers/slots.ts';
import { counted } from '../../shared/words.ts';
import { call } from '../app/api.ts';
import { showReport, toast } from '../ui/notices.ts';

export async function exportCovers(game: Game, stores: readonly StoreId[]): Promise<void> {
  const report = await call('exportCovers', game, [...stores]);
  if (!report) return;
  const noted = report.covers.flatMap(({ store, slot, note, file }) =>
    note ? { path: `${storeLabels[store]}: ${slotByKey(`${store}/${slot}`).label}`, reason: note, file } : [],
  );
  const text = `Exported ${counted(report.covers.filter(({ file }) => file).length, 'cover')} and a contact sheet`;
  toast({ text, action: { label: 'Show', run: () => call('showLastExport') } });
  if (noted.length === 0) return;
  showReport({
    title: text,
    sections: {
      'Not made': noted.filter(({ file }) => !file),
      'Made, but incomplete': noted.filter(({ file }) => file),
    },
  });
}
