import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { launchApp } from '../../support/app.ts';
import { save } from '../../support/images.ts';
import { sample, stamped, tiles } from '../inputs.ts';
import { artkiln, duration, frameTimes, freshFolder, median, ratio, report, timed } from '../measure.ts';
import { scrollStep } from './scale.ts';

let serial = 0;

/** From the drop to its decoded thumbnail. The name sorts it to the top of the grid. */
async function dropToPreview({ page, drop }) {
  const times = [];
  for (let round = 0; round < 5; round++) {
    const name = `a_${++serial}.png`;
    const path = save(join(freshFolder(), name), stamped(await sample('albedo.png'), serial));
    const shown = () =>
      page.waitForFunction((title) => document.querySelector(`[title="${title}"] img`)?.naturalWidth > 0, name, {
        polling: 10,
      });
    times.push(await timed(() => drop([path]).then(shown)));
    await page.waitForTimeout(300);
  }
  return median(times);
}

export async function backlog() {
  const folder = await tiles(5000, 512);
  for (const mode of ['fs', 'db']) {
    const home = freshFolder();
    artkiln(join(home, 'library'), 'import', freshFolder(), '--storage', mode);
    const ui = await launchApp(home);
    const idle = await dropToPreview(ui);
    await ui.app.evaluate(
      () =>
        void (globalThis.delay = process
          .getBuiltinModule('perf_hooks')
          .monitorEventLoopDelay({ resolution: 1 })).enable(),
    );
    await ui.drop([folder]);
    await ui.page.getByText('5,000 files stored').waitFor({ timeout: 600_000 });
    const busy = await dropToPreview(ui);
    const scrolling = await frameTimes(ui.page, 300, scrollStep);
    const [usual, worst] = await ui.app.evaluate(() => [
      globalThis.delay.percentile(99) / 1e9,
      globalThis.delay.max / 1e9,
    ]);
    const left = await ui.count('Pending').textContent();
    report(
      `${mode} mode: drop to preview`,
      `${duration(idle)} idle`,
      `${duration(busy)} in the backlog`,
      ratio(busy, idle),
    );
    report(
      `${mode} mode: event-loop delay`,
      `${duration(usual)} at the 99th percentile`,
      `${duration(worst)} at worst`,
    );
    report(`${mode} mode: scrolling`, scrolling, `${left} still pending`);
    await ui.app.close();
    rmSync(home, { recursive: true });
  }
}
