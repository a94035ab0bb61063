import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { launchApp } from '../support/app.ts';
import { expect, test } from './fixtures.ts';

test(
  'the page has no Node, no network, no navigation, no windows and no permissions',
  { tag: '@electron' },
  async ({ home }) => {
    const heard = [];
    const server = createServer((request, response) => response.end(void heard.push(request.url))).listen(
      0,
      '127.0.0.1',
    );
    await once(server, 'listening');
    const url = `http://127.0.0.1:${server.address().port}/`;
    const { app, page } = await launchApp(home);
    try {
      await page.locator('.workspace').waitFor();
      expect(await page.evaluate(() => [typeof require, typeof process])).toEqual(['undefined', 'undefined']);
      expect(
        await page.evaluate(
          (target) =>
            fetch(target, { mode: 'no-cors' }).then(
              () => 'sent',
              () => 'refused',
            ),
          url,
        ),
      ).toBe('refused');
      expect(
        await app.evaluate(
          ({ net }, target) =>
            net.fetch(target).then(
              () => 'sent',
              () => 'refused',
            ),
          url,
        ),
      ).toBe('refused');
      expect(await page.evaluate((target) => window.open(target), url)).toBeNull();
      expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');

      const request = (name, args) => page.evaluate((call) => window.artkiln.request(...call), [name, args]);
      expect(await request('setTrashed', ['1 OR 1', true])).toHaveProperty('error');
      expect(await request('constructor', [])).toHaveProperty('error');
      for (const path of [
        `media/${encodeURIComponent(join(home, 'library/artkiln.db'))}`,
        'app/assets/..%2f..%2fnode/main.js',
      ]) {
        expect(
          await app.evaluate(async ({ net }, target) => (await net.fetch(target)).status, `artkiln://${path}`),
        ).toBe(404);
      }

      const navigation = app.evaluate(
        ({ BrowserWindow }) =>
          new Promise((resolve) =>
            BrowserWindow.getAllWindows()[0].webContents.once('will-frame-navigate', (event) =>
              resolve(event.defaultPrevented),
            ),
          ),
      );
      await app.evaluate(() => {});
      await page.evaluate((target) => void (location.href = target), url);
      expect(await navigation).toBe(true);
      expect(heard).toEqual([]);
    } finally {
      await app.close();
      server.close();
    }
  },
);
