import { ImageOff } from 'lucide-react';
import type { ComponentProps, CSSProperties, ReactNode } from 'react';
import type { Rect } from '../../shared/covers/model.ts';
import { isLogoSlot, type Slot } from '../../shared/covers/slots.ts';
import type { Size } from '../../shared/model.ts';
import type { Scene } from './use-scene.ts';

interface Props extends Pick<ComponentProps<'span'>, 'style' | 'children'> {
  scene: Scene;
  slot: Slot;
  guides?: boolean;
}

export const percent = (share: number): string => `${share * 100}%`;

export function placedIn(frame: Size, { x, y, width, height }: Rect): CSSProperties {
  return {
    left: percent(x / frame.width),
    top: percent(y / frame.height),
    width: percent(width / frame.width),
    height: percent(height / frame.height),
  };
}

const UNIT = { width: 1, height: 1 };

/** One slot, drawn from the same layout as its exported file. It is as wide as its parent lets it be. */
export function Cover({ scene, slot, guides, style, children }: Props): ReactNode {
  const { size, picture, logo } = scene.layoutOf(slot);
  return (
    <span
      className="cover"
      data-slot={slot.key}
      data-filled={picture ? 'picture' : logo ? 'logo' : 'none'}
      style={{ aspectRatio: size.width / size.height, ...style }}
    >
      {picture && (
        <img
          src={scene.urlOf(picture.art)}
          alt=""
          draggable={false}
          style={placedIn(picture.crop, { ...picture.artSize, x: -picture.crop.x, y: -picture.crop.y })}
        />
      )}
      {logo && (
        <img
          className={isLogoSlot(slot) ? undefined : 'logo-layer'}
          src={scene.urlOf(logo.art)}
          alt=""
          draggable={false}
          style={placedIn(size, logo.box)}
        />
      )}
      {!picture && !logo && <ImageOff />}
      {guides && slot.safeArea && (
        <span className="guide safe" style={placedIn(UNIT, slot.safeArea)}>
          Safe area
        </span>
      )}
      {guides && slot.coveredArea && (
        <span className="guide covered" style={placedIn(UNIT, slot.coveredArea)}>
          Covered by the store
        </span>
      )}
      {children}
    </span>
  );
}
