import { mkdirSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { stdioMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { readDatabase, untilKept, writeDatabase } from '../support/storage';

/** A file of the user's that runs the test server, and the arguments that name it. */
function script(path) {
  const [main, version] = stdioMcp().args;
  writeFileSync(path, `await import(${JSON.stringify(pathToFileURL(main).href)});`);
  return ['--', process.execPath, path, version];
}

const field = (ui) => ui.composer.getByRole('textbox', { name: 'a', exact: true });

test('a process is known by its command, its arguments and its folder', async ({
  ui,
  page,
  cli,
}, testInfo) => {
  const [shop, other] = ['shop.mjs', 'other.mjs'].map((name) => script(testInfo.outputPath(name)));
  const elsewhere = testInfo.outputPath('elsewhere');
  mkdirSync(elsewhere);
  let [running, port] = [undefined, '0'];
  async function launch(args, cwd) {
    await page.goto('about:blank');
    await running?.stop();
    running = cli(['--port', port, ...args], { cwd });
    port = new URL(await running.pageUrl()).port;
    await ui.open(await running.pageUrl());
    await expect(ui.connections).toContainText('stdio');
    await expect(ui.button('Reconnect')).toBeHidden();
    await ui.pick('add');
  }

  await launch(shop);
  await ui.call('add', { a: 4711, b: 1 });
  await ui.expectState('completed');
  await untilKept(page);
  await launch(shop);
  await expect(field(ui)).toHaveValue('4711');
  await expect(ui.cards).toHaveCount(1);
  for (const [args, cwd] of [[other], [shop, elsewhere]]) {
    await launch(args, cwd);
    await expect(field(ui)).toHaveValue('');
    await expect(ui.cards).toHaveCount(0);
  }
});

test('drafts that are stored under a command’s bare name still open', async ({ ui, page, cli }, testInfo) => {
  const url = await cli(['--port', '0', ...script(testInfo.outputPath('shop.mjs'))]).pageUrl();
  await ui.open(url);
  await ui.pick('add');
  await field(ui).fill('4711');
  await expect.poll(async () => JSON.stringify((await readDatabase(page)).stores.drafts)).toContain('4711');
  const dump = JSON.stringify(await readDatabase(page)).replaceAll(/(stdio:node)#\w+/g, '$1');

  const earlier = await (await page.context().browser().newContext()).newPage();
  await earlier.goto(new URL('icon.svg', url).href);
  await writeDatabase(earlier, JSON.parse(dump));
  await earlier.goto(url);
  await expect(earlier.getByRole('list', { name: 'Connections' })).toContainText(/MCP.*stdio/);
  await expect(earlier.getByRole('textbox', { name: 'a', exact: true })).toHaveValue('4711');
  await earlier.context().close();
});

test('the old process does not answer for a new one that failed to start', async ({
  ui,
  page,
  companion,
}, testInfo) => {
  const path = testInfo.outputPath('shop.mjs');
  await companion(...script(path));
  await ui.pick('add');
  const [{ id }] = await page.evaluate(() => window.wirelens.connections());
  writeFileSync(path, 'throw new Error("broken by an edit");');
  await page.getByRole('button', { name: 'Companion: paired' }).click();
  await page.getByRole('button', { name: /^Restart ./ }).click();

  await expect(ui.alert).toContainText('broken by an edit');
  await expect(page.evaluate((old) => window.wirelens.request(old, 'tools/list'), id)).rejects.toThrow(
    'not connected',
  );
  await expect(ui.button('Send')).toBeHidden();
});
