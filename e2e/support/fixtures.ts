/* oxlint-disable no-empty-pattern -- Playwright reads a fixture's needs from its first parameter */
import { test as base, expect } from '@playwright/test';
import { Screen } from './screen';
import { startSite } from './site';

export { expect };

export const test = base.extend({
  site: [
    async ({}, provide) => {
      const site = await startSite();
      await provide(site);
      site.close();
    },
    { scope: 'worker' },
  ],

  /** Takes a starting server, and stops it after the test. */
  serve: async ({}, provide) => {
    const servers = [];
    await provide(async (starting) => {
      servers.push(await starting);
      return servers.at(-1);
    });
    await Promise.all(servers.map((server) => server.close()));
  },

  /** The built page. Any uncaught error or breach of its Content-Security-Policy fails the test. */
  app: async ({ page, site }, provide) => {
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'console',
      (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()),
    );
    await page.goto(site.url);
    await provide(new Screen(page));
    expect(faults).toEqual([]);
  },
});
