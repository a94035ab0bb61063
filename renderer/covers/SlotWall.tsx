import type { ReactNode } from 'react';
import { slotsOf } from '../../shared/covers/slots.ts';
import { formatSize } from '../../shared/words.ts';
import { Cover } from './Cover.tsx';
import { useEditor } from './editor.ts';
import { OwnFramingMark } from './OwnFramingMark.tsx';
import { ReadinessMark } from './ReadinessMark.tsx';
import type { Scene } from './use-scene.ts';

/** Every slot of one store, in rows of equal height. */
export function SlotWall({ scene }: { scene: Scene }): ReactNode {
  const { store, slot: chosen, showsGuides } = useEditor();
  return (
    <div className="slot-wall">
      {slotsOf(store).map((slot) => {
        const { size, readiness, note, canExport } = scene.layoutOf(slot);
        const shape = size.width / size.height;
        return (
          <button
            key={slot.key}
            className="slot-card"
            style={{
              flexGrow: shape * 100,
              flexBasis: `calc(${shape} * var(--row))`,
              maxWidth: `calc(${shape} * var(--row) * 1.8)`,
            }}
            title={note ?? undefined}
            aria-pressed={chosen === slot.key}
            onClick={() => useEditor.setState({ slot: chosen === slot.key ? null : slot.key })}
          >
            <Cover scene={scene} slot={slot} guides={showsGuides} />
            <span>{slot.label}</span>
            <small className="row">
              {formatSize(size)}
              {slot.optional && ', optional'}{' '}
              {readiness !== 'ready' && <ReadinessMark readiness={readiness} canExport={canExport} />}
              <OwnFramingMark framing={scene.game.framing} slotKey={slot.key} />
            </small>
          </button>
        );
      })}
    </div>
  );
}
