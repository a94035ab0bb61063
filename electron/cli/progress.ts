import prettyMs from 'pretty-ms';
import { formatCount } from '../../shared/words.ts';
import type { Library } from '../library/library.ts';

/** Shows a bar on stderr while `work` runs, if that is a terminal. */
export async function withProgress<Value>(library: Library, work: () => Promise<Value>): Promise<Value> {
  if (!process.stderr.isTTY) return work();
  const { SingleBar, Presets } = (await import('cli-progress')).default;
  const bar = new SingleBar({ format: '{bar} {words}', barsize: 30, clearOnComplete: true }, Presets.shades_classic);
  bar.start(1000, 0, { words: '' });
  const timer = setInterval(() => {
    const { importing, batch, pending } = library.activity();
    const left = batch?.secondsLeft ? `, about ${prettyMs(batch.secondsLeft * 1000)} left` : '';
    if (importing?.total)
      bar.update((999 * importing.handled) / importing.total, {
        words: `storing ${formatCount(importing.total)} files`,
      });
    else bar.update(999 * (batch?.fraction ?? 0), { words: `${formatCount(pending)} pending${left}` });
  }, 100);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    bar.stop();
  }
}
