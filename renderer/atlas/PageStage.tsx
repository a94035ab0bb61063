import { useMemo, useRef, useState, type MouseEvent, type ReactNode } from 'react';
import type { Frame, Page, PageFile } from '../../shared/atlas/model.ts';
import { baseName, formatSize } from '../../shared/words.ts';
import { showSprite } from '../browsing/atlases.ts';
import { useElementSize } from '../ui/use-element-size.ts';
import { areaOf, urlOf } from './FramePicture.tsx';

interface Props {
  page: Page;
  /** The page's own, or its twin's. */
  picture: PageFile;
  /** Screen pixels to one of the page's. It is fitted without. */
  zoom: number | undefined;
  hasOutlines: boolean;
  /** The names of frames to pick out. */
  marked: string[];
}

const MARGIN = 16;

const outlineOf = (frames: Frame[]): string =>
  frames
    .map(areaOf)
    .map(({ x, y, width, height }) => `M${x} ${y}h${width}v${height}h${-width}z`)
    .join('');

export function PageStage({ page, picture, zoom, hasOutlines, marked }: Props): ReactNode {
  const stage = useRef<HTMLDivElement>(null);
  const room = useElementSize(stage);
  const [pointed, setPointed] = useState<Frame[]>([]);
  const outlines = useMemo(() => outlineOf(page.frames), [page]);
  const fit = Math.min((room.width - 2 * MARGIN) / page.width, (room.height - 2 * MARGIN) / page.height);
  const scale = zoom ?? Math.max(0, fit > 1 ? Math.floor(fit) : fit);
  const names = new Set([...marked, ...pointed.map(({ name }) => name)]);

  /** Several, where identical frames share a place. */
  function framesUnder({ currentTarget, clientX, clientY }: MouseEvent): Frame[] {
    const { left, top } = currentTarget.getBoundingClientRect();
    const [across, down] = [(clientX - left) / scale, (clientY - top) / scale];
    return page.frames.filter((frame) => {
      const { x, y, width, height } = areaOf(frame);
      return across >= x && across < x + width && down >= y && down < y + height;
    });
  }

  const [first] = pointed;
  return (
    <div className="atlas-page">
      <div ref={stage} className="atlas-stage" role="group" aria-label="Page" tabIndex={0}>
        <div
          className="checker"
          style={{ width: page.width * scale, height: page.height * scale, margin: 'auto' }}
          data-pointing={!!first}
          onPointerMove={(event) => setPointed(framesUnder(event))}
          onPointerLeave={() => setPointed([])}
          onClick={(event) => {
            const [frame] = framesUnder(event);
            if (frame) void showSprite(frame.asset);
          }}
        >
          <img src={urlOf(picture)} alt={baseName(picture.file)} draggable={false} data-magnified={scale >= 1} />
          <svg viewBox={`0 0 ${page.width} ${page.height}`} aria-hidden>
            {hasOutlines && <path className="outlines" d={outlines} />}
            <path className="marked" d={outlineOf(page.frames.filter(({ name }) => names.has(name)))} />
          </svg>
        </div>
      </div>
      <small className="atlas-caption ellipsis">
        {first
          ? `${first.name} · ${formatSize(first.whole)}${pointed.length > 1 ? ` · shared by ${pointed.length} frames` : ''}`
          : `${picture.file} · Click a frame to open its sprite`}
      </small>
    </div>
  );
}
