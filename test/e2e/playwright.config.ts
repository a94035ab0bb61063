import { defineConfig } from '@playwright/test';

export default defineConfig({
  outputDir: '../../.cache/playwright',
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 45_000 },
  reporter: 'list',
  projects: [
    { name: 'app', testIgnore: 'package.spec.ts' },
    { name: 'package', testMatch: 'package.spec.ts', timeout: 900_000 },
  ],
});
