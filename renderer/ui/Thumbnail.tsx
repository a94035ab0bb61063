import { FileWarning, Image } from 'lucide-react';
import type { ReactNode } from 'react';
import { mediaUrl } from '../../shared/media.ts';
import type { Asset } from '../../shared/model.ts';

export function Thumbnail({ asset: { thumbnail, role, facts, error } }: { asset: Asset }): ReactNode {
  if (!thumbnail || !facts) return <span className="thumbnail">{error ? <FileWarning /> : <Image />}</span>;
  const isCrisp = role === 'pixel' && Math.max(facts.width, facts.height) <= 128;
  return (
    <span className="thumbnail">
      <img
        src={mediaUrl({ kind: 'variant', ...thumbnail })}
        alt=""
        decoding="async"
        draggable={false}
        className={facts.hasAlpha ? 'checker' : undefined}
        style={{
          [facts.width >= facts.height ? 'width' : 'height']: '100%',
          imageRendering: isCrisp ? 'pixelated' : undefined,
        }}
      />
    </span>
  );
}
