import type { ReactNode } from 'react';

const graphemes = new Intl.Segmenter();

/** Too long, it gives way in the middle, because textures differ at the end: _albedo, _normal, _orm. */
export function CutInMiddle({
  text,
  tail,
  className = '',
}: {
  text: string;
  tail: number;
  className?: string;
}): ReactNode {
  const cut = graphemes.segment(text).containing(Math.max(0, text.length - tail))?.index ?? 0;
  return (
    <span className={`cut-in-middle ${className}`}>
      <span>{text.slice(0, cut)}</span>
      <span>{text.slice(cut)}</span>
    </span>
  );
}
