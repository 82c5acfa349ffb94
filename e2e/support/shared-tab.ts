import { isDeepStrictEqual } from 'node:util';

/** Methods of a page, its context or its clock whose effects a reset does not undo. */
const LASTING_METHODS = [
  'addInitScript',
  'exposeBinding',
  'exposeFunction',
  'newCDPSession',
  'route',
  'routeWebSocket',
  'setExtraHTTPHeaders',
  'setOffline',
  'install',
  'pauseAt',
  'setFixedTime',
  'setSystemTime',
];

/** Playwright or SharedTab listens to these, so a reset leaves their listeners. */
const WATCHED_EVENTS = new Set(['close', 'crash', 'framenavigated', 'page']);

/**
 * The tab that a worker's tests use in turn. It keeps the site's scripts compiled, which Playwright's own
 * `reuseContext` does not, since that empties the cache.
 *
 * Each test starts with empty storage, and may do anything to the tab. If it does something that a reset cannot
 * undo, the next test gets a new context.
 */
export class SharedTab {
  #page;
  #devtools;
  #options;
  #isReusable = false;

  constructor(
    readonly browser,
    readonly siteUrl,
  ) {}

  async take(options) {
    if (!this.#isReusable || !isDeepStrictEqual(options, this.#options)) await this.#open(options);
    return this.#page;
  }

  release() {
    return this.#isReusable ? this.#reset() : this.#page.context().close();
  }

  async #open(options) {
    await this.#page?.context().close();
    const context = await this.browser.newContext(options);
    const page = await context.newPage();
    this.#page = page;
    this.#devtools = await context.newCDPSession(page);
    this.#options = options;
    this.#isReusable = true;

    const discard = () => (this.#isReusable = false);
    page.on('close', discard).on('crash', discard);
    // A reset clears only this tab, and only what the site has stored.
    context.on('page', discard);
    page.on('framenavigated', (frame) => frame.url().startsWith(this.siteUrl) || discard());
    for (const target of [page, context, context.clock]) {
      for (const name of LASTING_METHODS.filter((method) => method in target)) {
        const original = target[name].bind(target);
        target[name] = (...args) => {
          discard();
          return original(...args);
        };
      }
    }
  }

  async #reset() {
    const page = this.#page;
    const context = page.context();
    for (const target of [page, context])
      for (const event of target.eventNames())
        if (!WATCHED_EVENTS.has(event)) target.removeAllListeners(event);

    // Going to a file of the same origin stops the app, which would otherwise write again, and keeps its process.
    await page.goto(`${this.siteUrl}icon.svg`);
    await page.evaluate(() => sessionStorage.clear());
    await this.#devtools.send('Storage.clearDataForOrigin', {
      origin: new URL(this.siteUrl).origin,
      storageTypes: 'cookies,indexeddb,local_storage',
    });

    const { viewport, colorScheme, reducedMotion } = this.#options;
    await context.clearPermissions();
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme, reducedMotion, forcedColors: null, contrast: null, media: null });
    await page.mouse.move(-1, -1);
  }
}
