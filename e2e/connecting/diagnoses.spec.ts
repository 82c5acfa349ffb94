/** What the page says where the browser hides why a connection fails. src/core/engine/behaviour/connecting has the rest. */
import { startMock, startModernMcp, startSessionMcp, unusedAddress } from '../servers';
import { reply } from '../support/failures';
import { expect, test } from '../support/fixtures';
import { SITE_FOLDER } from '../support/site';
import { answering, event, greeting, mcpMock, openStream } from '../support/wire';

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
  'a narrow preflight': [
    () => startMock(narrowPreflight, { cors: false }),
    ['This one added MCP-Protocol-Version'],
  ],
  'a hidden session id': [
    () => startSessionMcp({ exposeSession: false }),
    ['Access-Control-Expose-Headers: Mcp-Session-Id', '400'],
  ],
  'a preflight that wants a sign-in': [
    () => startMock((_, res) => res.writeHead(401).end(), { cors: false }),
    ['the browser hides it', 'answer OPTIONS with 204 and no sign-in'],
  ],
  'a gateway’s redirect to a sign-in page elsewhere': [
    async () => {
      const location = `${await unusedAddress()}/login`;
      return startMock((_, res) => res.writeHead(302, { location }).end());
    },
    ['The server redirects', 'does not tell a page where to', 'sign-in page'],
  ],
  'a redirect to a sign-in page, without CORS': [
    () =>
      startMock(
        ({ path }, res) => (path === '/login' ? res : res.writeHead(302, { location: '/login' })).end(),
        { cors: false },
      ),
    ['the browser hides it', 'cannot tell what it is', 'redirect to a sign-in page'],
  ],
  'an HTML page': [
    () => startMock(reply(200, '<!doctype html><h1>Docs</h1>', { 'content-type': 'text/html' })),
    ['an HTML page', '200', '<h1>Docs</h1>'],
  ],
};

async function failInEachWay(app, serve) {
  let probes = 0;
  for (const [fault, [start, phrases]] of Object.entries(FAILURES)) {
    await test.step(fault, async () => {
      const { url } = await serve(start());
      await app.endpoint.fill(url);
      await app.endpoint.press('Enter');
      // The address tells this diagnosis from the one before.
      const diagnosis = await app.alert.filter({ hasText: new URL(url).host }).textContent();
      for (const phrase of phrases) expect(diagnosis).toContain(phrase);
      expect(diagnosis).toMatch(/Step\s*(MCP|A2A) /);
      await expect(app.endpoint).toHaveValue(url);
      const before = probes;
      probes = (await app.rows('method:server/discover kind:request')).length;
      expect(probes).toBeGreaterThan(before);
    });
  }
  await app.filter.fill('method:server/discover');
  await expect(app.row('server/discover').first()).toBeVisible();
}

test('explains each failure, and gets on with a server that is slightly wrong', async ({ app, serve }) => {
  await test.step('a failure keeps what was typed and what was sent', () => failInEachWay(app, serve));

  const mock = (handler) => serve(startMock(handler));

  await test.step('offers /mcp to someone who entered just the origin', async () => {
    const { url } = await mock((got, res) =>
      got.path === '/mcp' ? mcpMock()(got, res) : res.writeHead(404).end(),
    );
    await app.tryToConnect(url);
    await app.button('Try /mcp').click();
    await expect(app.connections).toContainText('MCP 20');
    await expect(app.endpoint).toHaveValue(`${url}/mcp`);
    await expect(app.alert).toBeHidden();
  });

  await test.step('follows a redirect, and offers the final address', async () => {
    const { url } = await mock((got, res) =>
      got.path === '/mcp' ? res.writeHead(307, { location: '/mcp/' }).end() : mcpMock()(got, res),
    );
    await app.connectByScript(`${url}/mcp`);
    await expect(app.server).toContainText(`redirects to ${url}/mcp/`);
  });

  await test.step('shows an unterminated answer, which can be accepted', async () => {
    const result = greeting({ serverInfo: { name: 'hasty', version: '1' } });
    const initialize = ({ body }, res) => openStream(res).write(event({ id: body.id, result }).slice(0, -1));
    await app.tryToConnect(`${(await mock(mcpMock({ initialize }))).url}/mcp`);
    await expect(app.alert).toContainText('strict clients hang or drop it');
    await app.alert.getByRole('button', { name: 'Accept such events' }).click();
    await expect(app.connections).toContainText('hasty');
  });

  await test.step('connects without serverInfo', async () => {
    const initialize = answering(greeting({ serverInfo: undefined, capabilities: {} }));
    await app.connectByScript((await mock(mcpMock({ initialize }))).url);
    await expect(app.alert).toContainText('lacks serverInfo');
  });
});

test.describe('a page on https', () => {
  test.use({ ownContext: true });

  test('explains mixed content before sending anything', async ({ ui, page, context }) => {
    const requested = [];
    await context.route('**/*', (route) => {
      const { origin, pathname } = new URL(route.request().url());
      requested.push(origin);
      if (origin !== 'https://wirelens.invalid') return route.abort();
      return route.fulfill({ path: SITE_FOLDER + (pathname === '/' ? '/index.html' : pathname) });
    });
    await page.goto('https://wirelens.invalid/');
    await ui.tryToConnect('http://server.invalid/mcp');
    await expect(ui.alert).toContainText('mixed content');
    await expect(ui.alert).toContainText('run the companion');
    expect(requested).not.toContain('http://server.invalid');
  });
});
