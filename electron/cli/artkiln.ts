#!/usr/bin/env node
// Checked before anything else loads: SQLite's native module crashes an older Node without a word.
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
if (major < 22 || (major === 22 && minor < 15)) {
  console.error(`Artkiln needs Node 22.15 or later. This is Node ${process.versions.node}.`);
  process.exitCode = 2;
} else {
  void import('./program.ts').then(({ runProgram }) => runProgram());
}
