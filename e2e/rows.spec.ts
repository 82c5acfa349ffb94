import { startFlood, startModernMcp, startSocketMcp } from './servers';
import { expect, test } from './support/fixtures';

const filterOf = (page) => page.getByRole('searchbox', { name: 'Filter' });
const selected = (app) => app.timeline.getByRole('row', { selected: true });

async function flooded(app, serve, count) {
  await app.connect((await serve(startFlood())).url);
  await app.flood(count);
}

test('rows group and fold on demand, and open again', async ({ app, page, serve }) => {
  await flooded(app, serve, 500);
  const { length } = await app.rows();
  await app.button('Fold runs').click();
  await expect(app.timeline).toHaveAttribute('aria-rowcount', `${length - 500 + 2}`);
  await app.button('Group by operation').click();
  await app.row('outside any operation').click();
  await expect(app.row('server/discover')).toHaveCount(0);
  expect(await app.rows()).toHaveLength(length);

  await app.row('500 log lines').click();
  await expect(app.row('seq=1 sent')).toBeInViewport();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('ArrowDown');
  await expect(selected(app)).toContainText('seq=2 sent');
  await page.keyboard.press('ArrowLeft');
  await expect(selected(app).getByRole('gridcell', { expanded: false })).toContainText('500 log lines');
  await page.keyboard.press('ArrowLeft');
  await expect(app.timeline).toHaveAttribute('aria-rowcount', '3');
  await page.keyboard.press('Enter');
  await expect(app.row('500 log lines')).toBeVisible();
});

test('revealing a row opens the fold that it is in', async ({ app, page, serve }) => {
  await app.connect((await serve(startModernMcp())).url);
  await app.button('Fold runs').click();
  await app.call('job', { steps: 600 });
  await app.row(/\d+ polls/).click();
  await page.keyboard.press('ArrowLeft');
  await expect(selected(app).getByRole('gridcell', { expanded: false })).toBeVisible();
  await app.detail.getByRole('button', { name: 'Response' }).click();
  await expect(selected(app)).toContainText('result');
  await expect(app.row(/\d+ polls/).getByRole('gridcell', { expanded: true })).toBeVisible();
});

test('the selection survives folding, and a filter that leaves it out says so', async ({
  app,
  page,
  serve,
}) => {
  await app.connect((await serve(startSocketMcp({ version: '2025-11-25' }))).url);
  await page.evaluate(async () => {
    const [{ id }] = await window.wirelens.connections();
    await window.wirelens.request(id, 'tools/call', { name: 'slow', arguments: { steps: 9, stepMs: 1 } });
  });
  await app.row('slow done').click();
  await app.button('Fold runs').click();
  await expect(app.row('9 updates')).toBeVisible();
  await app.button('Fold runs').click();
  await app.row('5 / 9').click();
  await app.button('Fold runs').click();
  await expect(selected(app)).toContainText('9 updates');

  await filterOf(page).fill('kind:request');
  await expect(app.row('9 updates')).toHaveCount(0);
  await app.timeline.press('End');
  await app.timeline.press('Enter');
  await expect(app.detail).toContainText('slow done');
  await expect(page.getByText('The filter leaves out the selected row.')).toBeVisible();
  await app.button('Clear the filter').click();
  await expect(selected(app)).toContainText('slow done');
  await expect(filterOf(page)).toHaveValue('');
});

test('a request and its response lead to each other, and it is pending until then', async ({
  app,
  page,
  serve,
}) => {
  await app.connect((await serve(startSocketMcp({ version: '2025-11-25' }))).url);
  await app.call('confirm');
  await filterOf(page).fill('is:pending');
  await expect(app.timeline).toHaveAttribute('aria-rowcount', '3');
  await app.card.getByRole('textbox', { name: 'value' }).fill('go');
  await app.press('Approve');
  await expect(page.getByText('No row matches')).toBeVisible();

  await filterOf(page).fill('');
  await app.row('tools/call').hover();
  await app.button('Go to the response').click();
  await expect(selected(app)).toContainText('approved: go');
  await page.keyboard.press('Enter');
  await expect(selected(app)).toContainText('tools/call');
});

test('the filter completes fields and values, and marks a mistake', async ({ app, page, serve }) => {
  await flooded(app, serve, 20);
  const filter = filterOf(page);
  const options = page.getByRole('listbox', { name: 'Completions' }).getByRole('option');
  await filter.pressSequentially('me');
  await expect(options).toHaveText([/^method:/]);
  await filter.press('Tab');
  await filter.pressSequentially('tools');
  await expect(options).toHaveText([/^method:tools\/call/, /^method:tools\/list/]);
  await filter.press('ArrowDown');
  await filter.press('Enter');
  await filter.pressSequentially('-dir:');
  await options.filter({ hasText: 'sent' }).click();
  await expect(filter).toHaveValue('method:tools/call -dir:out ');
  await expect(app.timeline).toHaveAttribute('aria-rowcount', '2');

  await filter.pressSequentially('/do(ne/');
  await expect(filter).toHaveAccessibleDescription('Column 31: This “(” is never closed.');
  await expect(page.locator('mark')).toHaveText('(');
  await filter.fill('/seq=1\\d /');
  await expect(app.timeline).toHaveAttribute('aria-rowcount', '11');
  await expect(filter).toHaveAttribute('aria-invalid', 'false');
  await filter.fill('/^(.*.*)*never$/');
  await expect(page.getByText('No row matches')).toBeVisible();
});

test('a long search can be stopped, taken up again, and typed over', async ({ app, page, serve }) => {
  await flooded(app, serve, 100_000);
  // Nearly every digit leads this one somewhere new, so it is slow on any machine.
  await filterOf(page).fill('/[0-4].{0,90}[5-9].{90}never|seq=1 /');
  await expect(app.row('seq=1 sent')).toBeVisible();
  await app.button('Stop searching').click();
  await expect(page.getByText(/^1 row in \d+%$/)).toBeVisible();
  await app.button('Go on searching').click();
  await expect(app.button('Stop searching')).toBeVisible();
  await filterOf(page).fill('"seq=99999 "');
  await expect(app.row('seq=99999 sent')).toBeVisible();
  await expect(app.button('Stop searching')).toHaveCount(0);
});

test('the rows have keys of their own', async ({ app, page, serve }) => {
  await flooded(app, serve, 20);
  await app.row('flood done').click();
  for (const [key, text] of [
    ['r', 'tools/call'],
    ['j', 'seq=1 sent'],
    ['f', '20 log lines'],
    ['Shift+J', 'stream closed by server'],
    ['k', 'flood done'],
    ['k', '20 log lines'],
    ['x', '20 log lines'],
    ['j', 'seq=1 sent'],
    ['Shift+K', 'server/discover'],
  ]) {
    await page.keyboard.press(key);
    await expect(selected(app)).toContainText(text);
  }
  await page.keyboard.press('g');
  await expect(app.row('outside any operation')).toBeVisible();
  await page.keyboard.press('/');
  await expect(filterOf(page)).toBeFocused();
});

test.describe('on a 2× screen', () => {
  test.use({ deviceScaleFactor: 2 });

  test('the last of a million rows can be reached', async ({ app, page, serve }) => {
    test.slow();
    await flooded(app, serve, 1_000_000);
    await app.timeline.press('Home');
    await expect(app.row('server/discover')).toBeInViewport();
    await app.timeline.hover();
    await page.mouse.wheel(0, 10_000_000);
    // The pane's height has a fraction, and scrolling has none.
    await expect(app.row('stream closed by server')).toBeInViewport({ ratio: 0.98 });
    await expect(app.row('seq=1000000 sent')).toBeInViewport();
  });
});
