import type { VariantSpec } from '../../../shared/plan/specs.ts';
import { frameOf, pipelineOf, spaceOf, to8Bits } from '../pixels.ts';
import type { Raster } from '../raster.ts';
import { hasFineColour } from './colour-detail.ts';
import { encodeWebp, type Encoded } from './webp.ts';

/** Whoever asks for less wants small files before all else. */
const LOWEST_CAREFUL_QUALITY = 70;

/** `hidesColour` says that the original has colour under alpha 0. */
export async function encode(source: Raster, spec: VariantSpec, hidesColour: boolean): Promise<Encoded> {
  const { kind, format, role, quality } = spec;
  const frames = source.animation && format !== 'webp' ? frameOf(source, 0) : source;
  const raster = spec.depth === 16 ? frames : to8Bits(frames);
  const isThorough = spec.effort === 'thorough';
  const lossy = quality === 'lossless' ? undefined : { quality };
  const needsCare = (): boolean =>
    kind === 'variant' &&
    role === 'color' &&
    !!lossy &&
    lossy.quality >= LOWEST_CAREFUL_QUALITY &&
    hasFineColour(raster);
  if (format === 'webp') return encodeWebp(raster, spec, { hidesColour, keepsFineColour: needsCare() });
  const pipeline = pipelineOf(raster);
  if (format === 'avif') pipeline.avif({ ...(lossy ?? { lossless: true }), effort: isThorough ? 4 : 1 });
  else if (format === 'jpeg') {
    const chromaSubsampling = role === 'color' && !needsCare() ? '4:2:0' : '4:4:4';
    pipeline.jpeg({ ...lossy, mozjpeg: isThorough, chromaSubsampling });
  } else
    pipeline
      .pipelineColourspace(spaceOf(raster))
      .toColourspace(spaceOf(raster))
      .png({ compressionLevel: isThorough ? 9 : 4, adaptiveFiltering: role !== 'pixel' });
  return { bytes: await pipeline.toBuffer(), isLossless: !lossy };
}
