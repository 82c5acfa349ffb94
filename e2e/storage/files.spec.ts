import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { startA2aAgent, startSessionMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { untilKept } from '../support/storage';

const FIXTURE = readFileSync(new URL('../fixtures/capture-v1.wirelens', import.meta.url), 'utf8');

const everything = (page) =>
  page.evaluate(async () => ({
    rows: await window.wirelens.rows(),
    operations: await window.wirelens.operations(),
    findings: await window.wirelens.findings(),
    timedRecords: (await (await window.wirelens.save('wirelens')).text())
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => JSON.parse(line)),
  }));

async function download(app) {
  const [file] = await Promise.all([app.page.waitForEvent('download'), app.button('Download').click()]);
  await app.page.keyboard.press('Escape');
  return { name: file.suggestedFilename(), path: await file.path() };
}

test('a downloaded capture opens with the same rows, times and states, and sends nothing', async ({
  app,
  page,
  serve,
}) => {
  const agent = await serve(startA2aAgent());
  await app.connectByScript(agent.url);
  await app.messageByScript('ask');
  await app.press('Approve');
  await app.expectState('completed');
  await expect(page.getByText('0 open requests')).toBeVisible();
  const [live, sent] = [await everything(page), agent.received.length];

  await app.button('Export').click();
  await page.getByRole('checkbox', { name: 'Gzip' }).check();
  const file = await download(app);
  expect(file.name).toMatch(/^capture-.*\.wirelens\.gz$/);
  expect(gunzipSync(readFileSync(file.path)).toString()).toMatch(/^{"format":"wirelens","version":1/);

  await app.button('Captures').click();
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), app.button('Open a file…').click()]);
  await chooser.setFiles(file.path);
  await expect(app.button('Reconnect')).toBeVisible();
  expect(await everything(page)).toEqual(live);
  await untilKept(page);
  await page.reload();
  expect(await everything(page)).toEqual(live);
  expect(agent.received).toHaveLength(sent);
});

test('a damaged file is explained', async ({ app, page }) => {
  await test.step('one that is cut off opens when it is dropped, and says what it lacks', async () => {
    const dataTransfer = await page.evaluateHandle(
      (text) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], 'cut.wirelens'));
        return transfer;
      },
      FIXTURE.slice(0, FIXTURE.length / 2),
    );
    await page.dispatchEvent('main', 'dragover', { dataTransfer });
    await expect(page.getByText('Drop a capture, a HAR file, JSON-RPC')).toBeVisible();
    await page.dispatchEvent('main', 'drop', { dataTransfer });
    await expect(app.notice(/cut off/)).toBeVisible();
    await expect(app.cards.last()).toHaveAttribute('data-state', 'completed');
  });

  await test.step('one that cannot be opened leaves what was open', async () => {
    const rows = await app.rows();
    for (const [content, reason] of [
      [FIXTURE.replace('"version":1', '"version":7'), /version 7/],
      ['Dear diary', /not a/i],
      ['', /empty/],
    ]) {
      await expect(app.openFile('bad.txt', content)).rejects.toThrow(reason);
      await expect(app.alert).toContainText('bad.txt could not be opened');
      expect(await app.rows()).toEqual(rows);
    }
  });
});

test('a long import shows its progress, and can be stopped', async ({ app, page }) => {
  const count = 2_000_000;
  await page.evaluate((lines) => {
    const line = '{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"x"}}\n';
    const block = new Blob([line.repeat(lines / 100)]);
    void window.wirelens.open(new File(Array(100).fill(block), 'long.jsonl'));
  }, count);
  await expect(page.getByRole('progressbar', { name: 'Opening' })).not.toHaveJSProperty('value', 0);
  await app.button('Stop').click();
  await expect(app.notice('You stopped the import')).toBeVisible();
  const { total } = await page.evaluate(() => window.wirelens.rows({ limit: 0 }));
  expect(total).toBeGreaterThan(0);
  expect(total).toBeLessThan(count);
});

test('exports the filtered rows alone, with their requests', async ({ app, page, serve }) => {
  await app.connectByScript((await serve(startSessionMcp())).url);
  await app.callByScript('add', { a: 4000, b: 44 });
  await app.callByScript('slow', { steps: 5, stepMs: 1 });
  await app.expectState('completed');
  await app.filter.fill('method:notifications/progress');
  await app.button('Export').click();
  await page.getByRole('checkbox', { name: 'Only the filtered rows' }).check();
  const text = readFileSync((await download(app)).path, 'utf8');
  expect(text).not.toMatch(/4044|slow done|initialize/);

  await app.openFile('part.wirelens', text);
  expect((await app.rows()).map(({ method }) => method)).toEqual([
    'tools/call',
    ...Array(5).fill('notifications/progress'),
  ]);
});
