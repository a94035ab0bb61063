import { useState } from 'react';
import type { Point } from '../../shared/covers/model.ts';
import type { Size } from '../../shared/model.ts';
import { clamp } from '../../shared/numbers.ts';

/** `scale` is CSS pixels to a pixel of the original. `x` and `y` move the picture's centre from the stage's. */
type Camera = Point & { scale: number };

interface CameraControls {
  camera: Camera;
  isFitted: boolean;
  fit(): void;
  moveTo(offset: Point): void;
  /** The point, measured from the stage's centre, stays where it is. */
  zoomTo(scale: number, about?: Point): void;
}

const MARGIN = 16;
const MOST_SCALE = 128;

/** Starts fitted, and again whenever `subject` changes. */
export function useCamera(subject: string, picture: Size, stage: Size): CameraControls {
  const [moved, setMoved] = useState<{ subject: string; camera: Camera } | null>(null);
  const room = Math.max(
    0.001,
    Math.min((stage.width - MARGIN) / picture.width, (stage.height - MARGIN) / picture.height),
  );
  // Magnified by a whole number, every pixel is the same size.
  const fitted = { x: 0, y: 0, scale: room > 1 ? Math.floor(room) : room };
  const camera = moved?.subject === subject ? moved.camera : fitted;

  function set({ x, y, scale }: Camera): void {
    const [reachX, reachY] = [(picture.width * scale) / 2, (picture.height * scale) / 2];
    setMoved({ subject, camera: { scale, x: clamp(x, -reachX, reachX), y: clamp(y, -reachY, reachY) } });
  }

  return {
    camera,
    isFitted: camera === fitted,
    fit: () => setMoved(null),
    moveTo: (offset) => set({ ...camera, ...offset }),
    zoomTo(wanted, about = { x: 0, y: 0 }) {
      const scale = clamp(wanted, Math.min(fitted.scale, 1) / 4, Math.max(MOST_SCALE, fitted.scale));
      const growth = scale / camera.scale;
      set({ scale, x: about.x + (camera.x - about.x) * growth, y: about.y + (camera.y - about.y) * growth });
    },
  };
}
