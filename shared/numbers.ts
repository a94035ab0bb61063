export const MiB = 2 ** 20;

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mix(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}
