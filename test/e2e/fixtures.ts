import { execFile } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { test as base, expect } from '@playwright/test';
import axe from 'axe-core';
import { launchApp } from '../support/app.ts';
import { builtCli } from '../support/paths.ts';

export { expect };

export const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async home({}, provide) {
    const home = realpathSync.native(mkdtempSync(join(tmpdir(), 'artkiln-e2e-')));
    await provide(home);
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  },

  /** Starts the app on this test's library. Any script error or breach of the content policy fails the test. */
  async launch({ home }, provide) {
    const [apps, faults] = [[], []];
    await provide(async (options) => {
      const ui = await launchApp(home, options);
      apps.push(ui.app);
      ui.page.on('pageerror', (error) => faults.push(error.message));
      ui.page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
      return ui;
    });
    await Promise.allSettled(apps.map((app) => app.close()));
    expect(faults).toEqual([]);
  },

  cli: ({ home }, provide) =>
    provide(async (...args) =>
      JSON.parse(
        (await promisify(execFile)(process.execPath, [builtCli, ...args, '--json', '--library', join(home, 'library')]))
          .stdout,
      ),
    ),
});

export async function expectAccessible(page) {
  await page.evaluate(axe.source);
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
    expect(
      violations.flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${colorScheme} ${id}: ${html} ${failureSummary}`),
      ),
    ).toEqual([]);
  }
}

/** The picture has been decoded, and is this many pixels wide. */
export const expectDecoded = (image, width) => expect(image).toHaveJSProperty('naturalWidth', width);
