import { defineConfig } from '@playwright/test';

// Playwright only runs these tests. It cannot drive a stock Firefox, so Puppeteer does.
export default defineConfig({
  testMatch: '*.firefox.ts',
  globalSetup: '../servers/child/bundle.ts',
  outputDir: '../../test-results/firefox',
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  reporter: 'list',
});
