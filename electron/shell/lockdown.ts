import { app, session } from 'electron';
import { SCHEME } from '../../shared/media.ts';
import { log } from './log.ts';
import { devServer, pageUrl } from './page.ts';

/** Call before the app is ready. */
export function lockDownEarly(): void {
  // Chromium's own services bypass a session's request filter. With no name resolving and no proxy, they reach nothing.
  if (!devServer) app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND');
  app.commandLine.appendSwitch('no-proxy-server');
  app.commandLine.appendSwitch('disable-background-networking');
  app.commandLine.appendSwitch('disable-component-update');
  app.on('session-created', (created) => {
    // The spellchecker would download its dictionaries.
    created.setSpellCheckerEnabled(false);
    created.setSpellCheckerLanguages([]);
  });
  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.on('will-frame-navigate', (event) => event.url === pageUrl || event.preventDefault());
  });
}

export function lockDownSession(): void {
  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  defaultSession.setPermissionCheckHandler(() => false);
  defaultSession.on('will-download', (event) => event.preventDefault());
  const allowed = [`${SCHEME}://`, 'devtools://', ...(devServer ? [devServer, devServer.replace('http', 'ws')] : [])];
  defaultSession.webRequest.onBeforeRequest(({ url }, answer) => {
    const cancel = !allowed.some((prefix) => url.startsWith(prefix));
    if (cancel) log.warn(`Blocked a request to ${url}`);
    answer({ cancel });
  });
}
