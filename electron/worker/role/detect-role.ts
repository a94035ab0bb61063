import type { Role } from '../../../shared/roles.ts';
import type { Raster } from '../raster.ts';
import { holdsUnitVectors } from './normals.ts';

export function detectRole(name: string, raster: Raster): { role: Role; reason: string } {
  if (/_(orm|arm|rough|roughness|metallic|ao|height|mask)\.\w+$/i.test(name))
    return { role: 'data', reason: 'Named as a data map.' };
  if (/normal|_n\.|nor_gl/i.test(name) && holdsUnitVectors(raster))
    return { role: 'normal', reason: 'Named as a normal map.' };
  return { role: 'color', reason: 'An ordinary picture.' };
}
