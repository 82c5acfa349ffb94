import { gzipSync } from 'node:zlib';
import {
  startA2aAgent,
  startFlood,
  startMock,
  startModernMcp,
  startSessionMcp,
  startSocketMcp,
  unusedAddress,
} from '../servers';
import { expect, test } from '../support/fixtures';
import { mcpMock, requestsFor, sendJson, sendResult, textResult } from '../support/wire';

test.beforeEach(({ companion }) => companion());

const answerOk = { 'tools/call': (received, res) => sendResult(res, received, textResult('ok')) };

test('Auto stays direct where the browser allows it', async ({ ui, serve }) => {
  const server = await serve(startModernMcp());
  await ui.connect(server.url);
  await expect(ui.server).toContainText('Direct');
  expect(server.received[0].headers['user-agent']).toContain('Chrome');
});

test('Auto moves to the relay for an SDK server without CORS, where Cancel closes the upstream request', async ({
  ui,
  serve,
}) => {
  const server = await serve(startModernMcp({ cors: false }));
  await ui.connect(server.url);
  await expect(ui.server).toContainText('Relay');
  expect(await ui.texts('kind:log')).toMatch(/moved to the relay.*CORS/);

  await ui.call('slow', { stepMs: 50, steps: 600 });
  await expect(ui.card.getByRole('progressbar')).toBeVisible();
  await ui.press('Cancel');
  await expect.poll(() => server.stopped).toEqual([{ tool: 'slow' }]);
  expect(requestsFor(server, 'tools/call')).toMatchObject([{ aborted: true }]);
});

test('Direct never moves, and Relay never tries the browser', async ({ ui, serve }) => {
  const [closed, open] = [await serve(startModernMcp({ cors: false })), await serve(startModernMcp())];
  await ui.pickRoute('Direct');
  await ui.tryToConnect(closed.url);
  await expect(ui.alert).toContainText('CORS');
  await ui.pickRoute('Relay');
  await ui.connect(open.url);
  expect(new Set(open.received.map(({ headers }) => headers['user-agent'].split('/')[0]))).toEqual(
    new Set(['wirelens']),
  );
});

test('case 18: a session id that CORS hides is read through the relay', async ({ ui, serve }) => {
  await ui.connect((await serve(startSessionMcp({ exposeSession: false }))).url);
  await ui.call('add', { a: 2, b: 3 });
  await ui.expectState('completed');
  expect(await ui.texts('kind:log')).toContain('hides the session id');
});

test('case 1: every redirect hop and header shows, and the final address is offered', async ({
  ui,
  page,
  serve,
}) => {
  const server = await serve(
    startMock((received, res) => {
      if (received.path === '/mcp')
        return res.writeHead(307, { Location: '/mcp/', 'Set-Cookie': 'a=1', 'X-Hop': 'one' }).end();
      return mcpMock(answerOk)(received, res);
    }),
  );
  await ui.pickRoute('Relay');
  await ui.connect(`${server.url}/mcp`);
  await page.getByRole('searchbox', { name: 'Filter' }).fill('kind:response');
  await ui.row('307').first().click();
  await ui.showTab('Headers');
  for (const name of ['Host', 'Content-Length', 'X-Hop', 'Set-Cookie'])
    await expect(ui.detail).toContainText(name);

  await ui.server.getByRole('button', { name: 'Use that address' }).click();
  await expect(ui.connections.getByTitle(`${server.url}/mcp/`, { exact: true })).toBeVisible();
  await expect(ui.connections.getByRole('listitem')).toHaveCount(1);
});

test('bytes pass unchanged, and a compressed answer is readable', async ({ ui, page, serve }) => {
  const answer = (id) => `{ "jsonrpc":"2.0", "id":${id},\r\n"result":{"n":9007199254740993,"n":"é😀"}}`;
  const echo = ({ body }, res) =>
    res
      .writeHead(200, { 'content-type': 'application/json', 'content-encoding': 'gzip' })
      .end(gzipSync(answer(body.id)));
  const server = await serve(startMock(mcpMock({ echo }), { cors: false }));
  await page.evaluate(
    async (url) =>
      window.wirelens.request((await window.wirelens.connect(url)).id, 'echo', '{"n":1.10,"é":"😀"}'),
    server.url,
  );
  await ui.expectState('completed');
  const [request] = requestsFor(server, 'echo');
  expect(request.text).toContain('"n":1.10,"é":"😀"');
  expect((await ui.rows('method:echo')).map(({ text }) => text)).toEqual([
    request.text,
    answer(request.body.id),
  ]);
});

test('a call that may have arrived is not sent again', async ({ ui, serve }) => {
  const unreadable = (received, res) => {
    res.removeHeader('Access-Control-Allow-Origin');
    sendResult(res, received, textResult('done'));
  };
  const server = await serve(startMock(mcpMock({ 'tools/call': unreadable })));
  await ui.connect(server.url);
  await ui.call('probe');
  await expect(ui.row('not sent again')).toBeVisible();
  await expect(ui.server).toContainText('Relay');
  expect(requestsFor(server, 'tools/call')).toHaveLength(1);
});

test('case 19: a call that the preflight held back goes through the relay, once', async ({ ui, serve }) => {
  let allowed = 'content-type, mcp-method, mcp-protocol-version';
  const handle = (received, res) => {
    res
      .setHeader('Access-Control-Allow-Origin', '*')
      .setHeader('Access-Control-Allow-Headers', allowed)
      .setHeader('Access-Control-Max-Age', '0');
    return received.httpMethod === 'OPTIONS' ? res.writeHead(204).end() : mcpMock(answerOk)(received, res);
  };
  const server = await serve(startMock(handle, { cors: false }));
  await ui.connect(`${server.url}/mcp`);
  await expect(ui.row('405 Method Not Allowed')).toBeVisible();
  await expect(ui.server).toContainText('Direct');
  allowed = 'content-type';
  await ui.call('probe');
  await ui.expectState('completed');
  expect(await ui.texts('kind:log')).toContain('Access-Control-Allow-Headers lacks mcp-protocol-version');
  expect(requestsFor(server, 'tools/call')).toHaveLength(1);
});

test('with eight streams open to one host, all run and Cancel arrives', async ({ ui, page, serve }) => {
  const agent = await serve(startA2aAgent());
  await page.evaluate(async (url) => {
    const { id } = await window.wirelens.connect(url);
    for (let count = 0; count < 8; count++) await window.wirelens.message(id, 'slow 600 200');
  }, agent.url);
  const states = () =>
    page.evaluate(async () => (await window.wirelens.operations()).map(({ state }) => state));
  await expect.poll(states).toEqual(Array(8).fill('working'));
  expect(await ui.texts('kind:log')).toContain('they ran short');
  await page.evaluate(() => window.wirelens.cancel('op1'));
  await expect.poll(states).toEqual(['canceled', ...Array(7).fill('working')]);
  expect(requestsFor(agent, 'SendStreamingMessage')).toHaveLength(8);
});

test('a flood arrives whole through the relay', async ({ ui, page, serve }) => {
  await ui.pickRoute('Relay');
  await ui.connect((await serve(startFlood())).url);
  await ui.flood(50_000);
  await expect(ui.card).toContainText('flood done 50000');
  expect(
    await page.evaluate(() => window.wirelens.rows({ filter: 'method:notifications/message', limit: 0 })),
  ).toMatchObject({ total: 50_000 });
});

test('a WebSocket with headers goes through the relay, since a page can set none', async ({
  ui,
  page,
  serve,
}) => {
  const server = await serve(startSocketMcp());
  await page.getByRole('textbox', { name: 'Bearer token' }).fill('letmein');
  await ui.connect(server.url);
  await ui.call('add', { a: 2, b: 3 });
  await ui.expectState('completed');
  expect(server.received[0].headers).toMatchObject({
    authorization: 'Bearer letmein',
    'sec-websocket-protocol': 'mcp',
  });
});

test('case 3: an origin that only a card names is dialled once the user trusts it', async ({ ui, serve }) => {
  const agent = await serve(startA2aAgent({ cors: false }));
  const supportedInterfaces = [
    { url: `${agent.url}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
  ];
  await ui.connect(
    (
      await serve(
        startMock((_, res) => sendJson(res, { name: 'front', supportedInterfaces }), { cors: false }),
      )
    ).url,
  );
  await ui.message('hello');
  await expect(ui.card).toContainText('you have not named or confirmed');
  expect(agent.received).toEqual([]);
  await ui.server.getByRole('button', { name: 'Trust' }).click();
  await ui.message('hello');
  await ui.expectState('completed');
});

test('says exactly why nothing answers', async ({ ui }) => {
  await ui.tryToConnect(`${await unusedAddress()}/mcp`);
  await expect(ui.alert).toContainText('ECONNREFUSED');
});

for (const [what, status, headers] of [
  ['a gateway’s error', 502, {}],
  ['a 303', 303, { location: '/done', 'access-control-allow-origin': '*' }],
] as const) {
  test(`a call that ran and got ${what} is not sent again`, async ({ ui, serve }) => {
    let hasRun = false;
    const handle = (received, res) => {
      hasRun ||= received.body?.method === 'tools/call';
      if (received.body?.method === 'tools/call' || (hasRun && status === 502))
        return res.writeHead(status, headers).end();
      res.setHeader('Access-Control-Allow-Origin', '*').setHeader('Access-Control-Allow-Headers', '*');
      return received.httpMethod === 'OPTIONS' ? res.writeHead(204).end() : mcpMock()(received, res);
    };
    const server = await serve(startMock(handle, { cors: false }));
    await ui.setOptions({ 'Extra headers': 'X-Team: red' });
    await ui.connect(`${server.url}/mcp`);
    await ui.call('probe');
    await expect(ui.row('not sent again')).toBeVisible();
    expect(requestsFor(server, 'tools/call')).toHaveLength(1);
  });
}

test('a server that restarts stays on the direct route', async ({ ui, serve }) => {
  const first = await serve(startModernMcp());
  await ui.connect(first.url);
  await ui.call('add', { a: 1, b: 2 });
  await ui.expectState('completed');
  await first.close();
  await expect(ui.alert).toContainText('listening');
  await serve(startModernMcp({ port: Number(new URL(first.url).port) }));
  await ui.send();
  await ui.expectState('completed');
  await expect(ui.server).toContainText('Direct');
});
