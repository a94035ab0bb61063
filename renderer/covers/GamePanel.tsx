import type { ReactNode } from 'react';
import { artProblem } from '../../shared/covers/art.ts';
import { slotByKey } from '../../shared/covers/slots.ts';
import { Check } from '../ui/controls.tsx';
import { ArtWell } from './ArtWell.tsx';
import { editFraming, editGame, useEditor } from './editor.ts';
import { FocusPad } from './FocusPad.tsx';
import { SlotEditor } from './SlotEditor.tsx';
import type { Scene } from './use-scene.ts';

const wells = [
  { part: 'keyArt', label: 'Key art', hint: '3840×2160 fills every slot' },
  { part: 'portraitArt', label: 'Portrait art', hint: 'Optional, for upright slots' },
  { part: 'logo', label: 'Logo', hint: 'With a transparent background' },
] as const;

function WholeGame({ scene }: { scene: Scene }): ReactNode {
  const { title, framing } = scene.game;
  return (
    <>
      <input
        type="text"
        className="game-title"
        aria-label="Title"
        maxLength={200}
        value={title}
        onChange={({ target }) => editGame({ title: target.value }, 'title')}
      />
      {wells.map(({ part, label, hint }) => {
        const art = framing[part];
        const problem = art !== undefined && artProblem(scene.assetOf(art));
        return (
          <div key={part} className="stack">
            <ArtWell
              scene={scene}
              label={label}
              hint={hint}
              art={art}
              onChange={(next) => editFraming(() => ({ [part]: next }))}
            />
            {problem && <small className="problem">{problem}</small>}
            {part !== 'logo' && <FocusPad scene={scene} art={art} label={label} />}
            {part === 'keyArt' && art !== undefined && !problem && (
              <small>Drag the focal point, and every slot follows.</small>
            )}
          </div>
        );
      })}
      <Check checked={!!framing.titleInArt} onChange={(titleInArt) => editFraming(() => ({ titleInArt }))}>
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
