import react from '@vitejs/plugin-react';
import { defineConfig } from 'vitest/config';

// Native modules stay outside the bundles. Everything else is bundled, so a package holds only what runs.
const external = ['electron', 'sharp', 'better-sqlite3', '@parcel/watcher'];
const license = { fileName: 'THIRD-PARTY-LICENSES.md' };

export default defineConfig({
  root: 'renderer',
  cacheDir: '../.cache/vite',
  plugins: [react()],
  builder: {},
  environments: {
    // Aimed at Electron's own Chromium, so that light-dark() is left for it to resolve.
    client: {
      build: { target: 'chrome146', outDir: '../dist/renderer', emptyOutDir: true, modulePreload: false, license },
    },
    node: {
      resolve: { noExternal: true, external },
      build: {
        outDir: '../dist/node',
        emptyOutDir: true,
        target: 'node22',
        license,
        rolldownOptions: {
          input: { main: 'electron/main.ts', artkiln: 'electron/cli/artkiln.ts', worker: 'electron/worker/worker.ts' },
          // One flat folder, so that every chunk finds worker.js beside it.
          output: { chunkFileNames: '[name]-[hash].js' },
        },
      },
    },
    // A sandboxed preload must be a single CommonJS file.
    preload: {
      resolve: { noExternal: true, external },
      build: {
        outDir: '../dist/preload',
        emptyOutDir: true,
        rolldownOptions: { input: 'electron/preload.ts', output: { format: 'cjs', entryFileNames: 'preload.cjs' } },
      },
    },
  },
  test: {
    root: '.',
    include: ['test/**/*.test.ts'],
    maxWorkers: 2,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
