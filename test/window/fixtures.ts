import { execFile } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { test as base, expect } from '@playwright/test';
import axe from 'axe-core';
import { launchApp } from '../support/app.ts';
import { chromiumPath } from '../support/chromium.ts';
import { builtCli } from '../support/paths.ts';

export { expect };

export const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async home({}, provide) {
    const home = realpathSync.native(mkdtempSync(join(tmpdir(), 'artkiln-e2e-')));
    await provide(home);
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  },

  inChromium: [false, { option: true }],

  /** Every script error, failed pane and breach of the content policy. Any that a test leaves here fails it. */
  // oxlint-disable-next-line no-empty-pattern -- As above.
  async pageErrors({}, provide) {
    const errors = [];
    await provide(errors);
    expect(errors).toEqual([]);
  },

  /** Starts the app on this test's library. */
  async launch({ home, inChromium, pageErrors }, provide) {
    base.skip(inChromium && !chromiumPath && !process.env.CI, 'Chromium is not installed.');
    const launched = [];
    function onPage(page) {
      page.on('pageerror', (error) => pageErrors.push(error.message));
      page.on('console', (message) => {
        // A picture that cannot be read is told as such in the page.
        if (message.type() === 'error' && !message.text().startsWith('Failed to load resource'))
          pageErrors.push(message.text());
      });
    }
    await provide(
      async (options) => launched[launched.push(await launchApp(home, { ...options, inChromium, onPage })) - 1],
    );
    await Promise.allSettled(launched.map((ui) => ui.close()));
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
