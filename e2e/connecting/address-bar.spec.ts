import { startA2aAgent, startMock, startModernMcp, startSessionMcp, startSocketMcp } from '../servers';
import { expect, test } from '../support/fixtures';
import { sendJson } from '../support/wire';

async function connectAgain(app) {
  const chips = app.connections.getByRole('listitem');
  await app.field('a').fill('7');
  await app.button('Connect').click();
  await app.button('Connect').click();
  await expect.poll(async () => (await app.rows('kind:log reconnect')).length).toBe(2);
  await expect(chips).toHaveText([/MCP 2026/]);
  await expect(app.field('a')).toHaveValue('7');

  await app.callByScript('slow', { stepMs: 60_000 });
  await app.button('Connect').click();
  await expect(chips).toHaveText([/MCP 2026/, /MCP 2026/]);
  await app.expectState('working');
  await app.page.evaluate(() => window.wirelens.disconnect('c1'));
}

async function connectWithPins(app, serve) {
  await app.bearerToken.clear();
  await app.setOptions({ Protocol: 'a2a', Version: '0.3', Transport: 'http+json', 'Extra headers': '' });
  await app.connect((await serve(startA2aAgent({ compat: true }))).url);
  await expect(app.connections).toContainText('A2A 0.3 ·');
  await expect(app.server).toContainText('HTTP+JSON');

  await app.setOptions({ Protocol: 'mcp', Version: '2025-06-18', 'WebSocket subprotocol': 'custom.v2' });
  await app.connect((await serve(startSocketMcp({ subprotocol: 'custom.v2' }))).url);
  expect(await app.texts('method:initialize dir:out')).toContain('"protocolVersion":"2025-06-18"');
  await expect(app.server).toContainText('WebSocket (custom)');
}

async function connectToPartOfConfig(app, page, serve) {
  const { url } = await serve(startModernMcp());
  const config = JSON.stringify({ mcpServers: { unset: { url: '${URL}' }, usable: { url } } });
  await app.tryToConnect(config);
  await expect(app.connections.getByTitle(url)).toContainText('modern-test-server');
  await expect(page.getByLabel('${URL}')).toBeVisible();
  await app.connections.getByRole('button', { name: 'unset failed' }).click();
  await expect(app.alert).toContainText(/unset was skipped.*\$\{URL\} has no value/s);
  await app.connections.getByRole('button', { name: 'Close unset' }).click();

  const { skipped } = await page.evaluate((text) => window.wirelens.connect(text), config);
  expect(skipped).toEqual([{ name: 'unset', problem: expect.stringContaining('${URL} has no value') }]);
  await expect(app.connections).toContainText('unset');
}

test('takes an address in the forms in which people have it', async ({ ui: app, page, site, serve }) => {
  await test.step('a link, which fills in the address and sends nothing', async () => {
    const server = await serve(startMock((_, res) => sendJson(res, {})));
    const address = `${server.url}/mcp?a=1&b=2+3`;
    await page.goto(`${site.url}#connect=${encodeURIComponent(address)}`);
    await expect(app.endpoint).toHaveValue(address);
    expect(await page.evaluate(() => window.wirelens.rows())).toEqual({ total: 0, rows: [] });
    await expect(app.timeline).toHaveAttribute('aria-rowcount', '1');
    expect(server.received).toEqual([]);
  });

  await test.step('with no scheme, in quotes and spaces', async () => {
    const { url } = await serve(startModernMcp());
    await app.tryToConnect(` "${url.replace('http://', '')}" `);
    await expect(app.connections).toContainText('modern-test-server');
  });

  await test.step('again, which reconnects and keeps the inputs, but leaves running work alone', () =>
    connectAgain(app));

  await test.step('an mcp.json with a command, which needs the companion', async () => {
    await app.pasteAddress('{"mcpServers":{"local":{"command":"node"}}}');
    await expect(app.alert).toContainText('wirelens --config');
  });

  await test.step('an mcp.json with several servers', async () => {
    const { url } = await serve(startModernMcp());
    await app.pasteAddress(
      `{ // mine\n"servers": {"first": {"url": "https://first.invalid/mcp"}, "second": {"url": "${url}"}, "third": {"command": "node"},}}`,
    );
    await expect(page.getByRole('list', { name: 'Servers left out' })).toContainText(
      'Server "third": A page cannot start a stdio server',
    );
    await page.getByRole('button', { name: 'second' }).click();
    await app.button('Connect').click();
    await expect(app.connections.getByTitle(url)).toContainText('modern-test-server');
  });

  await test.step('a config that is typed or given by a script, whose skipped servers are named', () =>
    connectToPartOfConfig(app, page, serve));

  await test.step('a curl command, which is spread over the fields', async () => {
    const server = await serve(startSessionMcp({ token: 'letmein' }));
    await app.pasteAddress(
      `curl -X POST '${server.url}' \\\n  -H 'Authorization: Bearer letmein' \\\n  -H 'X-Team: red' -d '{}'`,
    );
    await expect(app.endpoint).toHaveValue(server.url);
    expect(server.received).toEqual([]);
    await app.button('Connect').click();
    await expect(app.connections.getByTitle(server.url)).toContainText('MCP 2025');
    await expect(app.composer).toBeVisible();
    expect(server.received[0].headers['x-team']).toBe('red');
  });

  await test.step('a commented config that is corrected in the box, and lacks a value', async () => {
    const server = await serve(startSessionMcp({ token: 'walnut' }));
    await app.pasteAddress(
      `{ // mine\n"url": "${server.url}" "headers": {"Authorization": "Bearer {{token}}", "MCP-API-Key": "k"}\n}`,
    );
    await expect(app.alert).toContainText('comma expected at line 2');
    // The caret stands at the mistake.
    await page.keyboard.type(',');
    await app.button('Connect').click();
    await app.button('Clear them').click();
    await expect(page.getByLabel('{{token}}')).toBeFocused();
    expect(server.received).toEqual([]);
    await page.keyboard.type('walnut\n');
    await expect(app.connections.getByTitle(server.url)).toContainText('MCP 2025');
    expect(server.received[0].headers).toMatchObject({ authorization: 'Bearer walnut', 'mcp-api-key': 'k' });
  });

  await test.step('with the protocol, the version, the transport and the subprotocol pinned', () =>
    connectWithPins(app, serve));
});
