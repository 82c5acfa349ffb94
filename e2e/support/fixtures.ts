/* oxlint-disable no-empty-pattern -- Playwright reads a fixture's needs from its first parameter */
import { test as base, expect } from '@playwright/test';
import { Cli } from './cli';
import { Screen } from './screen';
import { startSite } from './site';

export { expect };

function listNoAssets() {
  const { fetch } = window;
  window.fetch = async (url, options) => (url === '/assets/' ? Response.json([]) : fetch(url, options));
}

export const test = base.extend({
  site: [
    async ({}, provide) => {
      const site = await startSite();
      await provide(site);
      site.close();
    },
    { scope: 'worker' },
  ],

  /** The worker's one tab. It is left blank, so that it dials no server of a later test. */
  page: async ({ page, context }, provide) => {
    await provide(page);
    await context.clearPermissions();
    await Promise.all(context.pages().map((tab) => (tab === page ? tab.goto('about:blank') : tab.close())));
  },

  /** Takes a starting server, and stops it after the test. */
  serve: async ({}, provide) => {
    const servers = [];
    await provide(async (starting) => {
      servers.push(await starting);
      return servers.at(-1);
    });
    await Promise.all(servers.map((server) => server.close()));
  },

  /** Runs the command with these arguments, and stops it after the test. */
  cli: async ({}, provide) => {
    const started = [];
    await provide((args, options) => {
      started.push(new Cli(args, options));
      return started.at(-1);
    });
    await Promise.all(started.map((cli) => cli.stop()));
  },

  /** The built page on a static host. */
  app: async ({ ui, site }, provide) => {
    await ui.page.goto(site.url);
    await provide(ui);
  },

  /** Runs the companion with these arguments, and opens its page. */
  companion: async ({ ui, cli }, provide) => {
    await provide(async (...args) => {
      // Not the usual port, which another test's companion could take between a stop and a restart.
      const running = cli(['--port', '0', ...args]);
      await ui.open(await running.pageUrl());
      return running;
    });
  },

  /**
   * A companion's page has the browser cache the whole site, so that it outlasts the companion.
   * That costs more than most tests do, so it is left to the tests that ask for it.
   */
  cachesSite: [false, { option: true }],

  /** Any uncaught error or breach of the Content-Security-Policy fails the test. */
  ui: async ({ page, cachesSite }, provide) => {
    if (!cachesSite) await page.addInitScript(listNoAssets);
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'console',
      (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()),
    );
    await provide(new Screen(page));
    expect(faults).toEqual([]);
  },
});
