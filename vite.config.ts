import { readFileSync } from 'node:fs';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vitest/config';
import { completeLicenses, license } from './.ci/licenses/complete-licenses.ts';

// Native modules stay outside the bundles. Everything else is bundled, so a package holds only what runs.
const external = ['electron', 'sharp', 'better-sqlite3', '@parcel/watcher'];

/** Basis Universal's script looks for its WebAssembly beside itself. */
const basisWasm: Plugin = {
  name: 'basis-wasm',
  applyToEnvironment: ({ name }) => name === 'node',
  generateBundle() {
    const fileName = 'basis_encoder.wasm';
    this.emitFile({
      type: 'asset',
      fileName,
      source: readFileSync(`node_modules/ktx2-encoder/dist/basis/${fileName}`),
    });
  },
};

export default defineConfig({
  root: 'renderer',
  cacheDir: '../.cache/vite',
  plugins: [react(), basisWasm, completeLicenses],
  builder: {},
  environments: {
    // Aimed at Electron's own Chromium, so that light-dark() is left for it to resolve.
    client: {
      build: {
        target: 'chrome146',
        outDir: '../dist/renderer',
        emptyOutDir: true,
        modulePreload: false,
        license,
        chunkSizeWarningLimit: 1000,
      },
    },
    node: {
      resolve: { noExternal: true, external },
      build: {
        outDir: '../dist/node',
        emptyOutDir: true,
        target: 'node22',
        license,
        rolldownOptions: {
          input: {
            main: 'electron/main.ts',
            artkiln: 'electron/cli/artkiln.ts',
            worker: 'electron/worker/worker.ts',
            'texture-thread': 'electron/worker/encode/texture/texture-thread.ts',
          },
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
    expect: { poll: { timeout: 30_000 } },
  },
});
