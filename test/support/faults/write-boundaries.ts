// A preload for the built command. It names each write and each worker in a log, and takes its orders from FAULTS:
//   log: the file to append to
//   dieAt: SIGKILL the process group at this write boundary, counted from 1
//   lateFrom: break the commit order, by holding back blobs from this one on until their rows have been committed.
//     Boundaries then count from that blob, since all before it is as usual
import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import Database from 'better-sqlite3';

const { log, dieAt, lateFrom } = JSON.parse(process.env.FAULTS);
const report = (event) => fs.appendFileSync(log, `${JSON.stringify(event)}\n`);
let [boundaries, blobs] = [0, 0];

function boundary(write, path) {
  report({ write, path });
  if (blobs >= (lateFrom ?? 0) && ++boundaries === dieAt) process.kill(0, 'SIGKILL');
}

function wrap(owner, name, wrapper) {
  const real = owner[name];
  owner[name] = function (...args) {
    return wrapper((...passed) => real.apply(this, passed), ...args);
  };
}

wrap(fs.promises, 'writeFile', async (real, path, data, options) => {
  const whole =
    typeof data === 'string' || data instanceof Uint8Array
      ? Buffer.from(data)
      : Buffer.concat(await Array.fromAsync(data));
  fs.writeFileSync(path, whole.subarray(0, whole.length >> 1));
  boundary('half a file', path);
  await real(path, whole, options);

  boundary('file', path);
});
const openPaths = new Map();
wrap(fs, 'openSync', (real, path, ...rest) => {
  const file = real(path, ...rest);
  openPaths.set(file, path);
  return file;
});
wrap(fs, 'writeFileSync', (real, file, data, ...rest) => {
  if (typeof file !== 'number' || !(data instanceof Uint8Array)) return real(file, data, ...rest);
  const path = openPaths.get(file);
  real(file, data.subarray(0, data.length >> 1));
  boundary('half a file', path);
  real(file, data.subarray(data.length >> 1));
  boundary('file', path);
});
// Reported, but no boundary: a killed program's files are the same on both sides of it.
wrap(fs, 'fsync', (real, file, done) =>
  real(file, (error) => {
    report({ synced: openPaths.get(file) });
    done(error);
  }),
);

const heldBack = [];
wrap(fs.promises, 'rename', async (real, from, to) => {
  if (to.endsWith('artkiln.db')) {
    boundary('draft database', from);
    await real(from, to);
    return boundary('database', to);
  }
  if (++blobs >= (lateFrom ?? Infinity)) return void heldBack.push([to, fs.readFileSync(from)]);
  await real(from, to);
  report({ moved: from, to });
  boundary('rename', to);
});

wrap(fs.promises, 'rm', async (real, path, options) => {
  await real(path, options);
  if (!options) boundary('removal', path);
});

const statements = Object.getPrototypeOf(new Database(':memory:').prepare('SELECT 1'));
const { run } = statements;
let isWriting = false;
statements.run = function (...values) {
  if (this.source.startsWith('BEGIN')) isWriting = this.source === 'BEGIN IMMEDIATE';
  if (/^INSERT INTO (originals|artifacts)/.test(this.source))
    report({ entered: true, flushing: this.database.pragma('synchronous', { simple: true }) });
  if (this.source !== 'COMMIT' || !isWriting) return run.apply(this, values);
  boundary('before commit');
  const result = run.apply(this, values);
  boundary('commit');
  for (const [path, bytes] of heldBack.splice(0)) fs.writeFileSync(path, bytes);
  return result;
};

wrap(childProcess, 'fork', (real, ...args) => {
  const child = real(...args);
  report({ worker: child.pid });
  return child;
});
syncBuiltinESMExports();
