import { Crop, Image } from 'lucide-react';
import type { ReactNode } from 'react';
import { ownFramingOf, type Framing } from '../../shared/covers/model.ts';

/** Marks a slot that will not follow a change of key art or focal point. */
export function OwnFramingMark({ framing, slotKey }: { framing: Framing; slotKey: string }): ReactNode {
  const own = ownFramingOf(framing, slotKey);
  return (
    own && (
      <span className="readiness-mark own-framing">
        {own === 'art' ? <Image /> : <Crop />} Own {own}
      </span>
    )
  );
}
