import { Upload } from 'lucide-react';
import type { ReactNode } from 'react';
import { storeIds } from '../../shared/covers/model.ts';
import { slotsOf, storeLabels, uncheckedAssets } from '../../shared/covers/slots.ts';
import { formatSize } from '../../shared/words.ts';
import { BusyButton } from '../ui/BusyButton.tsx';
import { useEditor } from './editor.ts';
import { exportCovers } from './exporting.ts';
import { OwnFramingMark } from './OwnFramingMark.tsx';
import { ReadinessMark } from './ReadinessMark.tsx';
import type { Scene } from './use-scene.ts';

export function ReadinessBoard({ scene }: { scene: Scene }): ReactNode {
  return (
    <div className="board">
      {storeIds.map((store) => {
        const rows = slotsOf(store).map((slot) => ({ slot, ...scene.layoutOf(slot) }));
        const required = rows.filter(({ slot }) => !slot.optional);
        return (
          <section key={store} aria-label={storeLabels[store]}>
            <div className="row">
              <h2>{storeLabels[store]}</h2>
              <small className="grow">
                {required.filter(({ readiness }) => readiness === 'ready').length} of {required.length} required covers
                ready
              </small>
              <BusyButton aria-label={`Export ${storeLabels[store]}`} action={() => exportCovers(scene.game, [store])}>
                <Upload /> Export
              </BusyButton>
            </div>
            {rows.map(({ slot, size, readiness, note, canExport }) => (
              <button
                key={slot.key}
                className="board-row"
                onClick={() => useEditor.setState({ store, slot: slot.key, tab: 'slots' })}
              >
                <span>
                  {slot.label}{' '}
                  <small>
                    {formatSize(size)}
                    {slot.optional && ', optional'}
                    {slot.secondHand && ', size unconfirmed'}
                  </small>{' '}
                  <OwnFramingMark framing={scene.game.framing} slotKey={slot.key} />
                </span>
                <ReadinessMark readiness={readiness} canExport={canExport} />
                {note && <small>{note}</small>}
              </button>
            ))}
            <small className="hint">Not checked here: {uncheckedAssets[store]}.</small>
          </section>
        );
      })}
    </div>
  );
}
