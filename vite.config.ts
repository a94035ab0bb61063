import { readFileSync } from 'node:fs';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vitest/config';
import { completeLicenses, license } from './.ci/licenses/complete-licenses.ts';

// Native modules stay outside the bundles. Everything else is bundled, so a package holds only what runs.
const external = ['electron', 'sharp', 'better-sqlite3', '@parcel/watcher'];

const filesBesideBundles: Plugin = {
  name: 'files-beside-bundles',
  applyToEnvironment: ({ name }) => name === 'node',
  generateBundle() {
    const files = {
      'package.json': '{ "type": "commonjs" }\n',
      // Basis Universal's script looks for it beside itself.
      'basis_encoder.wasm': readFileSync('node_modules/ktx2-encoder/dist/basis/basis_encoder.wasm'),
    };
    for (const [fileName, source] of Object.entries(files)) this.emitFile({ type: 'asset', fileName, source });
  },
};

export default defineConfig({
  root: 'renderer',
  cacheDir: '../.cache/vite',
  plugins: [react(), filesBesideBundles, completeLicenses],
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
          // CommonJS starts sooner, since importing one of Node's modules loads all that it could ever need.
          // One flat folder, so that every chunk finds worker.js beside it.
          output: { format: 'cjs', strict: true, entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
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
