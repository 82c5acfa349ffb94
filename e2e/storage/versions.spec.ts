import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from '../support/fixtures';
import { readDatabase, writeDatabase } from '../support/storage';

const fixture = (version) => new URL(`../fixtures/database-v${version}.json`, import.meta.url);

test('has a fixture of the database’s present version', async ({ app, page }) => {
  await app.operations();
  expect(existsSync(fixture((await readDatabase(page)).version))).toBe(true);
});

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
  await expect(page.getByRole('textbox', { name: 'Endpoint' })).toHaveValue('http://127.0.0.1:32927/mcp');
  await expect(ui.composer.getByRole('textbox', { name: 'a', exact: true })).toHaveValue('9');
  await ui.button('Saved').click();
  await expect(page.getByRole('list', { name: 'Saved' })).toHaveText('lucky {"a":7,"b":2}');
  await expect(page.getByRole('list', { name: 'Recent' })).toHaveText('{"a":40,"b":2}');
  await page.keyboard.press('Escape');

  await ui.connections.getByRole('button', { name: /Fixture agent.*recorded/ }).click();
  await expect(ui.composer.getByRole('textbox', { name: 'Message' })).toHaveValue('An unsent message');
  await ui.button('Captures').click();
  await expect(ui.captures.getByRole('textbox')).toHaveValue('Version 1');
  await expect(ui.captures).toContainText('21 rows · 11.9 kB · with credentials');
});
