import type { KeyboardEvent, PointerEvent, ReactNode } from 'react';
import { CENTRE } from '../../shared/covers/geometry.ts';
import type { Point } from '../../shared/covers/model.ts';
import { clamp } from '../../shared/numbers.ts';
import { arrowSteps, followDrag } from '../ui/gestures.ts';
import { percent } from './Cover.tsx';
import { editFraming } from './editor.ts';
import type { Scene } from './use-scene.ts';

const KEY_STEP = 0.01;

export const withinUnit = ({ x, y }: Point): Point => ({ x: clamp(x, 0, 1), y: clamp(y, 0, 1) });

/** Where an arrow key takes a point, if the key is one. Shift goes further. */
export function nudged(event: KeyboardEvent, { x, y }: Point): Point | undefined {
  const arrow = arrowSteps[event.key];
  if (!arrow) return undefined;
  event.preventDefault();
  const step = KEY_STEP * (event.shiftKey ? 5 : 1);
  return withinUnit({ x: x + arrow.x * step, y: y + arrow.y * step });
}

interface Props {
  scene: Scene;
  art: number;
  label: string;
}

function Picture({ scene, art: id, label }: Props): ReactNode {
  const facts = scene.infoOf(id);
  if (!facts || 'problem' in facts) return null;
  const focus = scene.game.framing.focus[id] ?? CENTRE;
  const moveTo = (point: Point | undefined): void =>
    point &&
    editFraming(scene.game.id, (framing) => ({ focus: { ...framing.focus, [id]: withinUnit(point) } }), `focus ${id}`);

  function onPointerDown(event: PointerEvent<HTMLElement>): void {
    const { left, top, width, height } = event.currentTarget.getBoundingClientRect();
    const follow = ({ x, y }: Point): void =>
      moveTo({ x: (event.clientX + x - left) / width, y: (event.clientY + y - top) / height });
    if (event.button === 0) follow({ x: 0, y: 0 });
    followDrag(event, follow);
  }

  const shape = facts.width / facts.height;
  return (
    <div
      className="focus-pad"
      style={{ aspectRatio: shape, width: `min(100cqw, ${100 * shape}cqh)` }}
      onPointerDown={onPointerDown}
    >
      <img src={scene.urlOf(id)} alt={label} draggable={false} />
      <button
        className="focus-point"
        aria-label={`Focal point of the ${label.toLowerCase()}`}
        style={{ left: percent(focus.x), top: percent(focus.y) }}
        onKeyDown={(event) => moveTo(nudged(event, focus))}
      />
    </div>
  );
}

/** The whole picture, with the point that every crop of it centres on. Its room is kept while it is read, so nothing below moves. */
export function FocusPad({ isUpright, ...props }: Props & { isUpright: boolean }): ReactNode {
  return (
    <div className="focus-room" style={{ aspectRatio: isUpright ? 1 : 16 / 9 }}>
      <Picture {...props} />
    </div>
  );
}
