import { startMock, startModernMcp, startSessionMcp, unusedAddress } from './servers';
import { expect, test } from './support/fixtures';
import { SITE_FOLDER } from './support/site';
import { mcpMock, sendJson, sendResult } from './support/wire';

const answering = (status, type, body) => () =>
  startMock((_, res) => res.writeHead(status, { 'content-type': type }).end(body));

/** Allows the page, but only the headers of a first request. */
function narrowPreflight(received, res) {
  res.setHeader('Access-Control-Allow-Origin', '*');
  res.setHeader('Access-Control-Allow-Headers', 'content-type, mcp-session-id');
  return received.httpMethod === 'OPTIONS' ? res.writeHead(204).end() : mcpMock()(received, res);
}

const FAILURES = {
  'nothing listening': [
    async () => ({ url: await unusedAddress(), close() {} }),
    ['Nothing seems to be listening', 'Start the server'],
  ],
  'no CORS': [
    () => startModernMcp({ cors: false }),
    ['CORS', 'Access-Control-Allow-Origin: http://127.0.0.1', 'Mcp-Method'],
  ],
  'a narrow preflight (case 19a)': [
    () => startMock(narrowPreflight, { cors: false }),
    ['This one added MCP-Protocol-Version'],
  ],
  'a hidden session id (case 18)': [
    () => startSessionMcp({ exposeSession: false }),
    ['Access-Control-Expose-Headers: Mcp-Session-Id', '400'],
  ],
  'a preflight that wants a sign-in (case 19b)': [
    () => startMock((_, res) => res.writeHead(401).end(), { cors: false }),
    ['CORS probably', 'answer OPTIONS with 204 and no sign-in'],
  ],
  'a refused host (case 20b)': [
    answering(421, 'text/plain', 'Invalid Host header'),
    ['421', 'Invalid Host header', 'Host: 127.0.0.1'],
  ],
  'a 401': [() => startSessionMcp({ token: 'letmein' }), ['wants credentials', '401', 'bearer token']],
  'a refused origin (case 20b)': [
    answering(403, 'text/plain', 'Invalid Origin'),
    ['403', 'Invalid Origin', 'Origin: http://127.0.0.1'],
  ],
  'an HTML page': [
    answering(200, 'text/html', '<!doctype html><h1>Docs</h1>'),
    ['an HTML page', '200', '<h1>Docs</h1>'],
  ],
  'an OpenAPI document': [
    answering(200, 'application/json', '{"openapi":"3.1.0"}'),
    ['not an MCP or A2A endpoint', 'OpenAPI'],
  ],
  'a wrong path': [
    answering(404, 'text/plain', 'Cannot POST'),
    ['404', 'Cannot POST', 'usually ends in /mcp'],
  ],
  'an outage': [answering(502, 'text/plain', 'upstream down'), ['The server failed', '502', 'upstream down']],
};

for (const [fault, [start, phrases]] of Object.entries(FAILURES)) {
  test(`explains ${fault}, and keeps what was typed`, async ({ app, page, serve }) => {
    const { url } = await serve(start());
    await app.tryToConnect(url);
    for (const phrase of [...phrases, /Step\s*(MCP|A2A) /]) await expect(app.alert).toContainText(phrase);
    await expect(page.getByRole('textbox', { name: 'Endpoint' })).toHaveValue(url);
    await app.timeline.press('Home');
    await expect(app.row('server/discover').first()).toBeVisible();
  });
}

test('case 20a: explains mixed content before sending anything', async ({ app, page, context }) => {
  const requested = [];
  await context.route('**/*', (route) => {
    const { origin, pathname } = new URL(route.request().url());
    requested.push(origin);
    if (origin !== 'https://wirelens.invalid') return route.abort();
    return route.fulfill({ path: SITE_FOLDER + (pathname === '/' ? '/index.html' : pathname) });
  });
  await page.goto('https://wirelens.invalid/');
  await app.tryToConnect('http://server.invalid/mcp');
  await expect(app.alert).toContainText('mixed content');
  await expect(app.alert).toContainText('run the companion');
  expect(requested).not.toContain('http://server.invalid');
});

test('connects to a server without serverInfo, and says what is wrong', async ({ app, serve }) => {
  const initialize = (received, res) =>
    sendResult(res, received, { protocolVersion: '2025-11-25', capabilities: {} });
  await app.connect((await serve(startMock(mcpMock({ initialize })))).url);
  await expect(app.alert).toContainText('lacks serverInfo');
});

test('sends the bearer token and the extra headers with every request', async ({ app, page, serve }) => {
  const server = await serve(startSessionMcp({ token: 'letmein' }));
  await page.getByRole('textbox', { name: 'Bearer token' }).fill('wrong');
  await app.tryToConnect(server.url);
  await expect(app.alert).toContainText('refused the credentials');
  server.received.length = 0;

  await page.getByRole('textbox', { name: 'Bearer token' }).fill('Bearer letmein ');
  await app.setOptions({ 'Extra headers': 'X-Team: a:b\n' });
  await app.connect(server.url);
  await expect(app.alert).toHaveCount(0);
  for (const { headers } of server.received)
    expect(headers).toMatchObject({ authorization: 'Bearer letmein', 'x-team': 'a:b' });
});

test('a link fills in the address and sends nothing', async ({ app, page, site, serve }) => {
  const server = await serve(startMock((_, res) => sendJson(res, {})));
  const address = `${server.url}/mcp?a=1&b=2+3`;
  await page.goto(`${site.url}#connect=${encodeURIComponent(address)}`);
  await page.reload();
  await expect(page.getByRole('textbox', { name: 'Endpoint' })).toHaveValue(address);
  expect(await page.evaluate(() => window.wirelens.rows())).toEqual({ total: 0, rows: [] });
  await expect(app.timeline).toHaveAttribute('aria-rowcount', '1');
  expect(server.received).toEqual([]);
});

test('offers /mcp to someone who entered just the origin', async ({ app, serve }) => {
  const server = mcpMock();
  const { url } = await serve(
    startMock((got, res) => (got.path === '/mcp' ? server(got, res) : res.writeHead(404).end())),
  );
  await app.tryToConnect(new URL(url).origin);
  await app.button('Try /mcp').click();
  await expect(app.connections).toContainText('MCP 20');
  await expect(app.alert).toBeHidden();
});
