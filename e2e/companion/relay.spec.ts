/**
 * What a browser does not let a page do, and how the page goes through the relay then.
 * src/core/engine/behaviour/connecting/routes.test.ts has the cases that need no browser.
 */
import {
  startA2aAgent,
  startAuthorizationServer,
  startMock,
  startModernMcp,
  startProtectedMcp,
  startSessionMcp,
  unusedAddress,
} from '../servers';
import { expect, test } from '../support/fixtures';
import { lastingText, startNewCapture, untilKept, untilStored } from '../support/storage';
import { answering, mcpMock, requestsFor, sendJson, sendResult, textResult } from '../support/wire';

test.use({ withoutMonaco: true });

const workingServer = mcpMock({ 'tools/call': answering(textResult('ok')) });

async function cancelOneOfEight(ui, page, serve) {
  const agent = await serve(startA2aAgent());
  const connection = await ui.connectByScript(agent.url);
  const first = await page.evaluate(async (id) => {
    const ids = [];
    while (ids.length < 8) ids.push(await window.wirelens.message(id, 'slow 600 60000'));
    return ids[0];
  }, connection);
  const states = async () => (await ui.operations()).slice(-8).map(({ state }) => state);
  await expect.poll(states).toEqual(Array(8).fill('working'));
  expect(await ui.texts('kind:log')).toContain('they ran short');
  await page.evaluate((id) => window.wirelens.cancel(id), first);
  await expect.poll(states).toEqual(['canceled', ...Array(7).fill('working')]);
  expect(requestsFor(agent, 'SendStreamingMessage')).toHaveLength(8);
}

test('Auto stays direct where the browser allows it, and else moves to the relay', async ({
  ui,
  page,
  companion,
  serve,
}) => {
  async function expectAddToWork() {
    await ui.expectState('completed', ui.cardOf(await ui.callByScript('add', { a: 1, b: 2 })));
  }

  const address = `${await unusedAddress()}/mcp`;
  const startServer = () => serve(startModernMcp({ port: Number(new URL(address).port) }));

  const first =
    await test.step('a named server loses its failed chip once it is reached from the address bar', async () => {
      await companion(address);
      await expect(ui.connections).toContainText('failed');
      const server = await startServer();
      await ui.connect(address);
      await expect(ui.connections).not.toContainText('failed');
      await expect(ui.connections.locator('[data-number]')).toHaveAttribute('data-number', '1');
      return server;
    });

  await test.step('a server with CORS stays direct, even over a restart', async () => {
    await expect(ui.server).toContainText('Direct');
    expect(first.received[0].headers['user-agent']).toContain('Chrome');
    await expectAddToWork();
    await first.close();
    await expect(ui.alert).toContainText('listening');
    await startServer();
    await ui.call('add', { a: 1, b: 2 });
    await ui.expectState('completed');
    await expect(ui.server).toContainText('Direct');
  });

  await test.step('a server without CORS', async () => {
    await ui.connectByScript((await serve(startModernMcp({ cors: false }))).url);
    await expect(ui.server).toContainText('Relay');
    expect(await ui.texts('kind:log')).toMatch(/moved to the relay.*CORS/);
  });

  await test.step('a session id that CORS hides', async () => {
    await ui.connectByScript((await serve(startSessionMcp({ exposeSession: false }))).url);
    await expectAddToWork();
    expect(await ui.texts('kind:log')).toContain('hides the session id');
  });

  await test.step('a challenge that CORS hides, which signing in needs', async () => {
    const issuer = await serve(startAuthorizationServer({ consentPages: 0 }));
    const hidden = { cors: 'endpoint', metadataPath: '/only/in/the/challenge' };
    const { url } = await serve(startProtectedMcp(issuer, hidden));
    await ui.tryToConnect(url);
    await expect(ui.alert).toContainText('wants credentials');
    await ui.button('Sign in').click();
    await ui.authorize('Continue', { isAsked: false });
    await expect(ui.connections.getByRole('button', { pressed: true })).toHaveAttribute('title', url);
    await expect(ui.button('Signed in')).toBeVisible();
    await expect(ui.field('a')).toBeVisible();
    await expectAddToWork();
  });

  await test.step('with eight streams open to one host, all run and Cancel arrives', () =>
    cancelOneOfEight(ui, page, serve));
});

/** Adds CORS headers, with these request headers allowed, and answers preflights. */
function withCors(received, res, allowedHeaders = '*') {
  res.setHeader('Access-Control-Allow-Origin', '*').setHeader('Access-Control-Allow-Headers', allowedHeaders);
  return received.httpMethod === 'OPTIONS' ? res.writeHead(204).end() : workingServer(received, res);
}

const isCall = ({ body }) => body?.method === 'tools/call';

async function callDespiteCors(ui, serve) {
  async function connectTo(handler, options) {
    const server = await serve(startMock(handler, { cors: false }));
    await ui.connectByScript(`${server.url}/mcp`, options);
    return server;
  }
  const notRepeated = async () => (await ui.rows('kind:log "not sent again"')).length;
  async function expectNoRepeat(server) {
    const before = await notRepeated();
    await ui.callByScript('probe');
    await expect.poll(notRepeated).toBe(before + 1);
    expect(requestsFor(server, 'tools/call')).toHaveLength(1);
  }

  await test.step('one that the preflight held back goes through the relay', async () => {
    let allowed = 'content-type, mcp-method, mcp-protocol-version';
    const server = await connectTo((received, res) =>
      withCors(received, res.setHeader('Access-Control-Max-Age', '0'), allowed),
    );
    await ui.button('Every row').click();
    await expect(ui.row('405 Method Not Allowed')).toBeVisible();
    await expect(ui.server).toContainText('Direct');
    allowed = 'content-type';
    await ui.callByScript('probe');
    await ui.expectState('completed');
    expect(await ui.texts('kind:log')).toContain('Access-Control-Allow-Headers lacks mcp-protocol-version');
    expect(requestsFor(server, 'tools/call')).toHaveLength(1);
  });

  await test.step('one whose answer the page may not read is not sent again', async () => {
    const unreadable = (received, res) =>
      isCall(received) ? sendResult(res, received, textResult('done')) : withCors(received, res);
    await expectNoRepeat(await connectTo(unreadable));
    await expect(ui.row('not sent again')).toBeVisible();
    await expect(ui.server).toContainText('Relay');
  });

  await test.step('nor is one that got a 303', async () => {
    const redirecting = (received, res) =>
      isCall(received)
        ? res.writeHead(303, { location: '/done', 'access-control-allow-origin': '*' }).end()
        : withCors(received, res);
    await expectNoRepeat(await connectTo(redirecting, { headers: { 'X-Team': 'red' } }));
  });
}

async function pickRelay(ui, serve) {
  const server = await serve(
    startMock((received, res) =>
      received.path === '/mcp'
        ? res.writeHead(307, { Location: '/mcp/' }).end()
        : workingServer(received, res),
    ),
  );
  await ui.pickRoute('Relay');
  await ui.connect(`${server.url}/mcp`);
  await ui.server.getByRole('button', { name: 'Use that address' }).click();
  await expect(ui.connections.getByTitle(`${server.url}/mcp/`, { exact: true })).toBeVisible();
  await expect(ui.connections.getByRole('listitem')).toHaveCount(1);
  const senders = server.received.map(({ headers }) => headers['user-agent'].split('/')[0]);
  expect(new Set(senders)).toEqual(new Set(['wirelens']));
  await ui.pickRoute('Auto');
}

async function trustCardsOrigin(ui, serve) {
  const agent = await serve(startA2aAgent({ cors: false }));
  const supportedInterfaces = [
    { url: `${agent.url}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
  ];
  const card = (_, res) => sendJson(res, { name: 'front', supportedInterfaces });
  await ui.connectByScript((await serve(startMock(card, { cors: false }))).url);
  await ui.messageByScript('hello');
  await expect(ui.card).toContainText('you have not named or confirmed');
  expect(agent.received).toEqual([]);
  await ui.server.getByRole('button', { name: 'Trust' }).click();
  await ui.message('hello');
  await ui.expectState('completed');
}

async function speakGrpc(ui, page, serve) {
  const agent = await serve(startA2aAgent({ bindings: [], grpc: {} }));
  await ui.connectByScript(agent.url);
  await ui.server.getByRole('button', { name: `Trust ${agent.grpc.advertised}` }).click();
  await ui.message('token=k3jH8s0aPq1zX9w');
  await ui.expectState('completed');
  await ui.row(/artifactUpdate/).click();
  await expect(ui.detail).toContainText('lf.a2a.v1.StreamResponse');
  await ui.showTab('Headers');
  await expect(ui.detail).toContainText(/gRPC OK.*Trailers.*grpc-status/);
  await untilStored(page, 'grpc-status');
  await untilKept(page);
  expect(await lastingText(page)).not.toContain('k3jH8s');
  await page.reload();
  await expect.poll(() => ui.texts('method:artifactUpdate')).toContain('token=k3jH8s0aPq1zX9w');
}

test('a request goes where the user meant, and only once', async ({ ui, page, companion, serve }) => {
  await companion();
  await test.step('a route that the user picks is kept to, also at the address that a redirect offers', () =>
    pickRelay(ui, serve));
  await test.step('an origin that only a card names is dialled once the user trusts it', () =>
    trustCardsOrigin(ui, serve));
  await startNewCapture(ui);
  await test.step('a call reaches its server once, whatever CORS makes of it', () =>
    callDespiteCors(ui, serve));
  await startNewCapture(ui);
  await test.step('gRPC goes through the relay, and is read again after a reload', () =>
    speakGrpc(ui, page, serve));
});
