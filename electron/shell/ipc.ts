import { BrowserWindow, ipcMain, type IpcMainInvokeEvent } from 'electron';
import * as v from 'valibot';
import {
  requests,
  type AppEvent,
  type ArgsOf,
  type IpcChannel,
  type Reply,
  type RequestName,
  type ResultOf,
} from '../../shared/ipc.ts';
import { explainStorageFault } from '../library/library.ts';
import { log } from './log.ts';
import { pageUrl } from './page.ts';

export type Handlers = { [Name in RequestName]: (...args: ArgsOf<Name>) => ResultOf<Name> | Promise<ResultOf<Name>> };

function isOurPage({ sender, senderFrame }: IpcMainInvokeEvent): boolean {
  return senderFrame === sender.mainFrame && senderFrame.url === pageUrl;
}

/** The one door into the main process: it checks the sender and the arguments, for every request. */
export function serveRequests(handlers: Handlers, currentOpening: () => Promise<number>): void {
  ipcMain.handle(
    'artkiln:request' satisfies IpcChannel,
    async (event, name: RequestName, args: unknown, opening?: unknown): Promise<Reply<unknown>> => {
      try {
        if (!isOurPage(event) || !Object.hasOwn(requests, name)) throw new Error('That request is not allowed.');
        const current = await currentOpening();
        if ((opening ?? current) !== current) return { opening: current, error: 'Another library is open now.' };
        const handler = handlers[name] as (...checked: unknown[]) => unknown;
        return { value: await handler(...v.parse(requests[name].args, args)), opening: current };
      } catch (error) {
        log.warn(`Request ${name} failed.`, error);
        return { error: explainStorageFault(error), opening: await currentOpening() };
      }
    },
  );
}

export function tellWindow(event: AppEvent): void {
  for (const { webContents } of BrowserWindow.getAllWindows()) {
    const send = (): void => webContents.send('artkiln:event' satisfies IpcChannel, event);
    if (webContents.isDestroyed()) continue;
    // A page that is still loading would miss it. It asks for the state by itself, so changes need not wait.
    if (webContents.isLoading() && event.type !== 'changed') webContents.once('did-stop-loading', send);
    else send();
  }
}
