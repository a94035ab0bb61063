import type { ReactNode } from 'react';
import { codecLabel, codecsIn, type Codec, type GpuFormat } from '../../shared/codecs.ts';
import { usualCodec } from '../../shared/plan/textures.ts';
import type { Role } from '../../shared/roles.ts';
import { Check, Select, Slider } from '../ui/controls.tsx';
import { codecOf, type Draft } from './recipe-draft.ts';

const purposes: Record<Codec, string> = {
  bc1: 'Half a byte a texel, for desktop GPUs. Art with transparency gets BC3.',
  bc3: 'A byte a texel, for desktop GPUs too old for BC7.',
  bc4: 'Half a byte a texel. It keeps only red, so it suits grey maps.',
  bc5: 'A byte a texel. It keeps red and green, and the shader works out the rest of a normal.',
  bc6h: 'A byte a texel, for HDR on desktop GPUs.',
  bc7: 'A byte a texel, for desktop GPUs.',
  uastc: 'A byte a texel. Engines turn it into what each GPU reads.',
  etc1s: 'The smallest download, at visibly lower quality. Engines turn it into what each GPU reads.',
  astc4x4: 'A byte a texel, for phones and Apple silicon.',
  astc6x6: 'Under half a byte a texel, for phones and Apple silicon.',
  astc8x8: 'A quarter of a byte a texel, for phones and Apple silicon.',
  none: 'Exact, at four bytes a texel or more.',
};

interface Props {
  role: Role;
  format: GpuFormat;
  draft: Draft;
  edit(changes: Partial<Draft>): void;
}

/** The rows of a recipe that only DDS and KTX2 have. */
export function TextureFields({ role, format, draft, edit }: Props): ReactNode {
  const usual = usualCodec({ depth: 8 }, role, format);
  const codec = codecOf(draft) ?? usual;
  const named = Object.fromEntries(codecsIn[format].map((each) => [each, codecLabel(each)])) as Record<Codec, string>;
  const quality = draft.lossless ? 100 : draft.quality;
  return (
    <>
      <h3>Codec</h3>
      <div className="stack">
        <Select
          label="Codec"
          value={codecOf(draft) ?? 'auto'}
          options={{ auto: `Automatic (usually ${codecLabel(usual)})`, ...named }}
          onChange={(next) => edit({ codec: next === 'auto' ? undefined : next })}
        />
        <small>{purposes[codec]}</small>
        {codec === 'etc1s' && (
          <div className="row">
            Quality
            <Slider
              className="grow"
              label="Quality"
              min={1}
              max={100}
              value={quality}
              onChange={(next) => edit({ quality: next, lossless: false })}
            />
            <output className="number">{quality}</output>
          </div>
        )}
        <Check
          checked={draft.mipmaps ?? role !== 'pixel'}
          onChange={(mipmaps) => edit({ mipmaps: mipmaps === (role !== 'pixel') ? undefined : mipmaps })}
        >
          Mipmaps
        </Check>
        <Check
          checked={draft.effort === 'thorough'}
          onChange={(isThorough) => edit({ effort: isThorough ? 'thorough' : 'fast' })}
        >
          Slightly better quality, at many times the wait
        </Check>
      </div>
    </>
  );
}
