import { startMock, startModernMcp, startSessionMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { untilKept, untilStored } from '../support/storage';
import { mcpMock } from '../support/wire';

async function askBeforeTheyMove(app, page, serve) {
  const start = () => serve(startMock(mcpMock()));
  const expectQuestion = (from, to) =>
    expect(app.notice('Send them to')).toContainText(`for ${from.url}. Send them to ${to.url} too?`);

  await test.step('when they were pasted with an address, and never sent', async () => {
    const [first, second, third] = [await start(), await start(), await start()];
    await app.pasteAddress(`curl ${first.url} -H 'Authorization: Bearer letmein'`);
    // Its reader loads on demand, and an edit before then would discard the paste.
    await expect(app.bearerToken).toHaveValue(/letmein/);
    await app.tryToConnect(second.url);
    await expectQuestion(first, second);

    await app.bearerToken.clear();
    await app.pasteAddress(`${first.url}?token=opensesame`);
    await expect(app.endpoint).toHaveValue(`${first.url}?token=opensesame`);
    await app.tryToConnect(`${third.url}?token=opensesame`);
    await expectQuestion(first, third);
    expect([...second.received, ...third.received]).toEqual([]);
  });

  await test.step('when they are in the address, and its host is edited', async () => {
    const [first, second] = [await start(), await start()];
    await app.connect(`${first.url}?api_key=letmein&team=red`);
    await app.tryToConnect(`${second.url}/?api_key=letmein&team=red`);
    await app.button('Clear them').click();
    await expect.poll(() => second.received.map(({ path }) => path)).toContain('/?team=red');
    expect(JSON.stringify(second.received)).not.toContain('letmein');
  });

  await test.step('after a reload, also where the address was changed before it', async () => {
    const [first, second] = [await start(), await start()];
    await app.setOptions({ 'Extra headers': 'X-Team: red' });
    await app.connect(first.url);
    await app.endpoint.fill(second.url);
    await untilStored(page, second.url);
    await untilKept(page);
    await page.reload();
    await expect(app.endpoint).toHaveValue(second.url);
    await app.button('Connect').click();
    await expectQuestion(first, second);
    expect(second.received).toEqual([]);
    await app.button('Use them').click();
    await expect.poll(() => second.received[0]?.headers['x-team']).toBe('red');
  });

  await test.step('when a link replaces the address that they were typed for', async () => {
    const [first, second] = [await start(), await start()];
    await app.setOptions({ 'Extra headers': '' });
    await app.endpoint.fill(first.url);
    await app.bearerToken.fill('typed-by-hand');
    await page.evaluate((address) => (location.hash = `connect=${address}`), second.url);
    await expect(app.endpoint).toHaveValue(second.url);
    await app.button('Connect').click();
    await expectQuestion(first, second);
    expect(second.received).toEqual([]);
  });
}

async function sendToOneServer(app, serve) {
  const server = await serve(startSessionMcp({ token: 'letmein' }));
  const other = await serve(startModernMcp());

  await test.step('a malformed header is pointed out, and nothing is sent', async () => {
    await app.setOptions({ 'Extra headers': 'nonsense' });
    await app.tryToConnect(server.url);
    await expect(app.alert).toContainText('no colon');
    expect(server.received).toEqual([]);
  });

  await test.step('both go with every request', async () => {
    await app.setOptions({ 'Extra headers': 'X-Team: a:b\n' });
    await app.bearerToken.fill('Bearer letmein ');
    await app.connect(server.url);
    await expect(app.alert).toHaveCount(0);
    for (const { headers } of server.received)
      expect(headers).toMatchObject({ authorization: 'Bearer letmein', 'x-team': 'a:b' });
  });

  await test.step('asks before they go to another origin', async () => {
    await app.tryToConnect(other.url);
    await app.button('Clear them').click();
    await expect(app.connections).toContainText('modern-test-server');
    expect(other.received.filter(({ headers }) => headers.authorization)).toEqual([]);
  });

  await test.step('a recent server is one click away, with no key and nobody else’s token', async () => {
    await app.connectByScript(`${other.url}?api_key=0123456789abcdef`);
    await app.bearerToken.fill('letmein');
    await app.connect(server.url);
    await app.button('Captures').click();
    await app.button('New capture').click();
    await app.page.keyboard.press('Escape');
    const recent = app.page.getByRole('list', { name: 'Recent servers' }).getByRole('listitem');
    const keyed = recent.filter({ hasText: `${other.url}?api_key` });
    await expect(keyed).toContainText(`${other.url}?api_key=…`);
    await keyed.getByRole('button', { name: 'Forget' }).click();
    await expect(keyed).toHaveCount(0);
    await recent.getByRole('button', { name: other.url }).click();
    await expect(app.connections).toContainText('modern-test-server');
    expect(other.received.filter(({ headers }) => headers.authorization)).toEqual([]);
    await app.bearerToken.clear();
  });

  await test.step('lets no header follow a redirect to another origin', async () => {
    const target = await serve(startMock(mcpMock()));
    const { url } = await serve(
      startMock((_, res) => res.writeHead(307, { location: `${target.url}/mcp` }).end()),
    );
    await app.endpoint.fill(`${url}/mcp`);
    await app.setOptions({ 'Extra headers': 'X-Api-Key: secret' });
    await app.button('Connect').click();
    await expect(app.alert).toContainText(`The server redirectsIt names ${target.url}`);
    expect(target.received.filter(({ headers }) => headers['x-api-key'])).toEqual([]);
  });
}

test('credentials stay with their origin', async ({ app, page, serve }) => {
  await test.step('it asks before they go to another', () => askBeforeTheyMove(app, page, serve));
  await test.step('the bearer token and the extra headers go to their server alone', () =>
    sendToOneServer(app, serve));
});
