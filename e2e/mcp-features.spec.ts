import { startFullMcp } from './servers';
import { expect, test } from './support/fixtures';
import { requestsFor } from './support/wire';

async function changeSetting({ page, server }, change) {
  await server.getByRole('button', { name: 'Settings' }).click();
  await change(page.getByRole('dialog', { name: 'Settings' }));
  await page.keyboard.press('Escape');
}

const applyText = (label, text) => async (settings) => {
  await settings.getByRole('textbox', { name: label }).fill(text);
  await settings.getByRole('button', { name: 'Apply' }).click();
  await expect(settings.getByRole('button', { name: 'Apply' })).toHaveCount(0);
};

for (const version of ['2026-07-28', '2025-11-25']) {
  test.describe(`MCP ${version}`, () => {
    let server;
    test.beforeEach(async ({ app, serve }) => {
      server = await serve(startFullMcp({ version }));
      await app.connect(server.url);
    });

    test('reads a template and gets a prompt, with completions', async ({ app }) => {
      await app.showShelf('Resources');
      await app.pick('greeting');
      await app.composer.getByRole('textbox', { name: 'name' }).fill('Gr');
      await app.composer.getByRole('button', { name: 'Grace' }).click();
      await app.send();
      await expect(app.card).toContainText('Hello, Grace!');

      await app.showShelf('Prompts');
      await app.composer.getByRole('button', { name: 'Suggest name' }).click();
      await app.composer.getByRole('button', { name: 'Alan' }).click();
      await app.send();
      await expect(app.card).toContainText('Please greet Alan.');
    });

    test('hears of a resource that it subscribed to, and of a changed list', async ({ app }) => {
      await app.showShelf('Resources');
      await app.composer.getByRole('button', { name: 'Subscribe', exact: true }).click();
      await expect.poll(() => app.texts('task:op1 dir:in')).not.toBe('');
      await app.showShelf('Tools');
      await app.call('touch');
      await expect.poll(() => app.texts('method:notifications/resources/updated')).toContain('note://one');
      await app.call('grow');
      await app.call('grown');
      await app.expectState('completed');
    });

    test('gives roots, a log level and edited capabilities', async ({ app }) => {
      await changeSetting(app, applyText('Roots', 'file:///project'));
      await app.call('roots');
      await expect(app.card).toContainText('file:///project');

      await changeSetting(app, (settings) =>
        settings.getByRole('combobox', { name: 'Log level' }).selectOption('error'),
      );
      await expect
        .poll(
          async () => version === '2026-07-28' || (await app.rows('method:logging/setLevel')).length === 2,
        )
        .toBe(true);
      await app.call('log');
      await app.expectState('completed');
      await expect
        .poll(() => app.rows('method:notifications/message'))
        .toMatchObject([{ text: expect.stringContaining('error line') }]);

      await changeSetting(app, applyText('Client capabilities', '{"experimental":{"mine":{}}}'));
      await app.call('add', { a: 1, b: 2 });
      await app.expectState('completed');
      const declaring = requestsFor(server, version === '2026-07-28' ? 'tools/call' : 'initialize').at(-1);
      expect(declaring.text).toMatch(/apabilities":\{"experimental":\{"mine":\{\}\}\}/);
    });

    test('the user answers sampling, and a URL opens only by a click', async ({ app }) => {
      await app.call('sample');
      await expect(app.card).toContainText('What is the capital of France?');
      await app.card.getByRole('textbox', { name: 'text' }).fill('Paris');
      await app.press('Approve');
      await expect(app.card).toContainText('sampled: Paris');

      await app.call('visit');
      await expect(app.card.getByRole('link')).toHaveAttribute('href', /\/visit$/);
      await app.press('Approve');
      await expect(app.card).toContainText('visited');
      expect(server.received.map(({ path }) => path)).not.toContain('/visit');
    });

    test('renders every kind of content', async ({ app }) => {
      await app.call('media');
      await app.row('One of each kind').click();
      await app.showTab('Rendered');
      await expect(app.detail.getByRole('img')).toHaveJSProperty('naturalWidth', 8);
      await expect(app.detail.locator('audio')).toBeVisible();
      for (const text of ['note://one', 'An embedded note.', '"kinds": 5'])
        await expect(app.detail).toContainText(text);
    });
  });
}

test('offers the protocol’s other methods, and finds a tool in a long list', async ({ app, page, serve }) => {
  await app.connect((await serve(startFullMcp({ version: '2025-11-25' }))).url);
  await page.getByRole('searchbox', { name: 'Find tools' }).fill('SAMPLING');
  await expect(page.getByRole('listbox', { name: 'Catalog' }).getByRole('option')).toHaveText([/^sample/]);
  await app.showShelf('More');
  await app.call('ping');
  await app.expectState('completed');
});
