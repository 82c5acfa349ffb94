import { startMock, startModernMcp, startSessionMcp, startSocketMcp } from './servers';
import { expect, test } from './support/fixtures';
import { mcpMock, requestsFor } from './support/wire';

const box = (app, name) => app.composer.getByRole('textbox', { name, exact: true });

async function reuse(app, way) {
  await app.row('tools/call').first().click();
  await app.detail.getByRole('button', { name: 'Reuse' }).click();
  await app.page.getByRole('menuitem', { name: way, exact: true }).click();
}

test('sends malformed bytes and any header inside the live session', async ({ app, serve }) => {
  const server = await serve(startSessionMcp());
  await app.connect(server.url);
  await app.showShelf('More');
  await box(app, 'Headers').fill(`${await box(app, 'Headers').inputValue()}\nX-Odd: 1`);
  await box(app, 'Body').fill('{"jsonrpc":');
  await app.send();
  await app.expectState('failed');
  expect(server.received.find(({ text }) => text === '{"jsonrpc":').headers).toMatchObject({
    'x-odd': '1',
    'mcp-session-id': expect.any(String),
  });
});

test('sends bytes that are no text, written in hex', async ({ app, serve }) => {
  const server = await serve(startMock(mcpMock()));
  await app.connect(server.url);
  await app.showShelf('More');
  await app.composer.getByRole('checkbox', { name: 'Hex' }).click();
  await expect(box(app, 'Body')).toHaveValue(/^7b 22 /);
  await box(app, 'Body').fill('ff 0');
  await app.composer.getByRole('button', { name: 'Send' }).click();
  await expect(app.composer).toContainText('Hex takes pairs');
  await box(app, 'Body').fill('ff 00 0d');
  await app.send();
  await expect
    .poll(() => server.received.at(-1))
    .toMatchObject({ text: '\ufffd\0\r', headers: { 'content-length': '3' } });
});

test('writes a frame on a live WebSocket', async ({ app, serve }) => {
  const server = await serve(startSocketMcp());
  await app.connect(server.url);
  await app.showShelf('More');
  await box(app, 'Body').fill('{"jsonrpc":"2.0", "id":"mine", "method":"ping"}');
  await app.send();
  await app.expectState('completed');
  expect(server.received.at(-1)).toMatchObject({
    httpMethod: 'WS',
    text: '{"jsonrpc":"2.0", "id":"mine", "method":"ping"}',
  });
});

test('a request is resent, edited in its form and resent, and copied without its credentials', async ({
  app,
  page,
  context,
  serve,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const server = await serve(startSessionMcp({ token: 'letmein' }));
  await page.getByRole('textbox', { name: 'Bearer token' }).fill('letmein');
  await app.connect(server.url);
  await app.call('add', { a: 1, b: 2 });
  await reuse(app, 'Resend');
  await expect(app.cards).toHaveCount(2);
  await box(app, 'a').fill('99');
  await app.pick('slow');
  await reuse(app, 'Edit and resend');
  await box(app, 'b').fill('5');
  await app.send();
  await app.expectState('completed');
  expect(requestsFor(server, 'tools/call').map(({ body }) => body.params.arguments)).toEqual([
    { a: 1, b: 2 },
    { a: 1, b: 2 },
    { a: 1, b: 5 },
  ]);

  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await reuse(app, 'Copy as curl');
  await expect.poll(clipboard).toMatch(/^curl [^]*Bearer REDACTED/);
  await reuse(app, 'Copy as fetch, with credentials');
  await expect.poll(clipboard).toMatch(/fetch\([^]*Bearer letmein/);
});

test('case 26: a mirrored header that differs from the body is shown beside it, highlighted', async ({
  app,
  serve,
}) => {
  await app.connect((await serve(startModernMcp())).url);
  await app.call('regional', { region: 'north' });
  await expect(app.card).toContainText('region: north');
  await reuse(app, 'Edit as raw bytes');
  await box(app, 'Headers').fill((await box(app, 'Headers').inputValue()).replace('north', 'south'));
  await app.send();
  await app.expectState('failed');
  await app.row('tools/call').last().click();
  await expect(app.detail.locator('mark')).toHaveText('south');
  await expect(app.detail).toContainText('the body calls for “north”');
});
