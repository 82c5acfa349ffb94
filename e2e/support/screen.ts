import { expect, type Page } from '@playwright/test';
import { listNoAssets, withholdMonaco } from './companion-page';

/** The page as a user finds their way around it: by the accessible names of the public contract. */
export class Screen {
  constructor(
    readonly page: Page,
    readonly options = { cachesSite: false, withoutMonaco: false },
  ) {}

  get alert() {
    return this.page.getByRole('alert');
  }

  get endpoint() {
    return this.page.getByRole('textbox', { name: 'Endpoint' });
  }

  get bearerToken() {
    return this.page.getByRole('textbox', { name: 'Bearer token' });
  }

  get composer() {
    return this.page.getByRole('form', { name: 'Composer' });
  }

  /** A text box of the composer. */
  field(name: string) {
    return this.composer.getByRole('textbox', { name, exact: true });
  }

  get filter() {
    return this.page.getByRole('searchbox', { name: 'Filter' });
  }

  get timeline() {
    return this.page.getByRole('grid', { name: 'Timeline' });
  }

  get selectedRow() {
    return this.timeline.getByRole('row', { selected: true });
  }

  get detail() {
    return this.page.getByRole('region', { name: 'Detail' });
  }

  get cards() {
    return this.page.getByRole('region', { name: 'Tasks' }).getByRole('article');
  }

  /** The newest. */
  get card() {
    return this.cards.first();
  }

  cardOf(operation: string) {
    return this.page.locator(`article[data-operation="${operation}"]`);
  }

  /** A text box of the newest card. */
  cardField(name: string) {
    return this.card.getByRole('textbox', { name, exact: true });
  }

  /** The inner of the two frames in Result. */
  get mcpApp() {
    return this.page.getByTitle('App', { exact: true }).contentFrame().locator('iframe').contentFrame();
  }

  get connections() {
    return this.page.getByRole('list', { name: 'Connections' });
  }

  /** Says how the connection in use travels, and holds its notices. */
  get server() {
    return this.page.getByRole('region', { name: 'Server' });
  }

  get signInPanel() {
    return this.page.getByRole('region', { name: 'Sign-in' });
  }

  /** A line of its checklist. */
  signInStep(name: string) {
    return this.signInPanel.getByRole('listitem').filter({ has: this.page.getByText(name, { exact: true }) });
  }

  /** Presses a button that opens the sign-in page, and answers there if it asks. Resolves once that tab has closed. */
  async authorize(button: string, { answer = 'Allow', isAsked = true } = {}) {
    const opening = this.page.context().waitForEvent('page');
    await this.signInPanel.getByRole('button', { name: button }).click();
    const tab = await opening;
    if (isAsked) await tab.getByRole('button', { name: answer }).click({ noWaitAfter: true });
    if (!tab.isClosed()) await tab.waitForEvent('close');
  }

  get captures() {
    return this.page.getByRole('dialog', { name: 'Captures' }).getByRole('listitem');
  }

  button(name: string) {
    return this.page.getByRole('button', { name, exact: true });
  }

  /** A strip under the address bar. */
  notice(text: string | RegExp) {
    return this.page.getByRole('status').or(this.alert).filter({ hasText: text });
  }

  exported(format: string, options = {}) {
    return this.page.evaluate(
      async (asked) => (await window.wirelens.save(...asked)).text(),
      [format, options],
    );
  }

  openFile(name: string, content: string | Buffer) {
    return this.page.evaluate(
      ([fileName, base64]) =>
        window.wirelens.open(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], fileName)),
      [name, Buffer.from(content).toString('base64')],
    );
  }

  operations() {
    return this.page.evaluate(() => window.wirelens.operations());
  }

  async open(companionUrl: string) {
    if (!this.options.cachesSite) await this.page.addInitScript(listNoAssets);
    if (this.options.withoutMonaco) await this.page.addInitScript(withholdMonaco);
    await this.page.goto(companionUrl);
    await expect(this.page.getByRole('button', { name: 'Companion: paired' })).toBeVisible();
  }

  async rows(filter = '') {
    return (await this.page.evaluate((query) => window.wirelens.rows(query), { filter })).rows;
  }

  async texts(filter = '') {
    return (await this.rows(filter)).map(({ text }) => text).join('\n');
  }

  pickRoute(route: 'Auto' | 'Direct' | 'Relay') {
    return this.page.getByRole('combobox', { name: 'Route' }).selectOption(route);
  }

  /** By the labels of the Options popover. */
  async setOptions(options: Record<string, string>) {
    await this.page.getByRole('button', { name: 'Options' }).click();
    for (const [label, value] of Object.entries(options)) {
      if (/^(Protocol|Version|Transport)$/.test(label))
        await this.page.getByRole('combobox', { name: label }).selectOption(value);
      else await this.page.getByRole('textbox', { name: label }).fill(value);
    }
    await this.page.keyboard.press('Escape');
  }

  showCatalog(name: string) {
    return this.page
      .getByRole('tablist', { name: 'What the server offers' })
      .getByRole('tab', { name })
      .click();
  }

  pickLayout(name: 'Build' | 'Watch') {
    return this.page.getByRole('radio', { name }).check();
  }

  get overviewTabs() {
    return this.page.getByRole('tablist', { name: 'Overview' });
  }

  showOverview(name: string) {
    return this.overviewTabs.getByRole('tab', { name }).click();
  }

  row(text: string | RegExp) {
    return this.timeline.getByRole('row').filter({ hasText: text });
  }

  /** Through the clipboard, as the address bar reads a paste differently from typing. */
  async pasteAddress(text: string) {
    await this.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.endpoint.clear();
    await this.endpoint.press('ControlOrMeta+v');
  }

  async tryToConnect(address: string) {
    await this.endpoint.fill(address);
    await this.page.getByRole('button', { name: 'Connect', exact: true }).click();
  }

  async connect(address: string) {
    await this.tryToConnect(address);
    await expect(this.connections.getByRole('button', { pressed: true })).toHaveAttribute(
      'title',
      new URL(address).href,
    );
    await expect(this.composer).toBeVisible();
  }

  /** Connects through `window.wirelens`, which is quicker, and waits for the catalog. Gives the connection's id. */
  connectByScript(address: string, options = {}) {
    return this.page.evaluate(
      async (asked) => {
        const { id } = await window.wirelens.connect(...asked);
        await window.wirelens.catalog(id);
        return id;
      },
      [address, options],
    );
  }

  /** Sends a request on the newest connection through `window.wirelens`. Gives the operation's id once it has a card. */
  async requestByScript(method: string, params?: object | string) {
    const id = await this.page.evaluate(
      async (asked) => window.wirelens.request((await window.wirelens.connections()).at(-1).id, ...asked),
      [method, params],
    );
    await this.cardOf(id).waitFor();
    return id;
  }

  callByScript(tool: string, values = {}) {
    return this.requestByScript('tools/call', { name: tool, arguments: values });
  }

  async messageByScript(message: string) {
    const id = await this.page.evaluate(
      async (text) => window.wirelens.message((await window.wirelens.connections()).at(-1).id, text),
      message,
    );
    await this.cardOf(id).waitFor();
    return id;
  }

  async pick(name: string) {
    const startsWithName = new RegExp(`^${name}(\\s|$)`);
    await this.page
      .getByRole('listbox', { name: 'Catalog' })
      .getByRole('option', { name: startsWithName })
      .click();
  }

  async call(tool: string, values = {}) {
    await this.pick(tool);
    for (const [name, value] of Object.entries(values)) await this.field(name).fill(String(value));
    await this.send();
  }

  /** Waits for the flood's end as long as the test may run: its speed is the benchmark's business. */
  async flood(count: number) {
    await this.callByScript('flood', { count });
    // The end of its stream is tucked under its result.
    const end = this.row(`flood done ${count}`).getByRole('button', { name: '1 more row' });
    await expect(end).toBeInViewport({ timeout: 0 });
  }

  async message(text: string) {
    await this.composer.getByRole('textbox', { name: 'Message' }).fill(text);
    await this.send();
  }

  async send() {
    const count = async () => (await this.operations()).length;
    const before = await count();
    await this.composer.getByRole('button', { name: 'Send' }).click();
    await expect.poll(count).toBe(before + 1);
    await expect(this.card).toHaveAttribute('data-operation', `op${before + 1}`);
  }

  press(name: 'Cancel' | 'Approve' | 'Decline' | 'Steer' | 'Reply', card = this.card) {
    return card.getByRole('button', { name, exact: true }).click();
  }

  /** Waits for a card to end, and shows all of its output. */
  unfold(card = this.card) {
    return card.getByRole('button', { name: 'Unfold' }).click();
  }

  showTab(name: string) {
    return this.detail.getByRole('tab', { name }).click();
  }

  expectState(state: string, card = this.card) {
    return expect(card).toHaveAttribute('data-state', state);
  }
}
