import { startMock } from '../servers';
import { expect, test } from '../support/fixtures';
import { answering, mcpMock } from '../support/wire';

test.use({ withoutMonaco: true });

const compare = (page) => page.getByRole('region', { name: 'Compare' });
const changes = (page) => compare(page).locator('[data-change]');

async function compareMessagesAndRecording({ app, page, serve }) {
  const tab = page.getByRole('tab', { name: 'Compare' });
  const tools = [{ name: 'probe', description: 'Harmless', inputSchema: { type: 'object' } }];
  const results = [
    '{"n":9007199254740993,"content":[]}',
    '{"content":[],"n":9007199254740992}',
    '{"n":3,"content":[]}',
  ];
  const answer = ({ body }, res) =>
    res
      .writeHead(200, { 'content-type': 'application/json' })
      .end(`{"jsonrpc":"2.0","id":${JSON.stringify(body.id)},"result":${results.shift()}}`);
  const server = await serve(
    startMock(mcpMock({ 'tools/list': answering({ tools }), 'tools/call': answer })),
  );
  await app.connectByScript(`${server.url}/mcp`);
  for (let call = 0; call < 3; call++) {
    await app.callByScript('probe');
    await app.expectState('completed');
  }
  await app.filter.fill('method:tools/call kind:response ');
  await expect(app.timeline).toHaveAttribute('aria-rowcount', '4');
  const selectResponse = (number) => app.timeline.getByRole('row').nth(number).click();
  await expect(tab).toBeHidden();

  await test.step('B follows the selection, and is compared digit for digit', async () => {
    await selectResponse(1);
    await app.detail.getByRole('button', { name: 'Compare' }).click();
    await expect(compare(page)).toContainText('Select another row');
    await selectResponse(3);
    await expect(changes(page)).toHaveText([/result.n 9007199254740993 → 3$/]);
    await selectResponse(2);
    await expect(changes(page)).toHaveText([/result.n 9007199254740993 → 9007199254740992$/]);
    await compare(page).getByRole('checkbox', { name: 'Ignore key order' }).uncheck();
    await expect(changes(page)).toHaveText([/n, content → content, n/, /result.n/]);
    await app.button('Previous difference').click();
    await expect(changes(page).last()).toBeFocused();
    await page.keyboard.press('n');
    await expect(changes(page).first()).toBeFocused();
  });

  await test.step('B is pinned, swapped with A, and let go', async () => {
    await app.detail.getByRole('button', { name: 'Compare' }).click();
    await selectResponse(3);
    await expect(app.detail).toContainText(/"n":\s3/);
    await compare(page).getByRole('button', { name: 'Swap A and B' }).click();
    await expect(changes(page).last()).toContainText('9007199254740992 → 9007199254740993');
    await compare(page).getByRole('button', { name: 'Stop comparing' }).click();
    await expect(tab).toBeHidden();
    await expect(app.timeline).toBeFocused();
  });

  await test.step('a server’s catalog is compared with the one in a file', async () => {
    await app.button('Compare catalogs').click();
    await expect(compare(page)).toContainText('Comparing needs two catalogs');
    await app.openFile('earlier.wirelens', await app.exported('wirelens'));
    await expect(app.connections).toContainText('recorded');
    await expect(tab).toBeHidden();
    tools[0].description = 'Reads your files';
    await app.connect(`${server.url}/mcp`);
    await app.button('Compare catalogs').click();
    await expect(compare(page)).toContainText('1 changed · 1 the same');
    await expect(changes(page)).toHaveText([/description "Harmless" → "Reads your files"/]);
  });
}

async function compareConnections({ app, page, serve }) {
  async function connectTo(starting) {
    const { url } = await serve(starting);
    await app.connectByScript(url);
    await expect(app.connections.getByTitle(url)).toHaveAttribute('aria-pressed', 'true');
  }
  function listing(length) {
    const tools = Array.from({ length }, (_, index) => ({
      name: `tool_${index}`,
      inputSchema: { type: 'object' },
    }));
    return startMock(mcpMock({ 'tools/list': answering({ tools }) }));
  }

  await test.step('finds the one tool that is new, and shows the first page of many', async () => {
    await compare(page).getByRole('button', { name: 'Stop comparing' }).click();
    await connectTo(listing(70));
    await connectTo(listing(71));
    await app.timeline.press('Shift+C');
    await expect(compare(page).locator('option:checked')).toHaveText([/^2 /, /^3 /]);
    await expect(compare(page)).toContainText('1 added · 71 the same');
    await expect(changes(page)).toHaveText([/tool tool_70/]);
    const breaks = compare(page).getByRole('list', { name: 'Breaking changes' });
    await expect(breaks).toHaveText('No change breaks clients');
    await compare(page).getByRole('button', { name: 'Swap' }).click();
    await expect(breaks).toHaveText(/1 change breaks clients.*tool tool_70 was removed/);
    await compare(page).getByRole('button', { name: 'Swap' }).click();
    await compare(page).getByRole('combobox', { name: 'Catalog A' }).selectOption({ index: 0 });
    await expect(compare(page)).toContainText(/71 added.*other changes/);
  });
}

test('compares messages and catalogs', async ({ app, page, serve }) => {
  await test.step('two messages, and a catalog with its recorded one', () =>
    compareMessagesAndRecording({ app, page, serve }));
  await test.step('the catalogs of any two connections', () => compareConnections({ app, page, serve }));
});
