import { startMock } from '../servers';
import { expect, test } from '../support/fixtures';
import { answering, mcpMock, sendResult, textResult } from '../support/wire';

async function readEachWay({ app, page, answerWith }) {
  let runs = 0;
  function orders(got, res) {
    const rows = Array.from({ length: 300 }, (_, n) => ({
      id: `o-${n}`,
      to: { city: n === 250 ? 'Graz' : 'Oslo' },
      total: n === 250 ? 250 + runs++ / 2 : n,
    }));
    sendResult(res, got, textResult(`{"account":9007199254740993,"orders":${JSON.stringify(rows)}}`));
  }
  answerWith(orders);
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  const result = page.getByRole('region', { name: 'Result' });
  const [table, tree] = [result.getByRole('grid'), result.getByRole('tree')];
  const find = result.getByRole('searchbox', { name: 'Find in result' });
  await app.callByScript('orders');

  await expect(table.getByRole('columnheader')).toHaveText(['id', 'to.city', 'total']);
  await table.getByRole('columnheader', { name: 'total' }).click();
  await table.press('Enter');
  await expect(table.getByRole('row').nth(1)).toHaveText('o-299Oslo299');
  await find.fill('graz');
  await expect(result).toContainText('1 of 1');
  await expect(table.locator('mark')).toBeInViewport();

  await app.callByScript('orders');
  await expect(table.locator('[data-change]')).toHaveText('250.5');
  await expect(table.locator('mark')).toBeInViewport();
  await expect(table.getByRole('columnheader', { name: 'total' })).toHaveAttribute('aria-sort', 'descending');

  // The table does not have this match, so the tree shows it.
  await find.fill('740993');
  const selected = tree.getByRole('treeitem', { selected: true });
  await expect(selected).toHaveText('account: 9007199254740993');
  await tree.press('ControlOrMeta+c');
  await expect.poll(clipboard).toBe('9007199254740993');
  for (const [key, text] of [
    ['ArrowDown', 'orders'],
    ['ArrowRight', 'orders'],
    ['End', 'o-299'],
  ]) {
    await tree.press(key);
    await expect(selected).toContainText(text);
    await expect(selected).toHaveAttribute('aria-expanded', String(key === 'ArrowRight'));
  }
  await result.getByRole('button', { name: 'Copy path' }).click();
  await expect.poll(clipboard).toBe('content[0].text › orders[299]');

  await result.getByRole('tab', { name: 'Text' }).click();
  await expect(result).toContainText('{"account":9007199254740993,"orders":[{"id":"o-0"');
}

async function zoomImage({ app, page, answerWith }) {
  const data = btoa('<svg xmlns="http://www.w3.org/2000/svg" width="2000" height="500"/>');
  answerWith(answering({ content: [{ type: 'image', mimeType: 'image/svg+xml', data }] }));
  await app.callByScript('picture');
  const figure = page.getByRole('region', { name: 'Result' }).getByRole('figure');
  const image = figure.locator('img');
  await expect(figure).toContainText('2000 × 500');
  const { width: fitted } = await image.boundingBox();
  expect(fitted).toBeLessThan(1000);
  await image.click();
  await expect(image).toHaveCSS('width', '2000px');
  await page.keyboard.press('+');
  await expect(image).toHaveCSS('width', '3000px');
  await figure.getByRole('button', { name: 'Fit' }).click();
  expect((await image.boundingBox()).width).toBe(fitted);
}

async function showChanges({ app, page, answerWith }, tools, connection) {
  const result = page.getByRole('region', { name: 'Result' });
  const orders = [38, 55.5, 104.5].map((total, index) => ({ id: `ord-${index}`, total }));
  answerWith((received, res) => sendResult(res, received, textResult(JSON.stringify({ orders }))));
  await app.callByScript('probe');
  await app.expectState('completed');

  tools[0].description = 'Lists open orders';
  orders[2].total = 114;
  orders.push({ id: 'ord-3', total: 1 });
  await page.evaluate((id) => window.wirelens.restart(id), connection);
  await result.getByText('1 tool changed').click();
  await expect(result.locator('[data-change]').first()).toContainText('"Lists orders" → "Lists open orders"');
  await result.getByText('1 tool changed').click();

  await app.callByScript('probe');
  await expect(result).toContainText('Since the last run: orders[2].total 104.5 → 114 and 1 more');
  await result.getByRole('tab', { name: 'Changes 2' }).click();
  await result.getByRole('link', { name: 'orders[2].total' }).click();
  await expect(result.getByRole('treeitem', { selected: true })).toContainText(/total.*114/);

  await app.callByScript('probe');
  await expect(result).toContainText('Since the last run: no changes');

  await test.step('an open Changes tab does not hide a result that has no earlier run', async () => {
    const changes = result.getByRole('tab', { name: 'Changes' });
    await changes.click();
    await app.callByScript('probe', { region: 'north' });
    await expect(changes).toHaveAttribute('aria-selected', 'false');
    await expect(result).toContainText('ord-3');
  });
}

test('Result shows what changed, and a result in several ways', async ({ app, page, serve }) => {
  const tools = ['probe', 'picture', 'orders'].map((name) => ({
    name,
    description: 'Lists orders',
    inputSchema: { type: 'object' },
  }));
  let answer;
  const answerWith = (handler) => (answer = handler);
  const server = await serve(
    startMock(
      mcpMock({ 'tools/list': answering({ tools }), 'tools/call': (received, res) => answer(received, res) }),
    ),
  );
  const connection = await app.connectByScript(server.url);

  await test.step('what an edit changed, in the catalog and in the call', () =>
    showChanges({ app, page, answerWith }, tools, connection));
  await test.step('an image zooms by pointer and by key', () => zoomImage({ app, page, answerWith }));
  await test.step('a table, a tree and text, which the next run leaves as they were', () =>
    readEachWay({ app, page, answerWith }));
});
