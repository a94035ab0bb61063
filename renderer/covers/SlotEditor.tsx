import { ArrowLeft } from 'lucide-react';
import type { KeyboardEvent, PointerEvent, ReactNode } from 'react';
import type { Point, Rect, SlotFraming } from '../../shared/covers/model.ts';
import type { Slot } from '../../shared/covers/slots.ts';
import type { Size } from '../../shared/model.ts';
import { formatSize } from '../../shared/words.ts';
import { IconButton, Slider } from '../ui/controls.tsx';
import { followDrag } from '../ui/gestures.ts';
import { ArtWell } from './ArtWell.tsx';
import { Cover, placedIn } from './Cover.tsx';
import { editSlots, useEditor } from './editor.ts';
import { nudged, withinUnit } from './FocusPad.tsx';
import { ReadinessMark } from './ReadinessMark.tsx';
import type { Scene } from './use-scene.ts';

const MOST_ZOOM = 4;

interface HandleProps {
  label: string;
  box: Rect;
  frame: Size;
  at: Point;
  /** How far the point moves when the pointer crosses the whole cover. */
  reach: Point;
  onMove(point: Point): void;
}

const centreOf = ({ x, y, width, height }: Rect, frame: Size): Point => ({
  x: (x + width / 2) / frame.width,
  y: (y + height / 2) / frame.height,
});

function Handle({ label, box, frame, at, reach, onMove }: HandleProps): ReactNode {
  function onPointerDown(event: PointerEvent<HTMLElement>): void {
    const { width, height } = event.currentTarget.parentElement!.getBoundingClientRect();
    followDrag(event, ({ x, y }) =>
      onMove(withinUnit({ x: at.x + (x / width) * reach.x, y: at.y + (y / height) * reach.y })),
    );
  }
  function onKeyDown(event: KeyboardEvent): void {
    const point = nudged(event, at);
    if (point) onMove(point);
  }
  return (
    <button
      className="handle"
      aria-label={label}
      style={placedIn(frame, box)}
      onPointerDown={onPointerDown}
      onKeyDown={onKeyDown}
    />
  );
}

/** One slot's own art, crop, zoom and logo. */
export function SlotEditor({ scene, slot }: { scene: Scene; slot: Slot }): ReactNode {
  const { key } = slot;
  const edit = (changes: SlotFraming, kind?: string): void => editSlots(scene.game.id, [key], changes, kind);
  const own = scene.game.framing.slots[key] ?? {};
  const { size, picture, logo, readiness, note, canExport } = scene.layoutOf(slot);
  const place = picture &&
    logo && { ...centreOf(logo.box, size), width: own.logo?.width ?? logo.box.width / size.width };
  // The slider stops where zooming would upscale.
  const mostZoom = Math.min(MOST_ZOOM, Math.floor((picture?.maxZoom ?? 1) * 100) / 100);
  return (
    <>
      <div className="row">
        <IconButton icon={ArrowLeft} label="Back to all slots" onClick={() => useEditor.setState({ slot: null })} />
        <h2 className="grow">{slot.label}</h2>
        <small>{formatSize(size)}</small>
      </div>
      <Cover
        scene={scene}
        slot={slot}
        guides
        style={{ maxWidth: (280 * size.width) / size.height, marginInline: 'auto' }}
      >
        {picture && (
          <Handle
            label="Move the crop"
            box={{ ...size, x: 0, y: 0 }}
            frame={size}
            at={centreOf(picture.crop, picture.artSize)}
            reach={{ x: -picture.crop.width / picture.artSize.width, y: -picture.crop.height / picture.artSize.height }}
            onMove={(focus) => edit({ focus }, 'crop')}
          />
        )}
        {place && (
          <Handle
            label="Move the logo"
            box={logo.box}
            frame={size}
            at={place}
            reach={{ x: 1, y: 1 }}
            onMove={(point) => edit({ logo: { ...place, ...point } }, 'logo')}
          />
        )}
      </Cover>
      <div className="stack">
        <ReadinessMark readiness={readiness} canExport={canExport} />
        <small>
          {note ??
            (picture &&
              (place
                ? 'Drag the art or the logo to frame this slot alone.'
                : 'Drag the art to frame this slot alone.'))}
        </small>
      </div>
      {picture && (
        <div className="sliders">
          <span>Zoom</span>
          <Slider
            label="Zoom"
            min={1}
            max={Math.max(mostZoom, 1)}
            step={0.01}
            value={own.zoom ?? 1}
            disabled={mostZoom <= 1}
            onChange={(zoom) => edit({ zoom }, 'zoom')}
          />
          {place && (
            <>
              <span>Logo size</span>
              <Slider
                label="Logo size"
                min={0.05}
                max={1}
                step={0.01}
                value={place.width}
                onChange={(width) => edit({ logo: { ...place, width } }, 'logo size')}
              />
            </>
          )}
        </div>
      )}
      <ArtWell
        scene={scene}
        label="Own art"
        hint="For this slot only"
        art={own.art}
        onChange={(art) => edit({ art, focus: undefined, zoom: undefined })}
      />
      <button
        disabled={Object.values(own).every((value) => value === undefined)}
        onClick={() => edit({ art: undefined, focus: undefined, zoom: undefined, logo: undefined })}
      >
        Reset this slot
      </button>
    </>
  );
}
