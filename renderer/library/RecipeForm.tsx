import './library.css';
import type { ReactNode } from 'react';
import { isGpuFormat } from '../../shared/codecs.ts';
import { outputFormats, type OutputFormat } from '../../shared/recipe.ts';
import { holdsNumbers, type Role } from '../../shared/roles.ts';
import { formatLabel } from '../../shared/words.ts';
import { Check, Segmented, Slider } from '../ui/controls.tsx';
import { isLossless, type Draft } from './recipe-draft.ts';
import { TextureFields } from './TextureFields.tsx';

const formatOptions = Object.fromEntries(outputFormats.map((format) => [format, formatLabel(format)])) as Record<
  OutputFormat,
  string
>;

function QualityFields({
  role,
  draft,
  edit,
}: {
  role: Role;
  draft: Draft;
  edit(changes: Partial<Draft>): void;
}): ReactNode {
  return (
    <>
      <h3>Quality</h3>
      <div className="stack">
        <div className="row">
          <Check
            checked={isLossless(draft)}
            disabled={draft.format === 'png' || draft.format === 'jpeg'}
            onChange={(lossless) => edit({ lossless })}
          >
            Lossless
          </Check>
          {!isLossless(draft) && (
            <>
              <Slider
                className="grow"
                label="Quality"
                min={1}
                max={100}
                value={draft.quality}
                onChange={(quality) => edit({ quality })}
              />
              <output className="number">{draft.quality}</output>
            </>
          )}
        </div>
        {holdsNumbers(role) && !isLossless(draft) && (
          <small className="problem">Lossy compression changes the values in these maps.</small>
        )}
        <Check
          checked={draft.effort === 'thorough'}
          onChange={(isThorough) => edit({ effort: isThorough ? 'thorough' : 'fast' })}
        >
          Slightly smaller files, at over twice the wait
        </Check>
      </div>
    </>
  );
}

export function RecipeForm({
  role,
  draft,
  onChange,
}: {
  role: Role;
  draft: Draft;
  onChange(draft: Draft): void;
}): ReactNode {
  const edit = (changes: Partial<Draft>): void => onChange({ ...draft, ...changes });
  return (
    <div className="form">
      <h3>Widths</h3>
      <div className="stack">
        <input
          type="text"
          aria-label="Widths in pixels"
          placeholder="1200, 800"
          value={draft.widths}
          onChange={({ target }) => edit({ widths: target.value })}
        />
        <Check checked={draft.original} onChange={(original) => edit({ original })}>
          The original's own width
        </Check>
        <Check checked={draft.ladder} onChange={(ladder) => edit({ ladder })}>
          Every power of two, down to 32
        </Check>
        <small>Nothing is ever upscaled.</small>
      </div>
      <h3>Format</h3>
      <div className="stack">
        <Segmented
          label="Format"
          value={draft.format}
          options={formatOptions}
          onChange={(format) => edit({ format })}
        />
        {draft.format === 'jpeg' && <small>Art with transparency becomes PNG instead.</small>}
      </div>
      {isGpuFormat(draft.format) ? (
        <TextureFields {...{ role, draft, edit }} format={draft.format} />
      ) : (
        <QualityFields {...{ role, draft, edit }} />
      )}
    </div>
  );
}
