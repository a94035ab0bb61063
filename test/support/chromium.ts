import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';

/** Users' Electron has a newer Chromium than the tests' may, so the window's tests also run in the system's own. */
export const chromiumPath =
  process.env.ARTKILN_CHROMIUM ||
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find(existsSync);

export function launchChromium(args = []) {
  const offline = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';
  return chromium.launch({ executablePath: chromiumPath, args: [offline, '--disable-gpu', ...args] });
}

/** Runs in the app: serves its page and pictures on loopback, and turns its events away from its own window. */
async function serveFromApp({ BrowserWindow, net }, patch) {
  const { webContents } = BrowserWindow.getAllWindows()[0];
  webContents.send = (_channel, event) => console.log(`event ${JSON.stringify(event)}`);
  const server = process.getBuiltinModule('node:http').createServer(async ({ url }, response) => {
    const reply = await net.fetch(url.startsWith('/media/') ? `artkiln:/${url}` : `artkiln://app${url}`);
    let body = Buffer.from(await reply.arrayBuffer());
    if (url.endsWith('.js')) {
      body = body.toString().replace(/(artkiln|\$\{\w+\}):\/\/media/, '/media');
      if (patch) body = body.replace(new RegExp(patch[0]), patch[1]);
    }
    const headers = Object.fromEntries(reply.headers);
    headers['content-security-policy'] &&= headers['content-security-policy'].replace('artkiln:', "'self'");
    response.writeHead(reply.status, JSON.parse(JSON.stringify(headers))).end(body);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve).unref());
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Runs in the page, in place of the preload. */
function installBridge() {
  const listeners = new Set();
  window.deliver = (event) => listeners.forEach((listener) => listener(event));
  window.droppedPaths = {};
  window.artkiln = {
    request: (...call) => window.forward(...call),
    listen: (listener) => (listeners.add(listener), () => listeners.delete(listener)),
    pathOf: ({ name }) => window.droppedPaths[name] ?? '',
  };
}

/** The built page in Chromium, talking to the real app. `patch` is a pattern and its replacement in the page's script. */
export async function openInChromium(app, ownPage, { home, patch, onPage }) {
  await ownPage.waitForFunction(() => window.artkiln);
  const browser = await launchChromium();
  const statePath = join(home, 'chromium-state.json');
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
  const page = await context.newPage();
  onPage?.(page);
  // The app's own window, left idle, passes each request through the real preload and the real checks.
  await page.exposeFunction('forward', (...call) =>
    ownPage.evaluate((each) => window.artkiln.request(...each), call).catch(() => new Promise(() => {})),
  );
  await page.addInitScript(installBridge);
  // Each launch has a new port, and so a new origin, so what the page remembers is carried over here.
  const saved = existsSync(statePath) ? readFileSync(statePath, 'utf8') : '{}';
  await page.addInitScript((text) => localStorage.length || Object.assign(localStorage, JSON.parse(text)), saved);
  app.on('console', (message) => {
    const [, event] = /^event (.*)/s.exec(message.text()) ?? [];
    if (event) page.evaluate((text) => window.deliver(JSON.parse(text)), event).catch(() => {});
  });
  await page.goto(await app.evaluate(serveFromApp, patch));
  return {
    page,
    beforeDrop: (files) =>
      page.evaluate(
        (paths) => void Object.assign(window.droppedPaths, paths),
        Object.fromEntries(files.map((path) => [basename(path), path])),
      ),
    async close() {
      if (page.isClosed()) return browser.close();
      const state = await page.evaluate(() => (dispatchEvent(new Event('beforeunload')), JSON.stringify(localStorage)));
      writeFileSync(statePath, state);
      await browser.close();
    },
  };
}
