import { FileWarning, Image } from 'lucide-react';
import type { ReactNode } from 'react';
import { mediaUrl } from '../../shared/media.ts';
import type { Asset } from '../../shared/model.ts';

export function Thumbnail({ asset: { thumbnail, role, facts, error } }: { asset: Asset }): ReactNode {
  if (!thumbnail) return <span className="thumbnail">{error ? <FileWarning /> : <Image />}</span>;
  const isCrisp = role === 'pixel' && !!facts && Math.max(facts.width, facts.height) <= 128;
  return (
    <span className="thumbnail">
      <img
        src={mediaUrl({ kind: 'variant', ...thumbnail })}
        alt=""
        decoding="async"
        draggable={false}
        className={facts?.hasAlpha ? 'checker' : undefined}
        style={{
          // Its shape is not known until the asset is first done.
          ...(facts
            ? { [facts.width >= facts.height ? 'width' : 'height']: '100%' }
            : { width: '100%', height: '100%', objectFit: 'contain' }),
          imageRendering: isCrisp ? 'pixelated' : undefined,
        }}
      />
    </span>
  );
}
