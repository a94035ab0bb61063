import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { launchApp } from '../../support/app.ts';
import { save } from '../../support/images.ts';
import { builtCli } from '../../support/paths.ts';
import { tiles } from '../inputs.ts';
import { duration, frameTimes, freshFolder, race, report, timed } from '../measure.ts';

const scrollStep = () => document.querySelectorAll('.virtual-list').forEach((list) => (list.scrollTop += 90));

/** The report and the Budget view, on 20,000 assets that are over budget and hold 2,000 sets of duplicates. */
export async function budgets({ runs }) {
  const project = freshFolder();
  const targets = { pc: { out: 'out', budget: '64 MiB' } };
  save(join(project, 'artkiln.json'), JSON.stringify({ source: await tiles(20_000, 32), targets }));
  const command =
    (...args) =>
    () =>
      timed(() => {
        const options = { cwd: project, encoding: 'utf8', maxBuffer: 2 ** 28 };
        const { stdout, stderr } = spawnSync(process.execPath, [builtCli, ...args, '--json'], options);
        if (JSON.parse(stdout).errors.length > 0) throw new Error(stderr);
      });
  report('cold build of 20,000', duration(await command('build')()));
  const contenders = {
    'build, with nothing to do': command('build'),
    report: command('report'),
    'report --fit': command('report', '--fit'),
    'report --since --html': command('report', '--since', 'out', '--html', 'report.html'),
  };
  for (const [label, seconds] of Object.entries(await race(runs, contenders))) report(label, duration(seconds));

  const ui = await launchApp(freshFolder());
  await ui.page.locator('.workspace').waitFor();
  await ui.answerDialog(project);
  await ui.clickMenu('openProject');
  await ui.page.locator('.target', { hasText: 'Up to date' }).waitFor({ timeout: 600_000 });
  // Thumbnails are still owed, and would take the cores.
  await ui.button('Pause').click();
  const opening = await timed(() =>
    ui
      .button('Budget')
      .click()
      .then(() => ui.page.locator('.plot').first().waitFor()),
  );
  report('opening the Budget view', duration(opening));
  report('scrolling its files and findings', await frameTimes(ui.page, 300, scrollStep));
  await ui.close();
}
