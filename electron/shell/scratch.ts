import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { app } from 'electron';
import { log } from './log.ts';

/** Copies made for dragging out, revealing and pasting. They last until the next launch. */
export const scratchFolder = (): string => join(app.getPath('userData'), 'Copies');

export function clearScratch(): Promise<void> {
  return rm(scratchFolder(), { recursive: true, force: true }).catch((error: unknown) => log.warn(error));
}
