import { startMock } from './servers';
import { expect, test } from './support/fixtures';
import { mcpMock, requestsFor, sendResult, textResult } from './support/wire';

const inputSchema = {
  type: 'object',
  required: ['q'],
  properties: {
    q: { type: 'string' },
    count: { type: 'integer', minimum: 1 },
    size: { enum: ['small', 'large'] },
  },
};

let server;
test.beforeEach(async ({ app, serve }) => {
  const tools = [
    { name: 'search', inputSchema },
    { name: 'other', inputSchema: {} },
  ];
  const handlers = {
    'tools/list': (received, res) => sendResult(res, received, { tools }),
    'tools/call': (received, res) => sendResult(res, received, textResult('ok')),
  };
  server = await serve(startMock(mcpMock(handlers)));
  await app.connect(server.url);
});

const sentTexts = () => requestsFor(server, 'tools/call').map(({ text }) => text);

async function typeJson({ page, composer }, text) {
  await composer.getByRole('tab', { name: 'JSON' }).click();
  await composer.locator('[data-editor=monaco]').waitFor();
  await composer.getByRole('textbox', { name: 'Arguments as JSON' }).focus();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText(text);
}

test('Monaco, the form and the preview stay in step, digit for digit', async ({ app }) => {
  await typeJson(app, '{"q":"a","count":9007199254740993}');
  await app.composer.getByRole('tab', { name: 'Form' }).click();
  await expect(app.composer.getByRole('textbox', { name: 'count' })).toHaveValue('9007199254740993');
  await app.composer.getByRole('combobox', { name: 'size' }).selectOption('large');
  await app.composer.getByRole('tab', { name: 'Wire preview' }).click();
  const body = app.composer.locator('pre').last();
  await expect(body).toContainText('"size": "large"');
  const previewed = (await body.innerText()).replace(/\s/g, '');
  await app.send();
  await expect.poll(sentTexts).toEqual([previewed]);
  expect(previewed).toContain('{"q":"a","count":9007199254740993,"size":"large"}');
});

test('Monaco completes from the tool’s schema, and sends on Ctrl+Enter', async ({ app, page }) => {
  await typeJson(app, '{"q":"a","size":');
  await expect(async () => {
    await page.keyboard.press('Control+Space');
    await expect(page.getByText('"large"')).toBeVisible({ timeout: 2000 });
  }).toPass();
  await page.keyboard.press('Enter');
  await page.keyboard.insertText('}');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect.poll(sentTexts).toEqual([expect.stringContaining('"size":"large"')]);
});

test('broken input is pointed at and never sent, while a schema violation only warns', async ({ app }) => {
  const count = app.composer.getByRole('textbox', { name: 'count' });
  const send = app.composer.getByRole('button', { name: 'Send' });
  await count.fill('1e');
  await send.click();
  await expect(count).toHaveAttribute('aria-invalid', 'true');
  await count.fill('0');
  await expect(app.composer).toContainText('at least 1');
  await app.send();

  await typeJson(app, '{"q":2,}');
  await send.click();
  await expect(app.composer).toContainText('line 1, column 8');
  expect(sentTexts()).toEqual([expect.stringContaining('"arguments":{"q":"","count":0}')]);
});

test('keeps what was typed for each tool', async ({ app }) => {
  const q = app.composer.getByRole('textbox', { name: 'q', exact: true });
  await q.fill('valves');
  await app.pick('other');
  await app.pick('search');
  await expect(q).toHaveValue('valves');
});
