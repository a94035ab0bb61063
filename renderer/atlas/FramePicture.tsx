import type { ReactNode } from 'react';
import type { Frame, Page, PageFile } from '../../shared/atlas/model.ts';
import type { Rect } from '../../shared/covers/model.ts';
import { mediaUrl } from '../../shared/media.ts';

export interface PlacedFrame {
  frame: Frame;
  page: Page;
}

export const urlOf = ({ sha256 }: PageFile): string => mediaUrl({ kind: 'variant', sha256 });

/** What a frame covers of its page. */
export const areaOf = ({ x, y, width, height, isRotated }: Frame): Rect =>
  isRotated ? { x, y, width: height, height: width } : { x, y, width, height };

/** A frame as an engine draws it: cut from its page, turned back, and set in its margins. */
export function FramePicture({ frame, page }: PlacedFrame): ReactNode {
  const { whole, offset, isRotated } = frame;
  const { x, y, width, height } = areaOf(frame);
  const turn = isRotated ? ` translate(0 ${width}) rotate(-90)` : '';
  return (
    <svg
      className="frame-picture checker"
      viewBox={`0 0 ${whole.width} ${whole.height}`}
      data-frame={frame.name}
      aria-hidden
    >
      <g transform={`translate(${offset.x} ${offset.y})${turn}`}>
        <svg width={width} height={height} viewBox={`${x} ${y} ${width} ${height}`}>
          <image href={urlOf(page)} width={page.width} height={page.height} />
        </svg>
      </g>
    </svg>
  );
}
