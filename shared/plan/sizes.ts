import type { Size } from '../model.ts';

export function scaledToWidth(size: Size, width: number): Size {
  return { width, height: Math.max(1, Math.round((size.height * width) / size.width)) };
}

export function scaledBy({ width, height }: Size, scale: number): Size {
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}

/** Shrinks to fit a square, and never enlarges. */
export function fittedWithin(size: Size, side: number): Size {
  return scaledBy(size, Math.min(1, side / Math.max(size.width, size.height)));
}

export function dividedBy({ width, height }: Size, factor: number): Size {
  return { width: Math.ceil(width / factor), height: Math.ceil(height / factor) };
}
