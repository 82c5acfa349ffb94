import { startModernMcp, startSessionMcp, startSocketMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { requestsFor } from '../support/wire';

test.use({ withoutMonaco: true });

async function reuse(app, menuItem) {
  await app.detail.getByRole('button', { name: 'Reuse' }).click();
  await app.page.getByRole('menuitem', { name: menuItem, exact: true }).click();
}

/** Like a strict browser, takes a write only while a click or a key is being handled. */
function beStrict() {
  for (const name of ['write', 'writeText']) {
    const write = navigator.clipboard[name].bind(navigator.clipboard);
    navigator.clipboard[name] = (data) =>
      window.event instanceof UIEvent ? write(data) : Promise.reject(new Error('Not allowed'));
  }
}

async function copyRequest({ app, page }) {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate(beStrict);
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await app.detail.getByRole('button', { name: 'Copy', exact: true }).click();
  await expect.poll(clipboard).toMatch(/^\{.*tools\/call/s);
  await reuse(app, 'Copy as curl');
  await expect.poll(clipboard).toMatch(/^curl [^]*Bearer REDACTED/);
  await reuse(app, 'Copy as fetch, with credentials');
  await expect.poll(clipboard).toMatch(/fetch\([^]*Bearer letmein/);
  await app.timeline.press('Alt+p');
  await expect.poll(clipboard).toMatch(/^\{.*tools\/call/s);
}

async function contradictHeader({ app, serve }) {
  await app.filter.fill('regional');
  await app.connectByScript((await serve(startModernMcp())).url);
  await app.callByScript('regional', { region: 'north' });
  await expect(app.card).toContainText('region: north');
  await app
    .row(/tools\/call.*regional/)
    .first()
    .click();
  await reuse(app, 'Edit as raw bytes');
  await expect(app.field('Headers')).toHaveValue(/north/);
  await app.field('Headers').fill((await app.field('Headers').inputValue()).replace('north', 'south'));
  await app.send();
  await app.expectState('failed');
  await expect(app.row(/tools\/call.*regional/)).toHaveCount(2);
  await app.row('tools/call').last().click();
  await expect(app.detail.locator('mark')).toHaveText('south');
  await expect(app.detail).toContainText('the body calls for “north”');
}

test('a request is reused, or written byte by byte, inside the live session', async ({
  app,
  page,
  serve,
}) => {
  const server = await serve(startSessionMcp({ token: 'letmein' }));
  await app.connectByScript(server.url, { headers: { Authorization: 'Bearer letmein' } });
  await app.callByScript('add', { a: 1, b: 2 });
  await app.row('tools/call').first().click();

  await test.step('resends it, as it is and edited in its form', async () => {
    await reuse(app, 'Resend');
    await expect(app.cards).toHaveCount(2);
    await app.field('a').fill('99');
    await app.pick('slow');
    await reuse(app, 'Edit and resend');
    await app.field('b').fill('5');
    await app.send();
    await app.expectState('completed');
    expect(requestsFor(server, 'tools/call').map(({ body }) => body.params.arguments)).toEqual([
      { a: 1, b: 2 },
      { a: 1, b: 2 },
      { a: 1, b: 5 },
    ]);
  });

  await test.step('copies it, also in a strict browser, and without its credentials unless asked', () =>
    copyRequest({ app, page }));

  await test.step('sends malformed bytes and any header', async () => {
    await app.showCatalog('More');
    await app.field('Headers').fill(`${await app.field('Headers').inputValue()}\nX-Odd: 1`);
    await app.field('Body').fill('{"jsonrpc":');
    await app.send();
    await app.expectState('failed');
    expect(server.received.find(({ text }) => text === '{"jsonrpc":').headers).toMatchObject({
      'x-odd': '1',
      'mcp-session-id': expect.any(String),
    });
  });

  await test.step('sends bytes that are not text, written in hex', async () => {
    await app.composer.getByRole('checkbox', { name: 'Hex' }).click();
    await expect(app.field('Body')).toHaveValue(/^7b 22 /);
    await app.field('Body').fill('ff 0');
    await app.button('Send').click();
    await expect(app.composer).toContainText('Hex takes pairs');
    await app.field('Body').fill('ff 00 0d');
    await app.send();
    await expect
      .poll(() => server.received.at(-1))
      .toMatchObject({ text: '\ufffd\0\r', headers: { 'content-length': '3' } });
  });

  await test.step('writes a frame on a WebSocket', async () => {
    const frame = '{"jsonrpc":"2.0", "id":"mine", "method":"ping"}';
    const socketServer = await serve(startSocketMcp());
    await app.connectByScript(socketServer.url);
    await expect(app.server).toContainText('WebSocket');
    await app.showCatalog('More');
    await app.field('Body').fill(frame);
    await app.send();
    await app.expectState('completed');
    expect(socketServer.received.at(-1)).toMatchObject({ httpMethod: 'WS', text: frame });
  });

  await test.step('shows a mirrored header that differs from the body beside it, highlighted', () =>
    contradictHeader({ app, serve }));
});
