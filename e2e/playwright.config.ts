import { defineConfig } from '@playwright/test';
import { findChromium } from '../.ci/find-chromium.js';
import { NODE_FLAGS } from './support/node-flags';

// The workers are forked with this process's flags.
if (!process.env.TEST_WORKER_INDEX) process.execArgv.push(...NODE_FLAGS);

/** Each of these folders is a project with a script of its own, outside `npm test`. */
const SLOW_FOLDERS = ['package', 'tour', 'interop'];

const V8_FLAGS = [
  // A streamed script is compiled again by each page.
  '--no-script-streaming',
  // A page lives for seconds, so only a flood's code repays being optimised.
  '--no-maglev',
  '--invocation-count-for-turbofan=60000',
  '--invocation-count-for-osr=5000',
  // No core is free to collect garbage, and a collection would drop code that the next page needs.
  '--single-threaded-gc',
  '--min-semi-space-size=64',
  '--initial-old-space-size=512',
  '--no-memory-reducer',
  '--no-flush-bytecode',
];

export default defineConfig({
  testMatch: '*.spec.ts',
  projects: [
    { name: 'main', testIgnore: SLOW_FOLDERS.map((folder) => `e2e/${folder}/**`) },
    ...SLOW_FOLDERS.map((folder) => ({ name: folder, testDir: folder })),
  ],
  globalSetup: './servers/child/bundle.ts',
  outputDir: '../test-results',
  fullyParallel: true,
  // On two cores a third worker costs more CPU time than the idle time that it fills.
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  timeout: 60_000,
  expect: { timeout: 15_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    screenshot: 'only-on-failure',
    reducedMotion: 'reduce',
    launchOptions: {
      executablePath: findChromium(),
      args: [
        // Without a graphics card, Chromium emulates one, which is slower than painting directly.
        '--disable-gpu',
        '--disable-software-rasterizer',
        // With this, a new page takes its compiled scripts from the last one. See support/shared-tab.ts.
        '--process-per-site',
        `--js-flags=${V8_FLAGS.join(' ')}`,
      ],
    },
  },
});
