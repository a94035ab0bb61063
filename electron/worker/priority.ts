import { readdirSync } from 'node:fs';
import { constants, setPriority } from 'node:os';

/** The artist's other programs, and our own window, come first. */
export function lowerPriority(): void {
  // On Linux a priority is one thread's, and those that will encode may be running already. Later ones inherit it.
  const threads = process.platform === 'linux' ? readdirSync('/proc/self/task').map(Number) : [process.pid];
  for (const thread of threads) {
    try {
      setPriority(thread, constants.priority.PRIORITY_BELOW_NORMAL);
    } catch {
      // It has ended, or the whole program runs lower still.
    }
  }
}
