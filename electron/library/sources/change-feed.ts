import { unwatchFile, watchFile } from 'node:fs';
import { join, relative } from 'node:path';
import { messageOf } from '../../../shared/errors.ts';
import type { Findings } from './walk.ts';

interface FeedListener {
  changed(path: string, isNew: boolean): void;
  failed(problem: string): void;
}

const LINKED_FILE_POLL_MS = 1000;

function explain(error: unknown): string {
  const isAtLimit = /No space left|Too many open files|inotify/i.test(messageOf(error));
  return isAtLimit
    ? "The system's limit on watched folders was reached (fs.inotify.max_user_watches)."
    : messageOf(error);
}

/** The system's events for a folder and for what its links lead to. Returns a function that stops them. */
export async function feedChanges(
  folder: string,
  links: Findings['links'],
  ignore: string[],
  { changed, failed }: FeedListener,
): Promise<() => Promise<void>> {
  const stops: (() => unknown)[] = [];
  for (const { path, target, isFolder } of [{ path: folder, target: folder, isFolder: true }, ...links]) {
    if (!isFolder) {
      const listener = (): void => changed(path, false);
      watchFile(target, { interval: LINKED_FILE_POLL_MS, persistent: false }, listener);
      stops.push(() => unwatchFile(target, listener));
      continue;
    }
    try {
      const { subscribe } = (await import('@parcel/watcher')).default;
      const subscription = await subscribe(
        target,
        (error, events) => {
          if (error) return failed(explain(error));
          for (const event of events) changed(join(path, relative(target, event.path)), event.type === 'create');
        },
        { ignore: [...ignore, '**/{.git,.svn,.hg,.godot,.plastic}/**'] },
      );
      stops.push(() => subscription.unsubscribe());
    } catch (error) {
      failed(explain(error));
    }
  }
  return async () => void (await Promise.allSettled(stops.map(async (stop) => stop())));
}
