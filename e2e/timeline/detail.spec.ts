import { startMock } from '../servers';
import { expect, test } from '../support/fixtures';
import { event, mcpMock, openStream, textResult } from '../support/wire';

/** Connects to a mock. Gives a function that makes a call, whose stream is the test's to write. */
async function connectToStreams({ app, serve }) {
  let onCall;
  const server = await serve(
    startMock(mcpMock({ 'tools/call': (got, res) => onCall([got, openStream(res)]) })),
  );
  await app.connectByScript(`${server.url}/mcp`);
  async function call() {
    const [[{ body }, stream]] = await Promise.all([
      new Promise((resolve) => (onCall = resolve)),
      app.callByScript('probe'),
    ]);
    return { stream, answer: (text) => stream.end(event({ id: body.id, result: textResult(text) })) };
  }
  return call;
}

test('Detail shows what a server sends, as it was sent', async ({ app, page, serve }) => {
  const call = await connectToStreams({ app, serve });
  const { stream } = await call();

  await test.step('a frame’s JSON, bytes, headers and timing, while its stream is open', async () => {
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
    await app.detail.getByRole('checkbox', { name: 'Hex' }).uncheck();
    await app.showTab('Headers');
    await expect(app.detail).toContainText(/200 OK.*content-type\s*text\/event-stream.*Not observable/);
    await app.showTab('Timing');
    await expect(app.detail).toContainText(/First byte.*Still open/);
    stream.end();
    await expect(app.detail).toContainText('Ended by the server');
  });

  const second = await call();

  await test.step('a response’s bytes as they arrive, before they make a frame', async () => {
    await expect(app.row('tools/call')).toHaveCount(2);
    await app.row('tools/call').last().click();
    await app.showTab('Raw');
    second.stream.write('data: {"a":2');
    await expect(app.detail).toContainText(/Response so far.*data: \{"a":2/);
  });

  await test.step('the reason why a frame cannot be decoded, while the call goes on', async () => {
    second.stream.write(',}\n\n: still here\n\n');
    await app.row('cannot decode').click();
    await app.showTab('JSON');
    await expect(app.detail).toContainText('Not JSON: property name expected at line 1, column 8.');
    await expect(app.row(': still here')).toBeVisible();
    await app.expectState('working');
  });

  await test.step('a word at the end of a payload that is shown in part', async () => {
    second.answer(`${'lorem ipsum '.repeat(20_000)}zebra one, zebra two`);
    await app.row('lorem ipsum').click();
    await app.detail
      .locator('[data-editor=monaco]')
      .filter({ hasText: /lorem\sipsum/ })
      .click();
    await page.keyboard.press('ControlOrMeta+f');
    const find = app.detail.getByRole('textbox', { name: 'Find in this row' });
    await expect(find).toBeFocused();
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
    await find.fill('okapi');
    await expect(app.detail).toContainText('No results');
    await page.keyboard.press('Escape');
    await expect(app.detail.getByRole('search')).toHaveCount(0);
  });
});
