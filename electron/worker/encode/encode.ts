import type { WebpOptions } from 'sharp';
import type { VariantSpec } from '../../../shared/plan/specs.ts';
import type { Role } from '../../../shared/roles.ts';
import { frameOf, pipelineOf, spaceOf, timingOf, to8Bits } from '../pixels.ts';
import type { Raster } from '../raster.ts';

interface Subject {
  role: Role;
  /** The original has colour under alpha 0. */
  hidesColour: boolean;
}

/** docs/performance.md has what these efforts cost and save. */
function webpSettings({ kind, width, height, quality, effort }: VariantSpec, role: Role): WebpOptions {
  if (quality !== 'lossless') return { quality, effort: effort === 'thorough' ? 4 : kind === 'thumbnail' ? 0 : 2 };
  // For lossless WebP, `quality` is how hard it searches. Pixel art repeats itself, and repays the search.
  if (effort === 'thorough') return { lossless: true };
  if (role === 'pixel') return { lossless: true, effort: 2, quality: 50 };
  // Effort 2 predicts in smaller tiles than 1. That pays on small images, and on large ones mostly costs time.
  return { lossless: true, effort: width * height < 1_000_000 ? 2 : 1, quality: 1 };
}

export function encode(source: Raster, spec: VariantSpec, { role, hidesColour }: Subject): Promise<Buffer> {
  const frames = source.animation && spec.format !== 'webp' ? frameOf(source, 0) : source;
  const raster = spec.depth === 16 ? frames : to8Bits(frames);
  const pipeline = pipelineOf(raster);
  const isThorough = spec.effort === 'thorough';
  const lossy = spec.quality === 'lossless' ? undefined : { quality: spec.quality };
  switch (spec.format) {
    case 'webp': {
      // `exact` keeps the colour under alpha 0. Keeping mere black would darken lossy edges, and can triple the bytes.
      const exact = spec.kind === 'variant' && (hidesColour || role !== 'color' || !lossy);
      return pipeline.webp({ ...webpSettings(spec, role), ...timingOf(raster), exact }).toBuffer();
    }
    case 'png':
      return pipeline
        .pipelineColourspace(spaceOf(raster))
        .toColourspace(spaceOf(raster))
        .png({ compressionLevel: isThorough ? 9 : 4, adaptiveFiltering: role !== 'pixel' })
        .toBuffer();
    case 'jpeg':
      return pipeline
        .jpeg({ ...lossy, mozjpeg: isThorough, chromaSubsampling: role === 'color' ? '4:2:0' : '4:4:4' })
        .toBuffer();
    case 'avif':
      return pipeline.avif({ ...(lossy ?? { lossless: true }), effort: isThorough ? 4 : 1 }).toBuffer();
  }
}
