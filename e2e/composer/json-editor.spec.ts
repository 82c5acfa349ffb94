import { startMock } from '../servers';
import { palette } from '../shell/palette';
import { expect, test } from '../support/fixtures';
import { answering, mcpMock, requestsFor, textResult } from '../support/wire';

const inputSchema = {
  type: 'object',
  required: ['q'],
  properties: {
    q: { type: 'string' },
    count: { type: 'integer', minimum: 1 },
    size: { enum: ['small', 'large'] },
  },
};
const tools = [
  { name: 'search', inputSchema },
  { name: 'other', inputSchema: {} },
];

async function typeJson({ page, composer }, text) {
  await composer.getByRole('tab', { name: 'JSON' }).click();
  await composer.locator('[data-editor=monaco]').waitFor();
  await composer.getByRole('textbox', { name: 'Arguments as JSON' }).focus();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText(text);
}

test('arguments are edited in a form or as JSON', async ({ app, page, serve }) => {
  const server = await serve(
    startMock(mcpMock({ 'tools/list': answering({ tools }), 'tools/call': answering(textResult('ok')) })),
  );
  await app.connectByScript(server.url);
  const sentTexts = () => requestsFor(server, 'tools/call').map(({ text }) => text);

  await test.step('Monaco keeps its keys, and gets the focus back from the palette', async () => {
    await typeJson(app, ' ');
    await page.keyboard.type('?tw');
    await page.keyboard.press('ControlOrMeta+k');
    await expect(palette(page)).toBeVisible();
    await page.keyboard.press('Escape');
    await expect(app.field('Arguments as JSON')).toBeFocused();
    await page.keyboard.type('e');
    await expect(app.composer.locator('.monaco-editor')).toContainText('?twe');
    await page.keyboard.press('F6');
    await expect(page.getByRole('region', { name: 'Result' })).toBeFocused();
    expect(await app.operations()).toEqual([]);
    await typeJson(app, '{}');
    await app.composer.getByRole('tab', { name: 'Form' }).click();
  });

  await test.step('broken input is pointed at and never sent, while a schema violation only warns', async () => {
    await app.field('count').fill('1e');
    await app.button('Send').click();
    await expect(app.field('count')).toHaveAttribute('aria-invalid', 'true');
    await app.field('count').fill('0');
    await expect(app.composer).toContainText('at least 1');
    await app.send();

    await typeJson(app, '{"q":2,}');
    await app.button('Send').click();
    await expect(app.composer).toContainText('line 1, column 8');
    await expect.poll(sentTexts).toEqual([expect.stringContaining('"arguments":{"count":0}')]);
  });

  await test.step('Monaco completes from the tool’s schema, and sends on Ctrl+Enter', async () => {
    await typeJson(app, '{"q":"a","size":');
    await expect(async () => {
      await page.keyboard.press('Control+Space');
      await expect(page.getByText('"large"')).toBeVisible({ timeout: 2000 });
    }).toPass();
    await page.keyboard.press('Enter');
    await page.keyboard.insertText('}');
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect.poll(() => sentTexts().slice(1)).toEqual([expect.stringContaining('"size":"large"')]);
  });

  await test.step('Monaco, the form and the preview stay in step, digit for digit', async () => {
    await typeJson(app, '{"q":"valves","count":9007199254740993}');
    await app.composer.getByRole('tab', { name: 'Form' }).click();
    await expect(app.field('count')).toHaveValue('9007199254740993');
    await app.composer.getByRole('combobox', { name: 'size' }).selectOption('large');
    await app.composer.getByRole('tab', { name: 'Wire preview' }).click();
    const body = app.composer.locator('pre').last();
    await expect(body).toContainText('"size": "large"');
    const previewed = (await body.innerText()).replace(/\s/g, '');
    await app.send();
    await expect.poll(() => sentTexts().slice(2)).toEqual([previewed]);
    expect(previewed).toContain('{"q":"valves","count":9007199254740993,"size":"large"}');
  });

  await test.step('what was typed is kept for each tool', async () => {
    await app.composer.getByRole('tab', { name: 'Form' }).click();
    await app.field('q').fill('never sent');
    await app.pick('other');
    await app.pick('search');
    await expect(app.field('q')).toHaveValue('never sent');
  });
});
