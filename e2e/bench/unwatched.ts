import { launch } from 'puppeteer-core';
import { findChromium } from '../../.ci/find-chromium.js';
import { bench, watchLongTasks } from './bench';

/** Playwright has the browser report every request, and every byte of a WebSocket, which costs more than they do. */
export const unwatched = bench.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from its first parameter
  newTab: async ({}, provide, info) => {
    const browser = await launch({
      executablePath: findChromium({ full: true }),
      userDataDir: info.outputPath('profile'),
      defaultViewport: { width: 1440, height: 900 },
      // As Playwright starts it.
      args: ['--no-sandbox'],
      networkEnabled: false,
    });
    await provide(async () => {
      const tab = await browser.newPage();
      await tab.evaluateOnNewDocument(watchLongTasks);
      return tab;
    });
    await browser.close();
  },
});
