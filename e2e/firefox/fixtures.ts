/* oxlint-disable no-empty-pattern -- Playwright reads a fixture's needs from its first parameter */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launch } from 'puppeteer-core';
import which from 'which';
import { expect, test as base } from '../support/fixtures';
import { Tab } from './tab';

function findFirefox() {
  const names = process.env.WIRELENS_FIREFOX ? [process.env.WIRELENS_FIREFOX] : ['firefox', 'firefox-esr'];
  const found = names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!found) throw new Error('No Firefox was found. Install it, or set WIRELENS_FIREFOX to its executable.');
  return found;
}

export const test = base.extend({
  downloads: [
    async ({}, provide) => {
      const folder = mkdtempSync(join(tmpdir(), 'wirelens-'));
      await provide(folder);
      rmSync(folder, { recursive: true });
    },
    { scope: 'worker' },
  ],

  firefox: [
    async ({ downloads }, provide) => {
      const firefox = await launch({
        browser: 'firefox',
        executablePath: findFirefox(),
        defaultViewport: { width: 1440, height: 900 },
        extraPrefsFirefox: { 'browser.download.folderList': 2, 'browser.download.dir': downloads },
      });
      console.log(await firefox.version());
      await provide(firefox);
      await firefox.close();
    },
    { scope: 'worker' },
  ],

  /** The built page on a static host. An uncaught error fails the test, and each leaves a picture of its end. */
  tab: async ({ firefox, site }, provide, testInfo) => {
    const context = await firefox.createBrowserContext();
    const page = await context.newPage();
    page.setDefaultTimeout(15_000);
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    await page.goto(site.url);
    await provide(new Tab(page));
    await page.screenshot({ path: testInfo.outputPath('end.png') });
    await context.close();
    expect(faults).toEqual([]);
  },
});
