import { startA2aAgent, startMock, startModernMcp, startSessionMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { readDatabase, untilKept, untilStored } from '../support/storage';
import { answering, mcpMock, requestsFor, textResult } from '../support/wire';
import { reconnect } from './reconnect';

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

async function connectToShop({ app, serve }) {
  const tools = ['quote', 'other'].map((name) => ({ name, inputSchema }));
  const handlers = { 'tools/list': answering({ tools }), 'tools/call': answering(textResult('ok')) };
  const server = await serve(startMock(mcpMock(handlers)));
  await app.connectByScript(server.url);
  await untilKept(app.page);
  return () => requestsFor(server, 'tools/call').map(({ body }) => body.params.arguments);
}

async function reloadAndReconnect(app) {
  await app.page.reload();
  await reconnect(app);
}

async function editAndResend(app, row) {
  await app.row(row).first().click();
  await app.detail.getByRole('button', { name: 'Reuse' }).click();
  await app.page.getByRole('menuitem', { name: 'Edit and resend' }).click();
}

async function expectMarked(field, text) {
  await expect(field).toHaveValue(text);
  await expect(field).toHaveAttribute('aria-invalid', 'true');
}

test('keeps drafts, recent and saved inputs for each tool, until they are cleared', async ({
  app,
  page,
  serve,
}) => {
  const server = await serve(startModernMcp());
  await app.connect(server.url);
  await app.call('add', { a: 40, b: 2 });
  await app.field('a').fill('7');
  await app.button('Saved').click();
  await page.getByRole('textbox', { name: 'Name' }).fill('lucky');
  await app.button('Save').click();
  await page.keyboard.press('Escape');
  await app.field('a').fill('9');
  await app.pick('regional');
  await app.field('region').fill('unsent');
  await untilStored(page, 'unsent');
  await untilKept(page);
  await page.reload();

  await expect(app.endpoint).toHaveValue(server.url);
  await expect(app.field('region')).toHaveValue('unsent');
  await expect(app.card).toContainText('42');
  await app.pick('add');
  await expect(app.field('a')).toHaveValue('9');
  for (const [list, value] of Object.entries({ Recent: '40', Saved: '7' })) {
    await app.button('Saved').click();
    await page.getByRole('list', { name: list }).getByRole('button').first().click();
    await expect(app.field('a')).toHaveValue(value);
  }
  await app.button('Saved').click();
  await app.button('Clear these and the form').click();
  await expect(page.getByRole('list', { name: 'Recent' }).getByRole('listitem')).toHaveCount(0);
  await expect(app.field('a')).toHaveValue('');
});

test('text that is not JSON is kept with its mark, and never sent', async ({ app, page, serve }) => {
  const sent = await connectToShop({ app, serve });

  await test.step('it outlasts another tool, the JSON tab and a reload, and nothing is sent in its place', async () => {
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

    await app.field('options').fill('{"rush": fal');
    await reloadAndReconnect(app);
    await expectMarked(app.field('options'), '{"rush": fal');
    await app.button('Send').click();
    await app.field('options').clear();
    await app.field('qty').fill('1500');
    await app.send();
    await expect.poll(sent).toEqual([{ qty: 1500 }]);
  });

  await test.step('Edit and resend replaces it, and the draft that it replaced can be had back', async () => {
    await app.field('qty').pressSequentially(',500');
    const typed = await app.field('qty').inputValue();
    await editAndResend(app, 'tools/call');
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
});

test('a reload gives drafts their secrets back, which the database never holds', async ({
  app,
  page,
  serve,
}) => {
  const sent = await connectToShop({ app, serve });

  await test.step('a form’s draft and a saved input have their true values', async () => {
    await app.field('password').fill(PASSWORD);
    await app.button('Saved').click();
    await page.getByRole('textbox', { name: 'Name', exact: true }).fill('mine');
    await app.button('Save').click();
    await expect.poll(() => databaseText(page)).toContain('saved mine');
    await reloadAndReconnect(app);
    await expect(app.field('password')).toHaveValue(PASSWORD);
    await app.field('password').clear();
    await app.button('Saved').click();
    await page.getByRole('button', { name: /^mine/ }).click();
    await app.send();
    await expect.poll(sent).toEqual([{ password: PASSWORD }]);
    await expect.poll(() => databaseText(page)).toMatch(/quote\\"} recent/);
    expect(await databaseText(page)).not.toContain(PASSWORD);
  });

  await test.step('a new tab names the field that was masked', async () => {
    const address = page.url();
    await page.goto(`${address}icon.svg`);
    await page.evaluate(() => sessionStorage.clear());
    await page.goto(address);
    await expect(app.composer).toContainText('The secret in password was masked');
  });

  await test.step('a raw draft keeps its body, and its credential is stored nowhere', async () => {
    await reconnect(app);
    await app.showCatalog('More');
    await app.pick('Raw request');
    await app.field('Headers').fill('X-Api-Key: header-77c1d0e2b9');
    await app.field('Body').fill(`{"password":"${PASSWORD}"}`);
    await page.reload();
    await expect(app.field('Body')).toHaveValue(`{"password":"${PASSWORD}"}`);
    await expect(app.composer).toContainText('The secret in Headers was masked');
    expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain('77c1d0e2b9');
  });
});

test('a draft too large for the tab’s storage is kept, and crowds out no other', async ({
  app,
  page,
  serve,
}) => {
  await app.connectByScript((await serve(startA2aAgent())).url);
  await app.button('Add a data part').click();
  await app.field('Data').fill(`{"password":"${PASSWORD}"}`);
  await expect.poll(() => databaseText(page)).toContain('password');
  const file = { name: 'large.bin', mimeType: 'application/octet-stream', buffer: Buffer.alloc(4.5e6) };
  await app.composer.locator('[type=file]').setInputFiles(file);
  await expect.poll(async () => (await databaseText(page)).includes('large.bin')).toBe(true);
  await app.field('Message').fill(`password=${PASSWORD}`);
  await page.reload();
  await expect(app.field('Message')).toHaveValue(`password=${PASSWORD}`);
  await expect(app.composer).toContainText('large.bin');
  await expect(app.composer).toContainText('The secret in a data part was masked');
});

test('a card’s arguments keep their text and mark while the form is out of sight', async ({ app, serve }) => {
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
  expect(await app.operations()).toMatchObject([{ actions: [] }, {}]);
});

test('a card’s reply and a message’s broken data outlast a reload at once', async ({ app, page, serve }) => {
  await app.connectByScript((await serve(startA2aAgent())).url);
  await app.messageByScript('ask');
  await app.expectState('input-required');
  await untilKept(page);
  await app.button('Add a data part').click();
  await app.field('Data').fill('{"half":');
  const reply = app.cardField('Reply');
  await reply.fill('only the red ones');
  await reloadAndReconnect(app);
  await expect(reply).toHaveValue('only the red ones');
  await expectMarked(app.field('Data'), '{"half":');
});

test('Edit and resend for an agent', async ({ app, serve }) => {
  const agent = await serve(startA2aAgent());
  await app.connectByScript(agent.url);

  await test.step('a resent reply goes to its task, and the next message starts a new one', async () => {
    await app.message('ask');
    await app.press('Approve');
    await app.expectState('completed');
    await editAndResend(app, /SendStreamingMessage.*yes/);
    await expect.soft(app.composer.locator('summary').last()).toContainText('Task ');
    await app.send();
    await app.message('something else');
    await app.expectState('completed');
    const tasks = requestsFor(agent, 'SendStreamingMessage').map(({ body }) => body.params.message.taskId);
    expect(tasks).toEqual([undefined, expect.any(String), tasks[1], undefined]);
  });

  await test.step('a message opens in the form, with all that it held', async () => {
    const message = {
      messageId: 'm1',
      role: 'ROLE_USER',
      contextId: 'c7',
      parts: [
        { text: 'echo one' },
        { data: { qty: 2 }, metadata: { from: 'cart' } },
        { url: 'https://files.invalid/a.pdf', filename: 'a.pdf', mediaType: 'application/pdf' },
      ],
      metadata: { trace: 1 },
      extensions: ['https://extensions.invalid/x'],
    };
    const configuration = { historyLength: 3 };
    await app.requestByScript('SendMessage', { message, configuration });
    await app.expectState('completed');
    await editAndResend(app, 'SendMessage');
    await expect(app.field('Message')).toHaveValue('echo one');
    await app.field('Message').fill('echo two');
    await app.send();
    await app.expectState('completed');
    expect(requestsFor(agent, 'SendMessage')[1].body.params).toEqual({
      message: {
        ...message,
        messageId: expect.not.stringMatching(/^m1$/),
        parts: message.parts.with(0, { text: 'echo two' }),
      },
      configuration,
    });
  });
});
