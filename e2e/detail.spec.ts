import { startMock } from './servers';
import { expect, test } from './support/fixtures';
import { event, mcpMock, openStream, textResult } from './support/wire';

let stream;
let server;
test.beforeEach(async ({ app, serve }) => {
  stream = undefined;
  server = await serve(startMock(mcpMock({ 'tools/call': (_, res) => (stream = openStream(res)) })));
  await app.connect(`${server.url}/mcp`);
  await app.call('probe');
  await expect.poll(() => stream).toBeDefined();
});

test('shows a frame’s JSON, bytes, headers and timing while its stream is open', async ({ app }) => {
  stream.write(
    'id: 7\r\ndata: {"jsonrpc":"2.0","method":"notifications/message",\r\ndata: "params":{"n":9007199254740993,"n":1.10,"data":"hi"}}\r\n\r\n',
  );
  await app.row('notifications/message').click();
  await expect(app.detail.locator('[data-editor=monaco]')).toContainText(
    /"n":\s9007199254740993,\s*"n":\s1\.10/,
  );
  await app.showTab('Rendered');
  await expect(app.detail.getByText('hi', { exact: true })).toBeVisible();
  await app.showTab('Raw');
  await expect(app.detail).toContainText('id: 7␍↵');
  await app.detail.getByRole('checkbox', { name: 'Hex' }).check();
  await expect(app.detail).toContainText('69 64 3a 20 37 0d 0a');
  await app.showTab('Headers');
  await expect(app.detail).toContainText(/200 OK.*content-type\s*text\/event-stream.*Not observable/);
  await app.showTab('Timing');
  await expect(app.detail).toContainText(/First byte.*Still open/);
  stream.end();
  await expect(app.detail).toContainText('Ended by the server');
});

test('shows a response’s bytes as they arrive, before they make a frame', async ({ app }) => {
  await app.row('tools/call').click();
  await app.showTab('Raw');
  stream.write('data: {"half');
  await expect(app.detail).toContainText(/Response so far.*data: \{"half/);
});

test('gives the reason for a frame that cannot be decoded, and goes on', async ({ app }) => {
  stream.write('data: {"a":2,}\n\n: still here\n\n');
  await app.row('cannot decode').click();
  await expect(app.detail).toContainText('Not JSON: property name expected at line 1, column 8.');
  await expect(app.row(': still here')).toBeVisible();
  await app.expectState('working');
});

test('a server’s markup stays text, and its images are not fetched', async ({ app }) => {
  const text = `# Hi\n\n<img src="${server.url}/a.png"> ![b](${server.url}/b.png) [c](javascript:alert(1))`;
  stream.end(event({ id: server.received.at(-1).body.id, result: textResult(text) }));
  await expect(app.card).toContainText('# Hi');
  await app.row('# Hi').click();
  await app.showTab('Rendered');
  await expect(app.detail.getByRole('heading', { name: 'Hi' })).toBeVisible();
  await expect(app.detail).toContainText('<img src=');
  await expect(app.card.or(app.detail).locator('img')).toHaveCount(0);
  await expect(app.detail.getByRole('link')).toHaveText(['[image: b]']);
});

test('finds a word at the end of a payload that is shown in part', async ({ app, page }) => {
  const text = `${'lorem ipsum '.repeat(20_000)}zebra one, zebra two`;
  stream.end(event({ id: server.received.at(-1).body.id, result: textResult(text) }));
  await app.row('lorem ipsum').click();
  await app.detail.locator('[data-editor=monaco]').click();
  await page.keyboard.press('ControlOrMeta+f');
  await page.keyboard.type('ZEBRA');
  await expect(app.detail).toContainText('1 of 2');
  await expect(app.detail.locator('mark')).toBeInViewport();
  await page.keyboard.press('Enter');
  await expect(app.detail).toContainText('2 of 2');
  for (const [tab, source] of [
    ['Rendered', 'Rendered'],
    ['Raw', 'Bytes'],
  ]) {
    await app.showTab(tab);
    await expect(app.detail).toContainText(`${source}, around the match`);
    await expect(app.detail.locator('mark')).toHaveText('zebra');
  }
  await app.detail.getByRole('textbox', { name: 'Find in this row' }).fill('okapi');
  await expect(app.detail).toContainText('No results');
  await page.keyboard.press('Escape');
  await expect(app.detail.getByRole('search')).toHaveCount(0);
});
