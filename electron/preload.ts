import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { AppEvent, Bridge, IpcChannel } from '../shared/ipc.ts';

const bridge: Bridge = {
  request: (...call) => ipcRenderer.invoke('artkiln:request' satisfies IpcChannel, ...call),
  listen(listener) {
    const forward = (_sender: unknown, event: AppEvent): void => listener(event);
    ipcRenderer.on('artkiln:event' satisfies IpcChannel, forward);
    return () => void ipcRenderer.off('artkiln:event' satisfies IpcChannel, forward);
  },
  pathOf: (file) => webUtils.getPathForFile(file),
};

contextBridge.exposeInMainWorld('artkiln', bridge);
