/* oxlint-disable no-empty-pattern -- Playwright reads a fixture's needs from its first parameter */
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { test as base, expect } from '@playwright/test';
import { unassignedPort } from '../servers/http/listen';
import { Cli } from './cli';
import { Screen } from './screen';
import { SharedTab } from './shared-tab';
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

  sharedTab: [({ browser, site }, provide) => provide(new SharedTab(browser, site.url)), { scope: 'worker' }],

  /** The same for all of a worker's companions, so that the browser has their page compiled already. */
  companionPort: [async ({}, provide) => provide(String(await unassignedPort())), { scope: 'worker' }],

  /** A test gets a context of its own if it needs other pixels, or an empty cache. */
  page: async (
    {
      browser,
      site,
      withoutMonaco,
      sharedTab,
      cachesSite,
      ownContext,
      viewport,
      deviceScaleFactor,
      colorScheme,
      reducedMotion,
      actionTimeout,
    },
    provide,
  ) => {
    site.options.withholdsMonaco = withoutMonaco;
    const options = { viewport, deviceScaleFactor, colorScheme, reducedMotion };
    const own = (ownContext || cachesSite || deviceScaleFactor) && (await browser.newContext(options));
    const page = await (own ? own.newPage() : sharedTab.take(options));
    page.context().setDefaultTimeout(actionTimeout);
    await provide(page);
    await (own ? own.close() : sharedTab.release());
  },

  context: ({ page }, provide) => provide(page.context()),

  /** Takes a starting server, and stops it after the test. */
  serve: async ({}, provide) => {
    const servers = [];
    await provide(async (starting) => {
      servers.push(await starting);
      return servers.at(-1);
    });
    await Promise.all(servers.map((server) => server.close()));
  },

  /** Taps join the companion of the same home folder, so each test has one of its own. */
  home: [
    async ({}, provide) => {
      const shared = process.env.WIRELENS_HOME;
      await provide((process.env.WIRELENS_HOME = join(shared, randomUUID().slice(0, 8))));
      process.env.WIRELENS_HOME = shared;
    },
    { auto: true },
  ],

  /** Node reads these as it starts, which slows every process that a test spawns. Only an install may need them. */
  withoutExtraCertificates: [
    ({}, provide, { project }) => {
      if (project.name === 'main') delete process.env.NODE_EXTRA_CA_CERTS;
      return provide();
    },
    { scope: 'worker', auto: true },
  ],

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
  companion: async ({ ui, cli, companionPort }, provide) => {
    await provide(async (...args) => {
      const running = cli(['--port', companionPort, ...args]);
      await ui.open(await running.pageUrl());
      return running;
    });
  },

  /** Runs a tap in front of a starting server. Open its `pageUrl()` to watch. */
  tapOn: ({ cli, serve, companionPort }, provide) =>
    provide(async (starting) => cli(['tap', (await serve(starting)).url, '--port', companionPort])),

  /**
   * A companion's page has the browser cache the whole site, so that it outlasts the companion.
   * That costs more than most tests do, so it is left to the tests that ask for it.
   */
  cachesSite: [false, { option: true }],

  /**
   * Selecting a row starts Monaco, which costs as much as a short test. With this it never finishes loading,
   * and JSON stays in the plain editor that the page shows until then.
   */
  withoutMonaco: [false, { option: true }],

  /** For a test that would change the shared context for good, which costs the next test its compiled scripts. */
  ownContext: [false, { option: true }],

  /** Any uncaught error or breach of the Content-Security-Policy fails the test. */
  ui: async ({ page, cachesSite, withoutMonaco }, provide) => {
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'console',
      (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()),
    );
    await provide(new Screen(page, { cachesSite, withoutMonaco }));
    expect(faults).toEqual([]);
  },
});
