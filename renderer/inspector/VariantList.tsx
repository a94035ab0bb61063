import { FolderOpen } from 'lucide-react';
import prettyBytes from 'pretty-bytes';
import type { DragEvent, ReactNode } from 'react';
import { codecLabel } from '../../shared/codecs.ts';
import type { AssetDetail, ImageFacts, Variant } from '../../shared/model.ts';
import { formatLabel, formatRange, formatSize } from '../../shared/words.ts';
import { call } from '../ipc/api.ts';
import { IconButton } from '../ui/controls.tsx';

interface Props {
  asset: AssetDetail;
  /** Of the original, where it can be read. */
  facts: ImageFacts | null;
  shown: Variant | null;
  onShow(variant: Variant | null): void;
}

function describe(facts: ImageFacts | null, variant: Variant | null): string {
  const format = (variant ?? facts)?.format;
  if (!format) return '';
  const traits = variant
    ? [
        variant.codec && variant.codec !== 'none' && codecLabel(variant.codec),
        variant.format === 'exr' || variant.isFloat
          ? 'float'
          : variant.depth === 16
            ? '16-bit'
            : variant.lossless && 'lossless',
        variant.toneMapped && 'tone-mapped',
        variant.range && formatRange(variant.range),
      ]
    : [facts!.hdr ? 'float' : facts!.depth === 16 && '16-bit', facts!.frames > 1 && `×${facts!.frames}`];
  return [formatLabel(format), ...traits].filter(Boolean).join(' ');
}

function saving(bytes: number, original: number): string {
  const ratio = bytes / original;
  return ratio >= 2
    ? `${ratio.toFixed(ratio < 10 ? 1 : 0)}×`
    : `${ratio > 1 ? '+' : '−'}${Math.floor(Math.abs(1 - ratio) * 100)}%`;
}

export function VariantList({ asset, facts, shown, onShow }: Props): ReactNode {
  function dragOut(event: DragEvent, variant: Variant | null): void {
    event.preventDefault();
    void call('dragOut', asset.id, variant?.id ?? null);
  }
  return (
    <ul className="variants" aria-label="Variants">
      {[null, ...asset.variants].map((variant) => (
        <li key={variant?.id ?? 0}>
          <button
            aria-pressed={variant === shown}
            title="Click to preview, or drag into another program"
            draggable
            onDragStart={(event) => dragOut(event, variant)}
            onClick={() => onShow(variant)}
          >
            <b>{variant || facts ? formatSize(variant ?? facts!) : '–'}</b>
            <small>{variant ? describe(facts, variant) : `Original ${describe(facts, null)}`}</small>
            <span className="number">{prettyBytes((variant ?? asset).bytes)}</span>
            <small className="number">{variant && asset.status === 'done' && saving(variant.bytes, asset.bytes)}</small>
          </button>
          <IconButton
            icon={FolderOpen}
            label={`Reveal ${variant ? formatSize(variant) : 'the source'}`}
            onClick={() => call('reveal', asset.id, variant?.id ?? null)}
          />
        </li>
      ))}
    </ul>
  );
}
