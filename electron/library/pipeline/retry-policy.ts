import { causes, type Failure } from '../../../shared/errors.ts';

export const RETRY_DELAYS_MS = [500, 2000];

/** How long until the next try, or null where the failure is final. */
export function retryDelay({ code }: Failure, strikes: number, delays: number[]): number | null {
  return causes[code].isTransient ? (delays[strikes] ?? null) : null;
}
