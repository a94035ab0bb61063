import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { contentsOf } from '../contents.ts';
import { picture, save } from '../images.ts';
import { builtCli } from '../paths.ts';
import { audit, inDatabase, sha256Of } from './audit.ts';
import { isRunning, jsonLinesIn, signal, until } from './processes.ts';

const preload = new URL('write-boundaries.ts', import.meta.url).href;
const KILLS_PER_LIBRARY = 10;
/** Enough to be copied through a temporary file, and to take several commits in `db` mode. */
const LARGE_PADDING = 8_400_000;
/** Two commits show every kind of write that five do. */
const PADDING_FOR_TWO_COMMITS = 2_200_000;

/** One library, a folder of art, and a record of all that the library has ever been seen to accept. */
export class Trial {
  #root = realpathSync(mkdtempSync(join(tmpdir(), 'artkiln-kills-')));
  #library = join(this.#root, 'library');
  #storage;
  #saved = new Set();
  #latest = new Map();
  #accepted = new Set();

  constructor(storage) {
    this.#storage = storage;
  }

  /** New bytes each time, so saving a name again is a revision. */
  async save(name, { isLarge = false, padding = isLarge ? LARGE_PADDING : 0, width = 1300 } = {}) {
    const png = await picture(width, 12, this.#saved.size);
    const bytes = Buffer.concat([png, Buffer.alloc(padding)]);
    const path = save(join(this.#root, 'art', name), bytes);
    this.#latest.set(path, `${path} ${sha256Of(bytes)}`);
    this.#saved.add(this.#latest.get(path));
  }

  /** Runs `artkiln import` under a fault, then audits. `victim` is killed from outside after `afterMs`. */
  async launch(faults = {}) {
    const run = await this.#run(['import', join(this.#root, 'art'), '--storage', this.#storage], faults);
    const state = this.#check({ hasReported: run.stdout !== '' || !run.wasKilled });
    const leftovers = run.wasKilled ? [] : readdirSync(this.#library).filter((name) => name.endsWith('sessions'));
    assert.deepEqual(leftovers, [], 'temporary files were left behind');
    return { ...state, ...run };
  }

  /** Runs `artkiln export` under a fault. Every file that it leaves is whole, and once it ends they are a clean export's. */
  async export(faults = {}) {
    const out = join(this.#root, 'out');
    const run = await this.#run(['export', out, '--originals'], faults);
    const known = new Set(
      inDatabase(this.#library, (db) =>
        db.prepare('SELECT sha256 FROM originals UNION SELECT sha256 FROM artifacts').pluck().all(),
      ),
    );
    for (const [name, sha256] of Object.entries(existsSync(out) ? contentsOf(out) : {})) {
      if (name === 'manifest.json') JSON.parse(readFileSync(join(out, name), 'utf8'));
      else if (sha256 !== 'folder' && !name.includes('.artkiln-')) assert.ok(known.has(sha256), `${name} is not whole`);
    }
    if (run.wasKilled) return run;
    const clean = mkdtempSync(join(this.#root, 'clean-'));
    await this.#run(['export', clean, '--originals'], {});
    assert.deepEqual(contentsOf(out), contentsOf(clean), 'the export differs from a clean one');
    return run;
  }

  /** Leaves whatever a kill cut short to `artkiln run`, which is told of no file. */
  async resume() {
    await this.#run(['run'], {});
    return audit(this.#library);
  }

  async #run(words, { victim, afterMs, workers = 2, ...faults }) {
    const options = ['--library', this.#library, '--workers', workers];
    const log = join(this.#root, 'events');
    writeFileSync(log, '');
    const child = spawn(process.execPath, ['--import', preload, builtCli, ...words, ...options], {
      detached: true,
      env: { ...process.env, FAULTS: JSON.stringify({ ...faults, log }) },
      timeout: 90_000,
    });
    const startedAt = performance.now();
    let [stdout, stderr, hasHitWorker] = ['', '', false];
    child.stdout.on('data', (text) => (stdout += text));
    child.stderr.on('data', (text) => (stderr += text));
    const events = () => jsonLinesIn(log);
    const workerIds = () => events().flatMap(({ worker }) => worker ?? []);
    const kill = {
      program: () => signal(-child.pid, 'SIGKILL'),
      parent: () => child.kill('SIGKILL'),
      workers: () => (hasHitWorker = workerIds().filter((pid) => isRunning(pid) && signal(pid, 'SIGKILL')).length > 0),
    }[victim];
    const timer = kill && setTimeout(kill, afterMs);
    const [status, ending] = await once(child, 'close');
    clearTimeout(timer);
    const ms = performance.now() - startedAt;
    await until(() => !workerIds().some(isRunning));

    const wasKilled = ending === 'SIGKILL';
    if (!wasKilled) assert.equal(status, 0, `the command failed: ${stderr}`);
    return { stdout, ms, events: events(), hasLanded: wasKilled || hasHitWorker, wasKilled };
  }

  #check({ hasReported }) {
    const state = audit(this.#library);
    const identify = ({ source_path, sha256 }) => `${source_path} ${sha256}`;
    const held = new Set(state.revisions.map(identify));
    assert.deepEqual([...held.difference(this.#saved)], [], 'bytes were stored that no source ever held');
    assert.deepEqual([...this.#accepted.difference(held)], [], 'an accepted original was lost');
    this.#accepted = held;
    for (const { name, error_message } of state.assets) assert.equal(error_message, null, `${name} became an error`);
    if (hasReported) {
      const done = state.assets.filter(({ status }) => status === 'done').map(identify);
      assert.deepEqual(new Set(done), new Set(this.#latest.values()), 'success was reported with work still owed');
    }
    return state;
  }

  [Symbol.dispose]() {
    rmSync(this.#root, { recursive: true, force: true });
  }
}

/** Kills one import at its first write boundary, another at its second, and so on. Returns the writes it died at. */
export async function killAtEachBoundary(storage, faults = {}) {
  const diedAt = [];
  for (let dieAt = 1; ; dieAt++) {
    using trial = new Trial(storage);
    await trial.save('large.png', { padding: storage === 'db' ? PADDING_FOR_TWO_COMMITS : LARGE_PADDING });
    const { wasKilled, events } = await trial.launch({ ...faults, dieAt, workers: 1 });
    if (!wasKilled) return diedAt;
    diedAt.push(events.findLast(({ write }) => write).write);
    await trial.launch({ workers: 1 });
  }
}

/** Kills an export that has files to replace, add and remove at each write boundary in turn, then lets one finish. */
export async function killExportAtEachBoundary() {
  using trial = new Trial('fs');
  for (let dieAt = 1; ; dieAt++) {
    await trial.save('a.png', { width: dieAt % 2 ? 100 : 120 });
    await trial.launch({ workers: 1 });
    const { wasKilled } = await trial.export(dieAt > 1 ? { dieAt: dieAt - 1 } : {});
    if (!wasKilled && dieAt > 1) return dieAt - 2;
    await trial.export();
  }
}

/** A kill some of the way through a launch like the last undisturbed one. */
function faultWithin({ ms, events }, kind, fraction) {
  if (kind === 'boundary') return { dieAt: Math.ceil(events.filter(({ write }) => write).length * fraction) };
  // The first part of a launch only loads code.
  return { victim: kind, afterMs: ms * (0.3 + 0.7 * fraction) };
}

/** Kills again and again in each library, with new art before every launch. Counts only the kills that land. */
export async function killAtRandom({ kills, seed, onProgress = () => {} }) {
  const plan = fc.record({
    kind: fc.constantFrom('program', 'parent', 'workers', 'boundary'),
    percent: fc.integer({ min: 1, max: 100 }),
    isLarge: fc.boolean(),
  });
  const plans = await fc.sample(plan, { seed, numRuns: kills * 20, unbiased: true });
  const landed = { program: 0, parent: 0, workers: 0, boundary: 0 };
  const totals = { kills: 0, libraries: 0, launches: 0, originals: 0, attemptsCutShort: 0, exportKills: 0 };
  let usual;
  while (totals.kills < kills) {
    using trial = new Trial(totals.libraries++ % 2 ? 'db' : 'fs');
    const goal = Math.min(kills, totals.kills + Math.min(KILLS_PER_LIBRARY, Math.ceil(kills / 2)));
    while (totals.kills < goal) {
      const { kind, percent, isLarge } = plans[totals.launches++];
      await trial.save('revised.png', { isLarge });
      for (const name of ['a', 'b', 'c']) await trial.save(`${name}${totals.launches}.png`);
      const run = await trial.launch(usual && faultWithin(usual, kind, percent / 100));
      if (totals.launches % 5 === 0 && run.assets.length > 0)
        totals.exportKills += (await trial.export({ dieAt: percent % 30 })).wasKilled;
      if (!run.hasLanded) usual = run;
      else {
        landed[kind]++;
        onProgress(++totals.kills);
      }
    }
    const { revisions, attempts } = await trial.launch();
    await trial.export();
    totals.launches++;
    totals.originals += revisions.length;
    totals.attemptsCutShort += attempts.filter(({ outcome }) => outcome !== 'done').length;
  }
  return { ...totals, landed };
}
