import { defineConfig } from '@playwright/test';

export default defineConfig({
  outputDir: '../../.cache/playwright',
  workers: 2,
  fullyParallel: true,
  timeout: 180_000,
  expect: { timeout: 45_000 },
  reporter: 'list',
  projects: [
    { name: 'electron', testIgnore: 'package.spec.ts', grepInvert: /@chromium/ },
    { name: 'chromium', testIgnore: 'package.spec.ts', grepInvert: /@electron/, use: { inChromium: true } },
    { name: 'package', testMatch: 'package.spec.ts', timeout: 900_000 },
  ],
});
