import { startA2aAgent, startFlood, startMock, startModernMcp } from './servers';
import { expect, test } from './support/fixtures';
import { mcpMock, sendResult } from './support/wire';

const compare = (page) => page.getByRole('region', { name: 'Compare' });
const side = (page, name) => compare(page).locator(`.editor.${name} .view-lines:not(.line-delete)`);
const tab = (page) => page.getByRole('tab', { name: 'Compare' });

async function selectResponse(app, index) {
  await app.page.getByRole('searchbox', { name: 'Filter' }).fill('method:tools/call kind:response');
  await expect(app.timeline).toHaveAttribute('aria-rowcount', `${(await app.operations()).length + 1}`);
  await app.timeline
    .getByRole('row')
    .nth(index + 1)
    .click();
}

test('compares two messages digit for digit, beside the timeline', async ({ app, page, serve }) => {
  const results = [
    '{"n":9007199254740993,"content":[]}',
    '{"content":[],"n":9007199254740992}',
    '{"n":3,"content":[]}',
  ];
  const answer = ({ body }, res) =>
    res
      .writeHead(200, { 'content-type': 'application/json' })
      .end(`{"jsonrpc":"2.0","id":${JSON.stringify(body.id)},"result":${results.shift()}}`);
  await app.connect(`${(await serve(startMock(mcpMock({ 'tools/call': answer })))).url}/mcp`);
  for (let call = 0; call < 3; call++) await app.call('probe');
  await expect(tab(page)).toBeHidden();

  await selectResponse(app, 0);
  await app.detail.getByRole('button', { name: 'Compare' }).click();
  await expect(compare(page)).toContainText('Select another row');
  await selectResponse(app, 2);
  await expect(side(page, 'modified')).toContainText(/"n":\s3/);
  await selectResponse(app, 1);
  await expect(side(page, 'original')).toContainText(/"content".*9007199254740993/);
  await expect(side(page, 'modified')).toContainText('9007199254740992');
  await expect(compare(page).locator('.insert-sign').first()).toBeVisible();
  await expect(compare(page).getByRole('textbox', { name: 'Text of B' })).toBeAttached();
  await compare(page).getByRole('checkbox', { name: 'Ignore key order' }).uncheck();
  await expect(side(page, 'original')).toContainText(/9007199254740993.*"content"/);

  await app.detail.getByRole('button', { name: 'Compare' }).click();
  await selectResponse(app, 2);
  await expect(app.detail).toContainText(/"n":\s3/);
  await compare(page).getByRole('button', { name: 'Swap A and B' }).click();
  await expect(side(page, 'original')).toContainText('9007199254740992');

  await compare(page).getByRole('button', { name: 'Stop comparing' }).click();
  await expect(tab(page)).toBeHidden();
  await expect(app.timeline).toBeFocused();
});

test('compares a server’s catalog with its recorded one', async ({ app, page, serve }) => {
  const tools = [{ name: 'probe', description: 'Harmless', inputSchema: { type: 'object' } }];
  const server = await serve(
    startMock(mcpMock({ 'tools/list': (received, res) => sendResult(res, received, { tools }) })),
  );
  await app.connect(`${server.url}/mcp`);
  await app.button('Compare catalogs').click();
  await expect(compare(page)).toContainText('It takes two catalogs');

  await app.openFile('earlier.wirelens', await app.exported('wirelens'));
  await expect(app.connections).toContainText('recorded');
  await expect(tab(page)).toBeHidden();
  tools[0].description = 'Reads your files';
  await app.connect(`${server.url}/mcp`);
  await app.button('Compare catalogs').click();
  await expect(compare(page)).toContainText('1 changed · 1 the same');
  await expect(side(page, 'original')).toContainText('Harmless');
  await expect(side(page, 'modified')).toContainText(/Reads\syour\sfiles/);
});

test('finds the one tool in 2,000 that is new, and compares any two connections', async ({
  app,
  page,
  serve,
}) => {
  for (const starting of [startModernMcp(), startFlood({ tools: 2000 }), startFlood({ tools: 2001 })])
    await app.connect((await serve(starting)).url);
  await app.timeline.press('Shift+C');
  await expect(compare(page)).toContainText('1 added · 2,001 the same');
  await expect(side(page, 'modified')).toContainText('tool_02000');
  await compare(page).getByRole('combobox', { name: 'Catalog A' }).selectOption({ index: 0 });
  await expect(compare(page)).toContainText(/2,001 added.*Too large to show whole/);
});

test('starts with two catalogs of one protocol', async ({ app, page, serve }) => {
  for (const start of [startModernMcp, startA2aAgent, startFlood])
    await app.connect((await serve(start())).url);
  await app.button('Compare catalogs').click();
  await expect(compare(page).locator('option:checked')).toHaveText([/^1 /, /^3 /]);
});

test('bounds huge payloads, and says so', async ({ app, page, serve }) => {
  await app.connect((await serve(startFlood())).url);
  for (const megabytes of [2, 3]) {
    await app.call('big', { megabytes });
    await app.expectState('completed');
  }
  await selectResponse(app, 0);
  await page.keyboard.press('c');
  await selectResponse(app, 1);
  await expect(compare(page)).toContainText('Too large to show whole: this is the start.');
  await expect(side(page, 'modified')).toContainText(/big\sdone\s3/);
});
