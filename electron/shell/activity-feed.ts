import { app, Notification } from 'electron';
import type { Activity } from '../../shared/model.ts';
import { counted } from '../../shared/words.ts';
import type { Library } from '../library/library.ts';
import { tellWindow } from './ipc.ts';
import { currentWindow, showWindow } from './window.ts';

/** Updates come quickly after a quiet spell, when someone is waiting for one, and ever slower while work goes on. */
const [SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS, SLOWING] = [30, 250, 1.2];
/** A single save in a watched folder is not worth an interruption. */
const SHORTEST_NOTIFIED_MS = 3000;

// Held, because a notification that is collected no longer answers a click.
let notification: Notification | undefined;

function notifyFinished(errors: number): void {
  if (currentWindow()?.isFocused() || !Notification.isSupported()) return;
  const body = errors > 0 ? `${counted(errors, 'file')} could not be processed.` : 'Every variant is ready.';
  notification = new Notification({ title: 'Artkiln has finished', body }).on('click', showWindow);
  // macOS shows none from an unsigned app.
  notification.on('failed', () => app.dock?.bounce()).show();
}

/** Keeps the window and the taskbar up to date. Returns a function that stops it. */
export function feedActivity(library: Library): () => void {
  const changeLog = library.logChanges();
  let timer: NodeJS.Timeout | undefined;
  let isStale = false;
  let wereListsChanging = false;
  let pauseMs = SHORTEST_PAUSE_MS;
  let run: { startedAt: number; errors: number } | undefined;

  function follow({ batch, importing, paused, stall, error }: Activity): void {
    currentWindow()?.setProgressBar(batch?.fraction ?? -1, {
      mode: !batch ? 'none' : stall ? 'error' : paused ? 'paused' : 'normal',
    });
    if (batch) run ??= { startedAt: Date.now(), errors: error };
    else if (run && !importing) {
      if (Date.now() - run.startedAt >= SHORTEST_NOTIFIED_MS) notifyFinished(error - run.errors);
      run = undefined;
    }
  }

  function update(): void {
    isStale = !!timer;
    if (timer) return;
    const activity = library.activity();
    const changes = changeLog.take();
    // A drop during a backlog is waited for too.
    if (changes?.lists && !wereListsChanging) pauseMs = SHORTEST_PAUSE_MS;
    wereListsChanging = !!changes?.lists;
    tellWindow({ type: 'changed', activity, changes });
    follow(activity);
    timer = setTimeout(() => {
      timer = undefined;
      pauseMs = isStale ? Math.min(LONGEST_PAUSE_MS, pauseMs * SLOWING) : SHORTEST_PAUSE_MS;
      if (isStale) update();
    }, pauseMs);
  }

  library.on('change', update).on('progress', update);
  return () => {
    library.off('change', update).off('progress', update);
    clearTimeout(timer);
  };
}
