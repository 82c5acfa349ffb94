import { startFlood, startMock, startSocketMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { answering, modernMock, sendResult, textResult } from '../support/wire';

test.use({ withoutMonaco: true });

async function foldAndGroup({ app, page }) {
  const { length } = await app.rows();

  await test.step('a handshake is one line, and the end of a stream none, until they are opened', async () => {
    await expect(app.timeline).toHaveAttribute('aria-rowcount', '24');
    await expect(app.row('flood result')).toContainText(/flood done 20.*\d m?s/);
    await app.timeline.press('Home');
    await expect(app.selectedRow).toContainText(/Connected.*MCP 2025.*\d tools/);
    await page.keyboard.press('Enter');
    await expect(app.row('server/discover failed')).toContainText('Expected: this server predates');
    await page.keyboard.press('Enter');
    await page.keyboard.press('End');
    await app.button('1 more row').click();
    await page.keyboard.press('End');
    await expect(app.selectedRow).toContainText('stream closed by server');
    await page.keyboard.press('ArrowLeft');
    await expect(app.selectedRow).toContainText('flood result');
    await expect(app.timeline).toHaveAttribute('aria-rowcount', '24');
    await page.keyboard.press('Shift+A');
    await expect(app.timeline).toHaveAttribute('aria-rowcount', `${length + 1}`);
  });

  await test.step('the rows have keys of their own', async () => {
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
      ['ArrowLeft', '20 log lines'],
      ['Shift+K', 'server/discover'],
    ]) {
      await page.keyboard.press(key);
      await expect(app.selectedRow).toContainText(text);
    }
    await page.keyboard.press('g');
    await expect(app.row('outside any operation')).toBeVisible();
    await page.keyboard.press('/');
    await expect(app.filter).toBeFocused();
  });

  await test.step('the buttons undo both', async () => {
    await app.button('Group by operation').click();
    await app.button('Fold runs').click();
    await expect(app.timeline).toHaveAttribute('aria-rowcount', `${length + 1}`);
  });

  await test.step('the buttons fold and group, which hides no row from a script', async () => {
    await app.button('Fold runs').click();
    await expect(app.timeline).toHaveAttribute('aria-rowcount', `${length - 20 + 2}`);
    await app.button('Group by operation').click();
    await app.row('outside any operation').click();
    await expect(app.row('server/discover')).toHaveCount(0);
    expect(await app.rows()).toHaveLength(length);
  });

  await test.step('a click opens a fold, and the left arrow closes it and then its group', async () => {
    await app.row('20 log lines').click();
    await expect(app.row('seq=1 sent')).toBeInViewport();
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('ArrowDown');
    await expect(app.selectedRow).toContainText('seq=2 sent');
    await page.keyboard.press('ArrowLeft');
    await expect(app.selectedRow.getByRole('gridcell', { expanded: false })).toContainText('20 log lines');
    await page.keyboard.press('ArrowLeft');
    await expect(app.timeline).toHaveAttribute('aria-rowcount', '3');
    await page.keyboard.press('Enter');
    await expect(app.row('20 log lines')).toBeVisible();
  });
}

async function typeFilters({ app, page }) {
  const { filter } = app;

  await test.step('completes fields and values', async () => {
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
  });

  await test.step('marks a mistake in a regular expression', async () => {
    await filter.pressSequentially('/do(ne/');
    await expect(filter).toHaveAccessibleDescription('Column 31: This “(” is never closed.');
    await expect(page.locator('mark')).toHaveText('(');
    await filter.fill('/seq=1\\d /');
    await expect(app.timeline).toHaveAttribute('aria-rowcount', '11');
    await expect(filter).toHaveAttribute('aria-invalid', 'false');
  });

  await test.step('leaves the rows alone for an unknown field that is typed key by key', async () => {
    await filter.fill('method:tools/list ');
    await filter.pressSequentially('knd');
    await expect(page.getByText('No row matches')).toBeVisible();
    await filter.pressSequentially(':r');
    await expect(filter).toHaveAccessibleDescription(/^Column 19: “knd:” is not a field/);
    await expect(app.timeline).toHaveAttribute('aria-rowcount', '3');
    await expect(filter).toHaveValue('method:tools/list knd:r');
  });
}

test('rows are filtered, folded and grouped', async ({ app, page, serve }) => {
  await app.connectByScript((await serve(startFlood())).url);
  await app.flood(20);
  await test.step('the filter helps with what is typed', () => typeFilters({ app, page }));
  await app.filter.clear();
  await test.step('rows fold and group, by pointer and by keys', () => foldAndGroup({ app, page }));
});

/** Its task is done at the fourth poll. */
function startPolledTask() {
  const task = { taskId: 't1', status: 'working', pollIntervalMs: 100 };
  const done = { ...task, status: 'completed', result: textResult('done') };
  let polls = 0;
  return startMock(
    modernMock({
      'tools/call': answering({ resultType: 'task', ...task }),
      'tasks/get': (received, res) => sendResult(res, received, ++polls < 4 ? task : done),
    }),
  );
}

test('the selection follows a request to its response, through folds and filters', async ({
  app,
  page,
  serve,
}) => {
  await app.connectByScript((await serve(startSocketMcp({ version: '2025-11-25' }))).url);

  await test.step('a request is pending until its response, and each leads to the other', async () => {
    await app.callByScript('confirm');
    await app.filter.fill('is:pending');
    await expect(app.timeline).toHaveAttribute('aria-rowcount', '3');
    await app.cardField('value').fill('go');
    await app.press('Approve');
    await expect(page.getByText('No row matches')).toBeVisible();

    await app.filter.fill('');
    await app.row('tools/call').hover();
    await app.button('Go to the response').click();
    await expect(app.selectedRow).toContainText('approved: go');
    await page.keyboard.press('Enter');
    await expect(app.selectedRow).toContainText('tools/call');
  });

  await test.step('the selection survives folding', async () => {
    await app.callByScript('slow', { steps: 9, stepMs: 1 });
    await app.expectState('completed');
    await app.timeline.press('End');
    await expect(app.selectedRow).toContainText('slow done');
    await app.button('Fold runs').click();
    await expect(app.row('9 updates')).toBeVisible();
    await app.button('Fold runs').click();
    await app.row('5 / 9').click();
    await app.button('Fold runs').click();
    await expect(app.selectedRow).toContainText('9 updates');
  });

  await test.step('a filter that leaves out the selection says so', async () => {
    await app.filter.fill('kind:request');
    await expect(app.row('9 updates')).toHaveCount(0);
    await app.timeline.press('End');
    await expect(app.selectedRow).toContainText('tools/call slow');
    await app.timeline.press('Enter');
    await expect(app.detail).toContainText('slow done');
    await expect(page.getByText('The filter leaves out the selected row.')).toBeVisible();
    await app.button('Clear the filter').click();
    await expect(app.selectedRow).toContainText('slow done');
    await expect(app.filter).toHaveValue('');
  });

  await test.step('revealing a row opens the fold that it is in', async () => {
    await app.connectByScript((await serve(startPolledTask())).url);
    await app.callByScript('probe');
    await app.expectState('completed');
    await app.filter.fill('method:tasks/get');
    await app.row(/\d+ polls/).click();
    await page.keyboard.press('ArrowLeft');
    await expect(app.selectedRow.getByRole('gridcell', { expanded: false })).toBeVisible();
    await app.detail.getByRole('button', { name: 'Response' }).click();
    await expect(app.selectedRow).toContainText('tasks/get result');
    await expect(app.row(/\d+ polls/).getByRole('gridcell', { expanded: true })).toBeVisible();
  });
});
