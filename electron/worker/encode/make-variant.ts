import type { VariantSpec } from '../../../shared/plan/specs.ts';
import { holdsNumbers, type Role } from '../../../shared/roles.ts';
import { hidesColour } from '../pixels.ts';
import type { FloatImage, Raster } from '../raster.ts';
import { shrinkFloats } from '../resize/floats.ts';
import { resizerFor, type Resizer } from '../resize/resize.ts';
import { thumbnailOf } from '../resize/thumbnail.ts';
import { withFloatGreenFlipped, withGreenFlipped } from '../vectors.ts';
import { encode } from './encode.ts';
import type { Made, MakeOptions } from './made.ts';

/** An original, read as one role. */
export interface Decoded {
  role: Role;
  raster: Raster;
  /** Of a float source. */
  floats?: FloatImage;
}

/** The original as a spec wants it, before it is shrunk. */
type Treated = Omit<Decoded, 'role'> & { resize: Resizer };

/** In an EXR picture, colour has alpha in it. */
function asLight(floats: FloatImage): FloatImage {
  if (floats.premultiplied || floats.planes.length % 2) return floats;
  const alpha = floats.planes.at(-1)!;
  const colours = floats.planes.slice(0, -1).map((plane) => plane.map((value, at) => value * alpha[at]!));
  return { ...floats, planes: [...colours, alpha], premultiplied: true };
}

function treated({ role, raster, floats }: Decoded, { wrap, alphaCutoff, flipGreen }: VariantSpec): Treated {
  const own = flipGreen ? withGreenFlipped(raster) : raster;
  return {
    raster: own,
    floats: floats && flipGreen ? withFloatGreenFlipped(floats) : floats,
    resize: resizerFor(own, role, { wrap, alphaCutoff }),
  };
}

/** Makes any number of variants of one original, sharing the work that they have in common. */
export function variantMaker(decoded: Decoded): (spec: VariantSpec, options?: MakeOptions) => Promise<Made> {
  const { role } = decoded;
  const hides = hidesColour(decoded.raster);
  const treatments = new Map<string, Treated>();
  return async (spec, options) => {
    const { format, width, height, depth, wrap, alphaCutoff, flipGreen } = spec;
    const key = [wrap, alphaCutoff, flipGreen].join();
    if (!treatments.has(key)) treatments.set(key, treated(decoded, spec));
    const { raster, floats, resize } = treatments.get(key)!;
    const trueValues = (): FloatImage | undefined => floats && (holdsNumbers(role) ? floats : asLight(floats));
    if (spec.codec) {
      const { encodeTexture } = await import('./texture/texture.ts');
      return encodeTexture(raster, spec, { ...options, resize, floats: trueValues() });
    }
    if (format === 'exr') {
      const values = shrinkFloats(trueValues()!, spec);
      const traits = {
        format,
        width,
        height,
        depth: values.isHalf ? 16 : 32,
        lossless: true,
        toneMapped: false,
      } as const;
      return { bytes: (await import('./exr.ts')).encodeExr(values, spec.effort === 'thorough'), traits };
    }
    const pixels = await (spec.kind === 'variant' ? resize(spec) : thumbnailOf(raster, resize, spec));
    const { bytes, isLossless } = await encode(pixels, spec, hides);
    const toneMapped = !!floats && !holdsNumbers(role);
    return { bytes, traits: { format, width, height, depth, lossless: isLossless, toneMapped, range: raster.range } };
  };
}
