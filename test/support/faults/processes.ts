import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';

export const isWindows = process.platform === 'win32';

/** Waits on a condition. The limit only turns a hang into a message. */
export async function until(condition) {
  for (const limit = Date.now() + 90_000; Date.now() < limit; await setTimeout(10)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`Never came true: ${condition}`);
}

/** The whole lines of a log that another process is writing. */
export const jsonLinesIn = (path) => (readFileSync(path, 'utf8').match(/.+\n/g) ?? []).map((line) => JSON.parse(line));

/** Returns whether there was such a process. A negative id is a process group. */
export function signal(pid, name) {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

export function isRunning(pid) {
  try {
    // In a container, nothing may collect an orphan that has died.
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return signal(pid, 0);
  }
}
