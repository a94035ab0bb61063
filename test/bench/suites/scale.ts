import { join } from 'node:path';
import { Library } from '../../../electron/library/library.ts';
import { launchApp } from '../../support/app.ts';
import { picture, save } from '../../support/images.ts';
import { tiles } from '../inputs.ts';
import {
  artkiln,
  duration,
  frameTimes,
  measured,
  freshFolder,
  median,
  processTree,
  race,
  ratio,
  report,
  timed,
} from '../measure.ts';

export const scrollStep = () => void (document.getElementById('asset-grid').scrollTop += 60);

async function libraryOf(count) {
  const home = freshFolder();
  artkiln(join(home, 'library'), 'import', await tiles(count, 16));
  return home;
}

async function toPaintedGrid(home) {
  let ui;
  const seconds = await timed(async () => {
    ui = await launchApp(home);
    await ui.page.waitForFunction(() => document.querySelector('[role=option] img')?.naturalWidth > 0);
  });
  await ui.app.close();
  return seconds;
}

/** From a keystroke to the frame that shows its result. */
async function searchInWindow(home, text) {
  const { app, page } = await launchApp(home);
  await page.getByRole('listbox').waitFor();
  await page.getByRole('searchbox').focus();
  const seconds = await timed(async () => {
    await page.keyboard.insertText(text);
    await page.waitForFunction((wanted) => document.querySelector('[role=option]')?.title.includes(wanted), text);
  });
  await app.close();
  return seconds;
}

async function inLibrary(home, ask) {
  const library = await Library.open({ folder: join(home, 'library') });
  const times = [];
  for (let round = 0; round < 21; round++) times.push(await timed(() => ask(library)));
  await library.close();
  return median(times);
}

export async function scale({ runs }) {
  const [small, large] = [await libraryOf(5000), await libraryOf(50_000)];
  let seed = 0;
  const page =
    (search) =>
    ({ catalogue }) => [catalogue.count({ search }), catalogue.byIds(catalogue.ids({ search }, 0, 100))];
  const works = {
    'launch to a painted grid': toPaintedGrid,
    'a search, in the window': (home) => searchInWindow(home, '4321'),
    'its query alone': (home) => inLibrary(home, page('4321')),
    'a query that matches everything': (home) => inLibrary(home, page('tile')),
    'a two-letter query': (home) => inLibrary(home, page('43')),
    'the counts (artkiln status)': (home) => timed(() => artkiln(join(home, 'library'), 'status')),
    'one more import': async (home) => {
      const path = save(join(freshFolder(), 'one.png'), await picture(512, 512, seed++));
      return timed(() => artkiln(join(home, 'library'), 'import', path));
    },
  };
  for (const [name, work] of Object.entries(works)) {
    const times = await race(runs + 2, { small: () => work(small), large: () => work(large) });
    report(
      name,
      `${duration(times.small)} at 5,000`,
      `${duration(times.large)} at 50,000`,
      ratio(times.large, times.small),
    );
  }
  const ui = await launchApp(large);
  await ui.page.getByRole('listbox').waitFor();
  report('scrolling 50,000', await frameTimes(ui.page, 300, scrollStep));
  await ui.app.close();
  for (const command of [['verify'], ['export', freshFolder()], ['list', '--json']]) {
    report(`${command[0]} at 50,000`, duration(await timed(() => artkiln(join(large, 'library'), ...command))));
  }
}

/** The most that the command and its workers hold at once, in megabytes. */
export async function memory() {
  const peaks = [];
  for (const count of [2000, 20_000]) {
    const library = freshFolder();
    artkiln(library, 'import', await tiles(count, 64), '--no-wait');
    peaks.push((await measured('run', '--library', library)).all);
  }
  report(
    'peak memory, all processes',
    `${peaks[0].toFixed(0)} MB over 2,000 jobs`,
    `${peaks[1].toFixed(0)} MB over 20,000`,
    ratio(peaks[1], peaks[0]),
  );

  const { app, page, count } = await launchApp(freshFolder(), { args: [await tiles(200, 64)] });
  await count('Done').getByText('200').waitFor();
  // Each process collects its garbage once in the first half minute after work.
  await page.waitForTimeout(45_000);
  const cpu = () => processTree(app.process().pid).reduce((total, each) => total + each.cpu, 0);
  const before = cpu();
  await page.waitForTimeout(20_000);
  const workers = processTree(app.process().pid).filter(({ isWorker }) => isWorker);
  report('the idle app', `${((cpu() - before) * 5).toFixed(1)}% of a core`, `${workers.length} workers left`);
  await app.close();
}
