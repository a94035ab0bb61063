import { gpuBytesOf } from '../plan/gpu-bytes.ts';
import { hasMipmaps, planOutput } from '../plan/outputs.ts';
import type { VariantSpec } from '../plan/specs.ts';
import type { ManifestEntry } from '../project/model.ts';
import type { Settings } from '../project/schema.ts';
import type { ShownPicture, SourceImage, Trial } from './model.ts';

export function specWith({ analysis, settings }: SourceImage, changes: Settings): VariantSpec {
  return planOutput(analysis, { target: 'trial', settings: { ...settings, ...changes } });
}

/** What an image would give with some settings changed, without building it. `entry` is what it gives now. */
export function trialOf(entry: ManifestEntry, image: SourceImage, changes: Settings): Trial {
  const { analysis } = image;
  const { frames, layers, hasAlpha } = analysis.facts;
  const planned = (spec: VariantSpec): number => {
    const blockBytes = spec.codec === 'etc1s' && hasAlpha ? 16 : undefined;
    const texture = { ...spec, blockBytes, layers: spec.codec && layers?.count };
    return frames * gpuBytesOf(texture, spec.mipmaps ?? hasMipmaps(analysis, image.settings));
  };
  const [now, spec] = [specWith(image, {}), specWith(image, changes)];
  // Only the encoder knows how many channels and bits an unpacked texel takes.
  const correction = now.codec === spec.codec ? entry.gpuBytes! / planned(now) : 1;
  return {
    asset: image.asset,
    original: image.sha256,
    settings: { ...image.settings, ...changes },
    width: spec.width,
    height: spec.height,
    gpuBytes: Math.round(planned(spec) * correction),
  };
}

export function shownPicture({ file, sha256, role, width, height, gpuBytes }: ManifestEntry): ShownPicture {
  return { file, sha256, role, width, height, gpuBytes };
}
