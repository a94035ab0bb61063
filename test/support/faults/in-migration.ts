// A preload for the built command. It runs a transaction's scripts a statement at a time, and dies before the DIE_AT-th.
import Database from 'better-sqlite3';

const { exec } = Database.prototype;
let statements = 0;
Database.prototype.exec = function (script) {
  if (!this.inTransaction) return exec.call(this, script);
  for (const statement of script.split(/(?<=;)\n(?=\S)(?!END)/)) {
    if (++statements >= Number(process.env.DIE_AT)) process.kill(process.pid, 'SIGKILL');
    // With a tiny cache, each step reaches the log, as a large library's would.
    exec.call(this, `PRAGMA cache_size = 1; ${statement}`);
  }
  return this;
};
