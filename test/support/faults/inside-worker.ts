import { appendFileSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { setTimeout } from 'node:timers/promises';

// The same copy that the worker loads.
const sharp = createRequire(import.meta.url)('sharp');

/** Runs in a worker, round the real one. Logs each job, and misbehaves over the files named in the rules. */
export async function misbehave(rulesPath, logPath) {
  const rules = () => JSON.parse(readFileSync(rulesPath, 'utf8'));
  const log = (entry) => appendFileSync(logPath, `${JSON.stringify({ pid: process.pid, ...entry })}\n`);
  const waitWhile = async (key, rule) => {
    while (rules()[key] === rule) await setTimeout(10);
  };
  const acts = {
    crash: () => process.kill(process.pid, 'SIGKILL'),
    hang() {
      for (;;);
    },
    hog() {
      for (const hoard = []; hoard.length < 24;) hoard.push(Buffer.alloc(2 ** 26, 1));
      acts.hang();
    },
    hold: (name) => waitWhile(name, 'hold'),
  };

  const names = new Map();
  const { emit, send } = process;
  process.emit = function (event, request, ...rest) {
    if (event !== 'message' || !request.input) return emit.call(this, event, request, ...rest);
    const name = basename(request.input.source.name);
    names.set(request.id, name);
    log({ event: 'start', name, allowance: request.allowance });
    void Promise.resolve(acts[rules()[name]]?.(name)).then(() => emit.call(this, event, request, ...rest));
    return true;
  };
  process.send = function (reply) {
    if (reply === 'ready' || 'fraction' in reply) return send.call(this, reply);
    const made = reply.output?.made?.filter(({ spec }) => spec.kind === 'variant').map(({ spec }) => spec.width);
    log({ event: 'end', name: names.get(reply.id), made });
    void waitWhile(names.get(reply.id), 'hold-reply').then(() => send.call(this, reply));
  };

  const { webp } = sharp.prototype;
  sharp.prototype.webp = function (options) {
    if (this.options.input.rawWidth === rules().failWidth) throw new Error('the encoder gave up');
    return webp.call(this, options);
  };

  if (rules().startUp === 'crash') throw new Error('a part is missing');
  await setTimeout(rules().startUpMs);
}
