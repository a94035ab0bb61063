import { fork } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { analysisSpec } from '../../shared/plan/specs.ts';
import { defaultRecipes } from '../../shared/recipe.ts';
import { electronPath } from '../support/app.ts';
import { picture } from '../support/images.ts';
import { builtWorker } from '../support/paths.ts';

test.runIf(process.platform === 'linux')(
  'under Electron, a worker prints no GLib assertion and its memory stays flat',
  async () => {
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1', MALLOC_ARENA_MAX: '2' };
    const worker = fork(builtWorker, [String(process.pid)], {
      execPath: electronPath(),
      execArgv: [],
      env,
      serialization: 'advanced',
      silent: true,
    });
    onTestFinished(() => void worker.kill('SIGKILL'));
    let stderr = '';
    worker.stderr.on('data', (text) => (stderr += text));
    await once(worker, 'message');

    const bytes = await picture(900, 300);
    const source = {
      name: 'a.png',
      extension: 'png',
      content: { bytes, size: bytes.length, sha256: hash('sha256', bytes) },
    };
    // Garbage comes and goes, so each stretch is judged by its low point.
    async function leastMegabytesOver(jobs) {
      let least = Infinity;
      for (let id = 0; id < jobs; id++) {
        worker.send({
          id,
          kind: 'build',
          allowance: 2 ** 28,
          input: {
            source,
            analyse: analysisSpec('a.png', 'png', null),
            demands: { recipes: defaultRecipes },
            have: [],
            scratch: '',
          },
        });
        const [{ output }] = await once(worker, 'message');
        expect(output.made).toHaveLength(3);
        least = Math.min(least, /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${worker.pid}/status`, 'utf8'))[1] / 1024);
      }
      return least;
    }
    await leastMegabytesOver(100);
    const [early, late] = [await leastMegabytesOver(100), await leastMegabytesOver(100)];
    // Leaking each decoded image would add 80 MB a stretch.
    expect(late - early).toBeLessThan(35);
    expect(stderr).toBe('');
  },
);
