import { startMock, startSessionMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { readDatabase, untilKept, untilStored } from '../support/storage';
import { answering, mcpMock, requestsFor, textResult } from '../support/wire';
import { editAndResend, expectMarked } from './drafts';
import { reconnect, reloadAsNewTab } from './reconnect';

test.use({ withoutMonaco: true });

const number = { type: 'number' };
const inputSchema = {
  type: 'object',
  properties: {
    qty: number,
    options: { type: 'object' },
    password: { type: 'string' },
    order: { type: 'object', properties: { sizes: { type: 'array', items: number } } },
  },
};
const PASSWORD = 'planted-4f9a2c71e8';

const tab = (app, name) => app.composer.getByRole('tab', { name });
const databaseText = async (page) => JSON.stringify(await readDatabase(page));

async function startShop(serve) {
  const tools = ['quote', 'other'].map((name) => ({ name, inputSchema }));
  const handlers = { 'tools/list': answering({ tools }), 'tools/call': answering(textResult('ok')) };
  const server = await serve(startMock(mcpMock(handlers)));
  return {
    url: server.url,
    sent: () => requestsFor(server, 'tools/call').map(({ body }) => body.params.arguments),
  };
}

async function pickRawRequest(app) {
  await app.showCatalog('More');
  await app.pick('Raw request');
}

/** Leaves a recent input, a saved one and a draft for `quote`, a raw draft, and `other` open with a draft. */
async function leaveDrafts(app, page) {
  await app.call('quote', { qty: 40 });
  await app.field('qty').fill('7');
  await app.field('password').fill(PASSWORD);
  await app.button('Saved').click();
  await page.getByRole('textbox', { name: 'Name', exact: true }).fill('lucky');
  await app.button('Save').click();
  await page.keyboard.press('Escape');
  await app.field('qty').fill('9');

  await pickRawRequest(app);
  await app.field('Headers').fill('X-Api-Key: header-77c1d0e2b9');
  await app.field('Body').fill(`{"password":"${PASSWORD}"}`);

  await app.showCatalog('Tools');
  await app.pick('other');
  await app.field('qty').fill('31337031337');
  for (const text of ['saved lucky', '31337031337']) await untilStored(page, text);
  await untilKept(page);
}

async function outlastReload({ app, page, serve }) {
  const { url, sent } = await startShop(serve);
  await app.connect(url);
  await leaveDrafts(app, page);

  await test.step('the open form is back, with broken text that was typed a moment before', async () => {
    await app.field('options').fill('{"rush": fal');
    await page.reload();
    await expect(app.endpoint).toHaveValue(url);
    await expect(app.field('qty')).toHaveValue('31337031337');
    await expect(app.card).toContainText('ok');
    await reconnect(app);
    await expectMarked(app.field('options'), '{"rush": fal');
    await app.button('Send').click();
  });

  await test.step('a raw draft keeps its body, and its credential is stored nowhere', async () => {
    await pickRawRequest(app);
    await expect(app.field('Body')).toHaveValue(`{"password":"${PASSWORD}"}`);
    await expect(app.composer).toContainText('The secret in Headers was masked');
    expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain('77c1d0e2b9');
  });

  await test.step('each tool has its own, with their true values', async () => {
    await app.showCatalog('Tools');
    await app.pick('quote');
    await expect(app.field('qty')).toHaveValue('9');
    await expect(app.field('password')).toHaveValue(PASSWORD);
    await app.field('password').clear();
    for (const [list, value] of Object.entries({ Recent: '40', Saved: '7' })) {
      await app.button('Saved').click();
      await page.getByRole('list', { name: list }).getByRole('button').first().click();
      await expect(app.field('qty')).toHaveValue(value);
    }
    await app.send();
    await expect.poll(sent).toEqual([{ qty: 40 }, { qty: 7, password: PASSWORD }]);
    const recent = async () =>
      (await readDatabase(page, ['drafts'])).stores.drafts.filter(([key]) => key.includes('quote"} recent'));
    await expect.poll(async () => JSON.stringify(await recent())).toContain('password');
    expect(await databaseText(page)).not.toContain(PASSWORD);
  });

  await test.step('a new tab names the field that was masked, and can clear them all', async () => {
    await reloadAsNewTab(page);
    await expect(app.composer).toContainText('The secret in password was masked');
    await app.button('Saved').click();
    await app.button('Clear these and the form').click();
    await expect(page.getByRole('list', { name: 'Recent' }).getByRole('listitem')).toHaveCount(0);
    await expect(app.field('qty')).toHaveValue('');
  });
}

async function keepBrokenText({ app, page, serve }) {
  const { length: before } = await app.operations();
  const { url, sent } = await startShop(serve);
  await app.connectByScript(url);
  await expect(app.connections.getByTitle(url)).toHaveAttribute('aria-pressed', 'true');

  await test.step('it outlasts another tool and the JSON tab, and nothing is sent in its place', async () => {
    await app.field('qty').pressSequentially('1,500');
    await app.field('options').fill('{"rush": tr');
    await app.pick('other');
    await app.pick('quote');
    await expectMarked(app.field('qty'), '1,500');
    await app.button('Send').click();

    await tab(app, 'JSON').click();
    await expect(app.composer.locator('[data-editor]')).toContainText('1,500');
    await app.button('Send').click();
    await tab(app, 'Form').click();
    await expectMarked(app.field('options'), '{"rush": tr');

    await app.field('options').clear();
    await app.field('qty').fill('1500');
    await app.send();
    await expect.poll(sent).toEqual([{ qty: 1500 }]);
  });

  await test.step('Edit and resend replaces it, and the draft that it replaced can be had back', async () => {
    await app.field('qty').pressSequentially(',500');
    const typed = await app.field('qty').inputValue();
    await editAndResend(app, /tools\/call.*1500/);
    await expect(app.field('qty')).toHaveValue('1500');

    await app.button('Saved').click();
    await page.getByRole('button', { name: /^Replaced draft/ }).click();
    await expectMarked(app.field('qty'), typed);
  });

  await test.step('raw mode takes it at any depth, and an array’s item never passes for two', async () => {
    await app.pick('other');
    await app.button('Add item').click();
    await app.field('[0]').fill('1,500');
    await tab(app, 'JSON').click();
    await app.button('Send').click();
    await app.button('Open in raw mode').click();
    await expect(app.field('Body')).toHaveValue(/"arguments":\{"order":\{"sizes":\[1,500\]\}\}/);
    expect(sent()).toHaveLength(1);
  });

  await test.step('a card’s arguments keep it while their form is out of sight', async () => {
    const server = await serve(startSessionMcp());
    await app.connectByScript(server.url);
    const card = app.cardOf(await app.callByScript('slow', { steps: 600, stepMs: 60_000 }));
    const steps = card.getByRole('textbox', { name: 'steps' });
    await steps.fill('1,500');
    await app.callByScript('add', { a: 1, b: 2 });
    await expect(steps).toBeHidden();
    await app.press('Steer', card);
    await expectMarked(steps, '1,500');
    await app.press('Steer', card);
    expect((await app.operations()).slice(before)).toMatchObject([{}, { actions: [] }, {}]);
  });
}

test('a form’s drafts are kept', async ({ app, page, serve }) => {
  await test.step('drafts, recent and saved inputs outlast a reload, with secrets that the database never holds', () =>
    outlastReload({ app, page, serve }));
  await page.keyboard.press('Escape');
  await test.step('text that is not JSON is kept with its mark, and never sent', () =>
    keepBrokenText({ app, page, serve }));
});
