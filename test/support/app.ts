import { createRequire } from 'node:module';
import { join } from 'node:path';
import { _electron } from '@playwright/test';
import { openInChromium } from './chromium.ts';
import { root } from './paths.ts';

export const electronPath = () => createRequire(import.meta.url)('electron');
const electronFlags = (process.env.ARTKILN_ELECTRON_FLAGS ?? '').split(' ').filter(Boolean);

/** The arguments and environment that keep one launch's settings and library inside `home`. */
export function launchPlan(home, { library = join(home, 'library'), args = [], executable = undefined } = {}) {
  const own = [`--user-data-dir=${join(home, 'user-data')}`, ...(library ? ['--library', library] : [])];
  return {
    executablePath: executable ?? electronPath(),
    args: [...(executable ? [] : [root]), ...electronFlags, ...own, ...args],
    env: { ...process.env, ARTKILN_HOME: join(home, 'data'), ARTKILN_LIBRARY: '' },
  };
}

/** What the tests do on the page. `drop` is a real drop, which Playwright has no call for. */
export function controlsOf(page, beforeDrop) {
  return {
    count: (label) => page.locator('.count', { hasText: label }).locator('b'),
    asset: (name) =>
      page.locator(`[role=option]:is([title=${JSON.stringify(name)}], [title$=${JSON.stringify(`/${name}`)}])`),
    button: (name) => page.getByRole('button', { name, exact: true }),

    async drop(files, target = page.locator('#root')) {
      await page.locator('.workspace').waitFor();
      await beforeDrop?.(files);
      const box = await target.boundingBox();
      const at = {
        x: box.x + box.width / 2,
        y: box.y + box.height / 2,
        data: { items: [], files, dragOperationsMask: 1 },
      };
      const session = await page.context().newCDPSession(page);
      for (const type of ['dragEnter', 'dragOver', 'drop'])
        await session.send('Input.dispatchDragEvent', { type, ...at });
      await session.detach();
    },
    picturesLoaded: () =>
      page.waitForFunction(
        () => !document.querySelector('[data-state=loading]') && [...document.images].every((image) => image.complete),
      ),
  };
}

/** The real app, with ways to answer its native dialogs and menus. With `inChromium`, its page is drawn there. */
export async function launchApp(home, { inChromium, patch, onPage, ...options } = {}) {
  const app = await _electron.launch(launchPlan(home, options));
  const ownPage = await app.firstWindow();
  // Out from under the display's own pointer, whose comings and goings would undo a test's hovering.
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setPosition(0, 0));
  const elsewhere = inChromium && (await openInChromium(app, ownPage, { home, patch, onPage }));
  const page = elsewhere ? elsewhere.page : ownPage;
  if (!elsewhere) onPage?.(page);
  return {
    app,
    page,
    ...controlsOf(page, elsewhere?.beforeDrop),
    async close() {
      if (elsewhere) await elsewhere.close();
      await app.close();
    },
    answerDialog: (...filePaths) =>
      app.evaluate(
        ({ dialog }, paths) => void (dialog.showOpenDialog = async () => ({ canceled: false, filePaths: paths })),
        filePaths,
      ),
    answerMenu: (label) =>
      app.evaluate(({ Menu }, wanted) => {
        Menu.prototype.popup = function () {
          this.items.find((item) => item.label === wanted && item.enabled).click();
        };
      }, label),
    clickMenu: (id) =>
      app.evaluate(({ Menu }, wanted) => Menu.getApplicationMenu().getMenuItemById(wanted).click(), id),
    async resize(width, height) {
      if (elsewhere) return page.setViewportSize({ width, height });
      await app.evaluate(
        ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setContentSize(...size),
        [width, height],
      );
      await page.waitForFunction((wanted) => innerWidth === wanted, width);
    },
  };
}
