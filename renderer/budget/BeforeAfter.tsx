import { LoaderCircle } from 'lucide-react';
import { useState, type PointerEvent, type ReactNode } from 'react';
import { mediaUrl } from '../../shared/media.ts';
import type { Size } from '../../shared/model.ts';
import { clamp } from '../../shared/numbers.ts';
import type { Mend } from '../../shared/report/model.ts';
import { formatMemory } from '../../shared/report/words.ts';
import { baseName, formatSize } from '../../shared/words.ts';
import { Segmented } from '../ui/controls.tsx';

function urlOf(picture: Mend['after']): string {
  if ('sha256' in picture) return mediaUrl({ kind: 'variant', sha256: picture.sha256, role: picture.role });
  const { asset, original, settings } = picture;
  return mediaUrl({ kind: 'trial', asset: String(asset), original, settings: JSON.stringify(settings) });
}

function Side({ url, alt, style }: { url: string; alt: string; style: object }): ReactNode {
  const [state, setState] = useState<'loading' | 'shown' | 'failed'>('loading');
  return (
    <>
      <img
        src={url}
        alt={alt}
        className="checker"
        draggable={false}
        style={style}
        data-state={state}
        onLoad={() => setState('shown')}
        onError={() => setState('failed')}
      />
      {state === 'loading' && <LoaderCircle className="spin" />}
      {state === 'failed' && <small>This picture could not be made.</small>}
    </>
  );
}

/** Both at one size on screen, as a game would draw them. At 100%, they follow the pointer together. */
export function BeforeAfter({ before, after }: Pick<Mend, 'before' | 'after'>): ReactNode {
  const [zoom, setZoom] = useState<'whole' | 'pixels'>('whole');
  const [at, setAt] = useState({ x: 50, y: 50 });
  const { width, height } = before as Size;
  const style = {
    ...(zoom === 'pixels'
      ? { width, height }
      : { width: `min(100cqw, ${(100 * width) / height}cqh)`, aspectRatio: width / height }),
    ...(zoom === 'pixels' && { left: `${at.x}%`, top: `${at.y}%`, translate: `${-at.x}% ${-at.y}%` }),
    imageRendering: before.role === 'pixel' ? 'pixelated' : undefined,
  };
  function follow({ currentTarget, clientX, clientY }: PointerEvent): void {
    const box = currentTarget.getBoundingClientRect();
    const share = (offset: number, length: number): number => clamp((100 * offset) / length, 0, 100);
    setAt({ x: share(clientX - box.left, box.width), y: share(clientY - box.top, box.height) });
  }
  const sides = [
    ['Before', before],
    ['After', after],
  ] as const;
  return (
    <div className="before-after">
      {sides.map(([label, picture]) => (
        <figure key={label}>
          <div onPointerMove={zoom === 'pixels' ? follow : undefined}>
            <Side key={urlOf(picture)} url={urlOf(picture)} alt={label} style={style} />
          </div>
          <figcaption className="spread">
            <b>{label}</b>
            <small className="ellipsis">
              {formatSize(picture as Size)} ·{' '}
              {'file' in after && 'file' in picture ? baseName(picture.file) : formatMemory(picture.gpuBytes!)}
            </small>
          </figcaption>
        </figure>
      ))}
      <Segmented label="Zoom" value={zoom} options={{ whole: 'Whole', pixels: '100%' }} onChange={setZoom} />
    </div>
  );
}
