import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { startA2aAgent, startModernMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { requestsFor } from '../support/wire';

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

async function downloadCapture({ app, page, serve }) {
  await test.step('it opens with the same rows, times and states, and sends nothing', async () => {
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
    expect(gunzipSync(readFileSync(file.path)).toString()).toMatch(/^{"format":"wirelens","version":2/);

    await app.button('Captures').click();
    const [chooser] = await Promise.all([
      page.waitForEvent('filechooser'),
      app.button('Open a file…').click(),
    ]);
    await chooser.setFiles(file.path);
    await expect(app.button('Reconnect')).toBeVisible();
    expect(await everything(page)).toEqual(live);
    expect(agent.received).toHaveLength(sent);
  });

  await test.step('with the filtered rows alone, and their requests', async () => {
    await app.filter.fill('INPUT_REQUIRED');
    await app.button('Export').click();
    await page.getByRole('checkbox', { name: 'Gzip' }).uncheck();
    await page.getByRole('checkbox', { name: 'Only the filtered rows' }).check();
    const text = readFileSync((await download(app)).path, 'utf8');
    expect(text).toMatch(/SendStreamingMessage[^]*INPUT_REQUIRED/);
    const whole = await app.exported('wirelens');
    for (const other of ['approved: yes', 'agent-card']) {
      expect(whole).toContain(other);
      expect(text).not.toContain(other);
    }
  });
}

async function openDuringCall(app, page, server) {
  await app.connectByScript(server.url);
  await app.callByScript('slow', { steps: 600, stepMs: 60_000 });
  await expect.poll(() => requestsFor(server, 'tools/call')).toHaveLength(1);
  async function pickFile() {
    await app.button('Captures').click();
    await page.locator('input[type=file]').setInputFiles('e2e/fixtures/capture-v1.wirelens');
    await expect(app.notice('1 operation is still running')).toBeVisible();
    await page.keyboard.press('Escape');
  }
  await pickFile();
  await app.button('Stay here').click();
  await app.expectState('working');
  expect(requestsFor(server, 'tools/call')[0].aborted).toBeFalsy();

  await pickFile();
  await app.button('Open anyway').click();
  await expect(app.cards).toHaveCount(6);
  await expect.poll(() => requestsFor(server, 'tools/call')[0].aborted).toBe(true);
}

async function stopLongImport(app, page) {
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
}

/** The worker reads a file 4 MiB at a time. This holds its second read back, and then fails it. */
async function failLargeImport(app, page) {
  const [worker] = page.workers();
  await worker.evaluate(() => {
    const failing = new Promise((_, reject) => (self.failRead = reject));
    File.prototype.slice = function (start, end) {
      return start > 0 ? { arrayBuffer: () => failing } : Blob.prototype.slice.call(this, start, end);
    };
  });
  await app.filter.fill('method:tools/call');
  await page.evaluate(() => {
    const params = { level: 'info', data: 'early '.repeat(1000) };
    const line = `${JSON.stringify({ jsonrpc: '2.0', method: 'notifications/message', params })}\n`;
    window.wirelens.open(new File([line.repeat(800)], 'large.jsonl')).catch(() => {});
  });
  await expect(app.row('early').first()).toBeVisible();
  await expect(app.filter).toHaveValue('');
  await app.button('Captures').click();
  await expect(page.getByRole('listitem').filter({ hasText: '· opening…' })).toBeVisible();
  await page.getByRole('listitem').filter({ hasText: '· opening…' }).getByLabel('Delete').click();
  await expect(app.notice('Waiting until it has opened: Delete')).toBeVisible();
  const asking = page.waitForEvent('dialog');
  await page.evaluate(() => void setTimeout(() => location.reload()));
  expect((await asking).type()).toBe('beforeunload');
  await (await asking).dismiss();
  await page.keyboard.press('Escape');
  await worker.evaluate(() => self.failRead(new Error('The disk has gone.')));
  await expect(app.alert).toContainText('The disk has gone.');
  await expect(app.filter).toHaveValue('method:tools/call');
  await expect(app.row('tools/call').first()).toBeVisible();
}

async function openFiles({ app, page, serve }) {
  const server = await serve(startModernMcp());
  await test.step('it asks first while a call is running', () => openDuringCall(app, page, server));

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
    await expect(app.openFile('bad.txt', 'Dear diary')).rejects.toThrow(/not a/i);
    await expect(app.alert).toContainText('bad.txt could not be opened');
    expect(await app.rows()).toEqual(rows);
  });

  await test.step('a long one shows its progress, and can be stopped', () => stopLongImport(app, page));

  await test.step('a large one shows as it loads, and if it fails the view comes back', async () => {
    await app.openFile('whole.wirelens', FIXTURE);
    await failLargeImport(app, page);
  });
}

test('a capture is downloaded and opened', async ({ app, page, serve }) => {
  await test.step('it can be downloaded', () => downloadCapture({ app, page, serve }));
  await test.step('opening a file loses nothing unasked, and says what is wrong with it', () =>
    openFiles({ app, page, serve }));
});
