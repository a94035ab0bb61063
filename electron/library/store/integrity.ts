import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { DriveFault, driveProblemOf } from '../disk/faults.ts';

const check = `
  const { parentPort, workerData: { driver, path } } = require('node:worker_threads');
  try {
    const database = new (require(driver))(path, { readonly: true });
    const message = database.pragma('quick_check(1)', { simple: true });
    database.close();
    parentPort.postMessage({ message });
  } catch ({ code, message }) {
    parentPort.postMessage({ code, message });
  }`;

/** SQLite's own check reads the whole file, so it runs on a thread of its own. */
export async function assertDatabaseIntact(path: string): Promise<void> {
  const driver = createRequire(import.meta.url).resolve('better-sqlite3');
  const thread = new Worker(check, { eval: true, execArgv: [], workerData: { driver, path } });
  const [verdict] = (await once(thread, 'message')) as [{ code?: string; message: string }];
  if (verdict.message !== 'ok') throw new DriveFault(driveProblemOf(verdict) ?? 'damaged', { cause: verdict });
}
