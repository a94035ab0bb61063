import { retract, toast } from '../ui/notices.ts';

export interface Change {
  /** Says what was done. */
  text: string;
  redo(): Promise<unknown>;
  undo(): Promise<unknown>;
}

type Done = Change & { notice: number };

let done: Done[] = [];
let undone: Change[] = [];
/** Undo waits for these, or a quick one would take back the change before. */
let commandsInFlight = Promise.resolve();

function remember(change: Change): void {
  const entry: Done = {
    ...change,
    notice: toast({ text: change.text, action: { label: 'Undo', run: () => undo(entry) } }),
  };
  done.push(entry);
}

/** Runs a command, and offers to undo the change that it returns, if any. */
export function undoable(command: () => Promise<Change | null>): Promise<void> {
  const running = command().then((change) => {
    if (!change) return;
    undone = [];
    remember(change);
  });
  commandsInFlight = Promise.allSettled([commandsInFlight, running]).then(() => {});
  return running;
}

export async function undo(chosen?: Done): Promise<void> {
  await commandsInFlight;
  const change = chosen ?? done.at(-1);
  if (!change || !done.includes(change)) return;
  done = done.filter((other) => other !== change);
  undone.push(change);
  retract(change.notice, `Undone: ${change.text}`);
  await change.undo();
}

export async function redo(): Promise<void> {
  await commandsInFlight;
  const change = undone.pop();
  if (!change) return;
  remember(change);
  await change.redo();
}
