import type { ReactNode } from 'react';
import { ownFramingOf, type Game } from '../../shared/covers/model.ts';
import { slotByKey } from '../../shared/covers/slots.ts';
import { counted } from '../../shared/words.ts';
import { Check } from '../ui/controls.tsx';
import { ArtWell } from './ArtWell.tsx';
import { editFraming, editGame, editSlots, useEditor } from './editor.ts';
import { FocusPad } from './FocusPad.tsx';
import { SlotEditor } from './SlotEditor.tsx';
import type { Scene } from './use-scene.ts';

const wells = [
  { part: 'keyArt', label: 'Key art', hint: '3840×2160 fills every slot' },
  { part: 'portraitArt', label: 'Portrait art', hint: 'Optional, for upright slots' },
  { part: 'logo', label: 'Logo', hint: 'With a transparent background' },
] as const;

/** After a change of key art, these would otherwise go unnoticed. */
function SlotsApart({ game: { id, framing } }: { game: Game }): ReactNode {
  const keys = Object.keys(framing.slots).filter((key) => ownFramingOf(framing, key));
  if (keys.length === 0) return null;
  return (
    <div className="spread">
      <small>Own art or crop: {counted(keys.length, 'slot')} will not follow.</small>
      <button onClick={() => editSlots(id, keys, { art: undefined, focus: undefined, zoom: undefined })}>
        Make all follow
      </button>
    </div>
  );
}

function WholeGame({ scene }: { scene: Scene }): ReactNode {
  const { id, title, framing } = scene.game;
  return (
    <>
      <input
        type="text"
        className="game-title"
        aria-label="Title"
        maxLength={200}
        value={title}
        onChange={({ target }) => editGame(id, { title: target.value }, 'title')}
      />
      {wells.map(({ part, label, hint }) => {
        const art = framing[part];
        return (
          <div key={part} className="stack">
            <ArtWell
              scene={scene}
              label={label}
              hint={hint}
              art={art}
              onChange={(next) => editFraming(id, () => ({ [part]: next }))}
            />
            {part !== 'logo' && art !== undefined && (
              <FocusPad scene={scene} art={art} label={label} isUpright={part === 'portraitArt'} />
            )}
            {part === 'keyArt' && art !== undefined && <small>Drag the focal point, and the slots follow.</small>}
            {part === 'keyArt' && <SlotsApart game={scene.game} />}
          </div>
        );
      })}
      <Check checked={!!framing.titleInArt} onChange={(titleInArt) => editFraming(id, () => ({ titleInArt }))}>
        The art already shows the title
      </Check>
    </>
  );
}

export function GamePanel({ scene }: { scene: Scene }): ReactNode {
  const slot = useEditor((editor) => editor.slot);
  return (
    <aside className="game-panel" aria-label="Framing">
      {slot ? <SlotEditor scene={scene} slot={slotByKey(slot)} /> : <WholeGame scene={scene} />}
    </aside>
  );
}
