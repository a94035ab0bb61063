import { LoaderCircle } from 'lucide-react';
import { useEffect, useState, type CSSProperties, type ReactNode } from 'react';

interface Props {
  url: string;
  alt: string;
  /** Shown until the picture has loaded. */
  placeholder?: string;
  /** Screen pixels to one of its own. */
  magnification: number;
  box: CSSProperties;
  copies: number;
  clip?: string;
}

/** Long enough that stepping through the grid asks the workers for nothing. */
const SETTLE_MS = 60;

/** One picture on the stage, alone or tiled. */
export function Layer({ url, alt, placeholder, magnification, box, copies, clip }: Props): ReactNode {
  const [loaded, setLoaded] = useState<{ url: string; isBroken: boolean }>();
  useEffect(() => {
    const image = new Image();
    image.onload = image.onerror = (): void => setLoaded({ url, isBroken: image.naturalWidth === 0 });
    const timer = setTimeout(() => (image.src = url), SETTLE_MS);
    return () => {
      clearTimeout(timer);
      image.onload = image.onerror = null;
    };
  }, [url]);

  const state = loaded?.url !== url ? 'loading' : loaded.isBroken ? 'broken' : 'ready';
  const source = state === 'ready' ? url : placeholder;
  const imageRendering = state === 'ready' && magnification > 1.01 ? 'pixelated' : 'auto';
  return (
    <div className="layer" style={{ clipPath: clip }} data-state={state}>
      <div
        className="sheet"
        style={{
          ...box,
          imageRendering,
          gridTemplate: `repeat(${copies}, minmax(0, 1fr)) / repeat(${copies}, minmax(0, 1fr))`,
        }}
      >
        {source &&
          Array.from({ length: copies ** 2 }, (_, copy) => (
            <img key={copy} src={source} alt={copy === 0 ? alt : ''} draggable={false} />
          ))}
      </div>
      {state !== 'ready' && (
        <span className="stage-note">
          {state === 'loading' ? <LoaderCircle className="spin" /> : 'This preview could not be read'}
        </span>
      )}
    </div>
  );
}
