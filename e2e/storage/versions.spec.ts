import { existsSync, readFileSync } from 'node:fs';
import { startModernMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { readDatabase, untilKept, writeDatabase } from '../support/storage';

const fixture = (version) => new URL(`../fixtures/database-v${version}.json`, import.meta.url);

// The fixture must never be edited or written again: people have databases like it.
test('opens a database of version 1, with its capture, credentials and drafts', async ({
  ui,
  page,
  site,
}) => {
  await page.goto(`${site.url}icon.svg`);
  await writeDatabase(page, JSON.parse(readFileSync(fixture(1), 'utf8')));
  await page.goto(site.url);

  expect(await ui.operations()).toMatchObject([
    { method: 'SendStreamingMessage', state: 'input-required', output: 'May I go ahead?' },
    { method: 'tools/call', state: 'completed', output: '42' },
  ]);
  expect(await ui.rows()).toHaveLength(21);
  await expect(ui.button('Reconnect')).toBeVisible();
  await expect(page.getByRole('textbox', { name: /^Authorization for/ })).toBeHidden();
  await expect(ui.endpoint).toHaveValue('http://127.0.0.1:32927/mcp');
  await expect(ui.field('a')).toHaveValue('9');
  await ui.button('Saved').click();
  await expect(page.getByRole('list', { name: 'Saved' })).toHaveText('lucky {"a":7,"b":2}');
  await expect(page.getByRole('list', { name: 'Recent' })).toHaveText('{"a":40,"b":2}');
  await page.keyboard.press('Escape');

  await ui.connections.getByRole('button', { name: /Fixture agent.*recorded/ }).click();
  await expect(ui.field('Message')).toHaveValue('An unsent message');
  await ui.button('Captures').click();
  await expect(ui.captures.getByRole('textbox')).toHaveValue('Version 1');
  await expect(ui.captures).toContainText('21 rows · 11.9 kB · with credentials');

  // A tab of 0.1.0 lists the store `captures`, and would damage a capture with interventions.
  await page.keyboard.press('Escape');
  await page.locator('input[type=file]').last().setInputFiles('e2e/fixtures/capture-v2.wirelens');
  await expect.poll(() => ui.operations()).toHaveLength(5);
  await untilKept(page);
  await page.reload();
  expect((await ui.operations()).map(({ output }) => output).slice(0, 2)).toEqual(['228 EUR', '1 EUR']);
  const { version, stores } = await readDatabase(page);
  expect(stores.captures.map(([, { name }]) => name)).toEqual(['Version 1']);
  expect(existsSync(fixture(version)), 'the database’s present version has a fixture too').toBe(true);
});

test('leaves the database of a newer release alone', async ({ ui, page, site, serve }) => {
  const newer = { version: 99, stores: { later: [['key', 'value']] } };
  await page.goto(`${site.url}icon.svg`);
  await writeDatabase(page, newer);
  await page.goto(site.url);
  await expect(ui.notice('written by a newer Wirelens')).toBeVisible();
  await ui.connectByScript((await serve(startModernMcp())).url);
  await ui.callByScript('add', { a: 1, b: 2 });
  await ui.expectState('completed');
  expect(await readDatabase(page)).toEqual(newer);
});
