import { startA2aAgent, startModernMcp, startSessionMcp, startSocketMcp } from './servers';
import { expect, test } from './support/fixtures';

const endpoint = (page) => page.getByRole('textbox', { name: 'Endpoint' });
const pressConnect = (page) => page.getByRole('button', { name: 'Connect', exact: true }).click();

async function paste(page, text) {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await endpoint(page).press('ControlOrMeta+v');
}

test('takes an address with no scheme, in quotes and spaces', async ({ app, serve }) => {
  const server = await serve(startModernMcp());
  await app.tryToConnect(` "${server.url.replace('http://', '')}" `);
  await expect(app.connections).toContainText('modern-test-server');
});

test('spreads a pasted curl command over its fields', async ({ app, page, serve }) => {
  const server = await serve(startSessionMcp({ token: 'letmein' }));
  await paste(
    page,
    `curl -X POST '${server.url}' \\\n  -H 'Authorization: Bearer letmein' \\\n  -H 'X-Team: red' -d '{}'`,
  );
  await expect(endpoint(page)).toHaveValue(server.url);
  expect(server.received).toEqual([]);
  await pressConnect(page);
  await expect(app.composer).toBeVisible();
  expect(server.received[0].headers['x-team']).toBe('red');
});

test('offers the servers of a pasted mcp.json, and sends a command to the companion’s door', async ({
  app,
  page,
  serve,
}) => {
  const server = await serve(startModernMcp());
  await paste(page, '{"mcpServers":{"local":{"command":"node"}}}');
  await expect(app.alert).toContainText('wirelens --config');
  await endpoint(page).clear();
  await paste(
    page,
    `{ // mine\n"servers": {"first": {"url": "https://first.invalid/mcp"}, "second": {"url": "${server.url}"}, "third": {"url": "\${URL}"},}}`,
  );
  await expect(page.getByRole('list', { name: 'Servers left out' })).toContainText(
    'Server "third": ${URL} has no value',
  );
  await page.getByRole('button', { name: 'second' }).click();
  await pressConnect(page);
  await expect(app.connections).toContainText('modern-test-server');
});

test('names the servers that it skips, in a config that is typed or given by a script', async ({
  app,
  page,
  serve,
}) => {
  const { url } = await serve(startModernMcp());
  const config = JSON.stringify({ mcpServers: { unset: { url: '${URL}' }, usable: { url } } });
  await app.tryToConnect(config);
  await expect(app.connections).toContainText('modern-test-server');
  await app.connections.getByRole('button', { name: 'unset failed' }).click();
  await expect(app.alert).toContainText(/unset was skipped.*\$\{URL\} has no value/s);
  await app.connections.getByRole('button', { name: 'Close unset' }).click();

  const { skipped } = await page.evaluate((text) => window.wirelens.connect(text), config);
  expect(skipped).toEqual([{ name: 'unset', problem: expect.stringContaining('${URL} has no value') }]);
  await expect(app.connections).toContainText('unset');
});

test('asks before a token that was for one origin goes to another', async ({ app, page, serve }) => {
  const [first, second] = [await serve(startSessionMcp({ token: 'letmein' })), await serve(startModernMcp())];
  await page.getByRole('textbox', { name: 'Bearer token' }).fill('letmein');
  await app.connect(first.url);
  await app.tryToConnect(second.url);
  await page.getByRole('button', { name: 'Clear them' }).click();
  await expect(app.connections).toContainText('modern-test-server');
  expect(second.received.filter(({ headers }) => headers.authorization)).toEqual([]);
});

test('connecting again replaces an idle twin and keeps the inputs, but leaves running work alone', async ({
  app,
  page,
  serve,
}) => {
  const chips = app.connections.getByRole('listitem');
  await app.connect((await serve(startModernMcp())).url);
  await app.composer.getByRole('textbox', { name: 'a', exact: true }).fill('7');
  await pressConnect(page);
  await pressConnect(page);
  await expect.poll(async () => (await app.rows('kind:log disconnected')).length).toBe(2);
  await expect(chips).toHaveCount(1);
  await expect(app.composer.getByRole('textbox', { name: 'a', exact: true })).toHaveValue('7');

  await app.call('slow');
  await pressConnect(page);
  await expect(chips).toHaveText([/MCP 2026/, /MCP 2026/]);
  await app.expectState('working');
});

test('the revision, the dialect, the transport and the subprotocol can be pinned', async ({ app, serve }) => {
  await app.setOptions({ Protocol: 'mcp', Version: '2025-06-18' });
  await app.connect((await serve(startModernMcp())).url);
  await expect(app.connections).toContainText('MCP 2025-06-18');

  await app.setOptions({ Protocol: 'a2a', Version: '0.3', Transport: 'http+json' });
  await app.connect((await serve(startA2aAgent({ compat: true }))).url);
  await expect(app.connections).toContainText('A2A 0.3 ·');
  await expect(app.server).toContainText('HTTP+JSON');

  await app.setOptions({ Protocol: 'mcp', 'WebSocket subprotocol': 'custom.v2' });
  await app.connect((await serve(startSocketMcp({ subprotocol: 'custom.v2' }))).url);
  await expect(app.server).toContainText('WebSocket (custom)');
});

test('a header that is no header is pointed out, and nothing is sent', async ({ app, serve }) => {
  const server = await serve(startModernMcp());
  await app.setOptions({ 'Extra headers': 'nonsense' });
  await app.tryToConnect(server.url);
  await expect(app.alert).toContainText('no colon');
  expect(server.received).toEqual([]);
});
