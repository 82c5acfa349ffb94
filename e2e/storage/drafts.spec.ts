import { startA2aAgent, startMock, startSessionMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { readDatabase, untilKept } from '../support/storage';
import { answering, mcpMock, requestsFor, textResult } from '../support/wire';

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

const box = (app, name) => app.composer.getByRole('textbox', { name, exact: true });
const tab = (app, name) => app.composer.getByRole('tab', { name });
const databaseText = async (page) => JSON.stringify(await readDatabase(page));

async function connectToShop({ app, serve }) {
  const tools = ['quote', 'other'].map((name) => ({ name, inputSchema }));
  const handlers = { 'tools/list': answering({ tools }), 'tools/call': answering(textResult('ok')) };
  const server = await serve(startMock(mcpMock(handlers)));
  await app.connect(server.url);
  await untilKept(app.page);
  return () => requestsFor(server, 'tools/call').map(({ body }) => body.params.arguments);
}

async function reloadAndReconnect(app) {
  await app.page.reload();
  await app.button('Reconnect').click();
  await expect(app.button('Reconnect')).toBeHidden();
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

test('text that is not JSON stays with its mark, and nothing is sent in its place', async ({
  app,
  serve,
}) => {
  const sent = await connectToShop({ app, serve });
  await box(app, 'qty').pressSequentially('1,500');
  await box(app, 'options').fill('{"rush": tr');
  await app.pick('other');
  await app.pick('quote');
  await expectMarked(box(app, 'qty'), '1,500');
  await app.button('Send').click();

  await tab(app, 'JSON').click();
  await expect(app.composer.locator('[data-editor]')).toContainText('1,500');
  await app.button('Send').click();
  await tab(app, 'Form').click();
  await expectMarked(box(app, 'options'), '{"rush": tr');

  await box(app, 'options').fill('{"rush": fal');
  await reloadAndReconnect(app);
  await expectMarked(box(app, 'options'), '{"rush": fal');
  await app.button('Send').click();
  await box(app, 'options').clear();
  await box(app, 'qty').fill('1500');
  await app.send();
  await expect.poll(sent).toEqual([{ qty: 1500 }]);
});

test('raw mode takes such text at any depth, and an array’s item never passes for two', async ({
  app,
  serve,
}) => {
  const sent = await connectToShop({ app, serve });
  await app.button('Add item').click();
  await box(app, '[0]').fill('1,500');
  await tab(app, 'JSON').click();
  await app.button('Send').click();
  await app.button('Open in raw mode').click();
  await expect(box(app, 'Body')).toHaveValue(/"arguments":\{"order":\{"sizes":\[1,500\]\}\}/);
  expect(sent()).toEqual([]);
});

test('Edit and resend replaces such text, and the draft that it replaced can be had back', async ({
  app,
  page,
  serve,
}) => {
  await connectToShop({ app, serve });
  await app.call('quote', { qty: 1 });
  await box(app, 'qty').pressSequentially(',500');
  const typed = await box(app, 'qty').inputValue();
  await editAndResend(app, 'tools/call');
  await expect(box(app, 'qty')).toHaveValue('1');

  await app.button('Saved').click();
  await page.getByRole('button', { name: /^Replaced draft/ }).click();
  await expectMarked(box(app, 'qty'), typed);
});

test('a reload gives drafts their true values, and a new tab names the field that was masked', async ({
  app,
  page,
  serve,
}) => {
  const sent = await connectToShop({ app, serve });
  await box(app, 'password').fill(PASSWORD);
  await app.button('Saved').click();
  await page.getByRole('textbox', { name: 'Name', exact: true }).fill('mine');
  await app.button('Save').click();
  await expect.poll(() => databaseText(page)).toContain('saved mine');
  await reloadAndReconnect(app);
  await expect(box(app, 'password')).toHaveValue(PASSWORD);
  await box(app, 'password').clear();
  await app.button('Saved').click();
  await page.getByRole('button', { name: /^mine/ }).click();
  await app.send();
  await expect.poll(sent).toEqual([{ password: PASSWORD }]);
  await expect.poll(() => databaseText(page)).toMatch(/quote\\"} recent/);
  expect(await databaseText(page)).not.toContain(PASSWORD);

  const address = page.url();
  await page.goto(`${address}icon.svg`);
  await page.evaluate(() => sessionStorage.clear());
  await page.goto(address);
  await expect(app.composer).toContainText('The secret in password was masked');
});

test('a raw draft keeps its body over a reload, and its credential is stored nowhere', async ({
  app,
  page,
  serve,
}) => {
  await connectToShop({ app, serve });
  await app.showShelf('More');
  await box(app, 'Headers').fill('X-Api-Key: header-77c1d0e2b9');
  await box(app, 'Body').fill(`{"password":"${PASSWORD}"}`);
  await page.reload();
  await expect(box(app, 'Body')).toHaveValue(`{"password":"${PASSWORD}"}`);
  await expect(app.composer).toContainText('The secret in Headers was masked');
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain('77c1d0e2b9');
});

test('a draft too large for the tab’s storage is kept, and crowds out no other', async ({
  app,
  page,
  serve,
}) => {
  await app.connect((await serve(startA2aAgent())).url);
  await app.button('Add a data part').click();
  await box(app, 'Data').fill(`{"password":"${PASSWORD}"}`);
  await expect.poll(() => databaseText(page)).toContain('password');
  const file = { name: 'large.bin', mimeType: 'application/octet-stream', buffer: Buffer.alloc(4.5e6) };
  await app.composer.locator('[type=file]').setInputFiles(file);
  await expect.poll(async () => (await databaseText(page)).includes('large.bin')).toBe(true);
  await box(app, 'Message').fill(`password=${PASSWORD}`);
  await page.reload();
  await expect(box(app, 'Message')).toHaveValue(`password=${PASSWORD}`);
  await expect(app.composer).toContainText('large.bin');
  await expect(app.composer).toContainText('The secret in a data part was masked');
});

test('a card’s arguments keep their text and mark while the form is out of sight', async ({
  app,
  page,
  serve,
}) => {
  const server = await serve(startSessionMcp());
  await app.connect(server.url);
  await app.call('slow', { steps: 600 });
  const card = page.locator('article[data-operation=op1]');
  const steps = card.getByRole('textbox', { name: 'steps' });
  await steps.fill('1,500');
  await app.call('add', { a: 1, b: 2 });
  await expect(steps).toBeHidden();
  await app.press('Steer', card);
  await expectMarked(steps, '1,500');
  await app.press('Steer', card);
  expect(await app.operations()).toMatchObject([{ actions: [] }, {}]);
});

test('a card’s reply and a message’s broken data outlast a reload at once', async ({ app, page, serve }) => {
  await app.connect((await serve(startA2aAgent())).url);
  await app.message('ask');
  await app.expectState('input-required');
  await untilKept(page);
  await app.button('Add a data part').click();
  await box(app, 'Data').fill('{"half":');
  const reply = app.card.getByRole('textbox', { name: 'Reply' });
  await reply.fill('only the red ones');
  await reloadAndReconnect(app);
  await expect(reply).toHaveValue('only the red ones');
  await expectMarked(box(app, 'Data'), '{"half":');
});

test('Edit and resend opens an agent’s message in the form, with all that it held', async ({
  app,
  page,
  serve,
}) => {
  const agent = await serve(startA2aAgent());
  await app.connect(agent.url);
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
  await page.evaluate(
    async (params) => {
      const [{ id }] = await window.wirelens.connections();
      await window.wirelens.request(id, 'SendMessage', params);
    },
    { message, configuration },
  );
  await app.expectState('completed');
  await editAndResend(app, 'SendMessage');
  await expect(box(app, 'Message')).toHaveValue('echo one');
  await box(app, 'Message').fill('echo two');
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

test('a resent reply goes to its task, and the next message starts a new one', async ({ app, serve }) => {
  const agent = await serve(startA2aAgent());
  await app.connect(agent.url);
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
