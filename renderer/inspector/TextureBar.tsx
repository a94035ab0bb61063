import type { ReactNode } from 'react';
import type { Size, Variant } from '../../shared/model.ts';
import { gpuBytesOf } from '../../shared/plan/gpu-bytes.ts';
import { formatMemory } from '../../shared/report/words.ts';
import { formatCount, formatSize } from '../../shared/words.ts';
import { Slider } from '../ui/controls.tsx';

interface Props {
  texture: Variant;
  level: number;
  /** Of one layer at that level. */
  size: Size;
  onLevel(level: number): void;
}

export function TextureBar({ texture, level, size, onLevel }: Props): ReactNode {
  const { width, height, layers, levels = 1, isFloat, clippedAt } = texture;
  const unpacked = gpuBytesOf({ width, height, layers, levels, depth: isFloat ? 16 : 8 });
  return (
    <div className="texture-bar">
      {levels > 1 && <Slider label="Mip level" max={levels - 1} value={level} onChange={onLevel} />}
      <div className="spread">
        <small className="number">{levels > 1 ? `Mip ${level}: ${formatSize(size)}` : 'No mipmaps'}</small>
        <small className="number" title={`As a plain picture, it would take ${formatMemory(unpacked)}.`}>
          GPU memory {formatMemory(gpuBytesOf(texture))}
        </small>
      </div>
      {clippedAt && (
        <small className="problem">
          Light above {formatCount(clippedAt)} is clipped. Only an uncompressed texture holds it.
        </small>
      )}
    </div>
  );
}
