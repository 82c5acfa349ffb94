import { readFileSync } from 'node:fs';
import { startA2aAgent, startMock, startSessionMcp, startSocketMcp, startSseMcp } from '../servers';
import { expect, test } from '../support/fixtures';

/** Runs in the page: someone else's client, which knows nothing of Wirelens. */
async function talk({ http, socket, sse, agent }) {
  const rpc = (id, method, params) => JSON.stringify({ jsonrpc: '2.0', id, method, params });
  const clientInfo = { name: 'page', version: '1' };
  const hello = rpc(1, 'initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo });
  const add = (a) => rpc(2, 'tools/call', { name: 'add', arguments: { a, b: 1 } });
  const next = (target, type) =>
    new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
  async function post(url, body, more) {
    const headers = {
      'Content-Type': 'application/json',
      Accept: 'application/json, text/event-stream',
      ...more,
    };
    const response = await fetch(url, { method: 'POST', headers, body });
    await response.text();
    return response;
  }

  const session = { 'Mcp-Session-Id': (await post(http, hello)).headers.get('mcp-session-id') };
  await post(http, rpc(undefined, 'notifications/initialized'), session);
  await post(http, add(10), session);

  const channel = new WebSocket(socket, 'mcp');
  await next(channel, 'open');
  for (const body of [hello, add(20)]) {
    channel.send(body);
    await next(channel, 'message');
  }
  channel.close();
  await next(channel, 'close');

  const card = await (await fetch(`${agent}/.well-known/agent-card.json`)).json();
  const message = { messageId: 'm1', role: 'ROLE_USER', parts: [{ text: 'hi' }] };
  await post(card.supportedInterfaces[0].url, rpc(1, 'SendStreamingMessage', { message }), {
    'A2A-Version': '1.0',
  });

  const stream = new EventSource(sse);
  const endpoint = new URL((await next(stream, 'endpoint')).data, sse);
  for (const body of [hello, add(30)]) await Promise.all([next(stream, 'message'), post(endpoint, body)]);
  stream.close();
}

test('opens a HAR that Playwright recorded', async ({ app, browser, serve }, testInfo) => {
  const servers = await Promise.all(
    [
      startMock((_, res) => res.writeHead(200, { 'Content-Type': 'text/html' }).end('<!doctype html>')),
      startSessionMcp(),
      startSocketMcp(),
      startSseMcp(),
      startA2aAgent(),
    ].map(serve),
  );
  const [blank, http, socket, sse, agent] = servers.map(({ url }) => url);
  const path = testInfo.outputPath('recorded.har');
  const recording = await browser.newContext({ recordHar: { path } });
  const client = await recording.newPage();
  await client.goto(blank);
  await client.evaluate(talk, { http, socket, sse, agent });
  await recording.close();

  await app.openFile('recorded.har', readFileSync(path));
  const chips = app.connections.getByRole('listitem');
  await expect(chips).toHaveCount(4);
  for (const [index, [address, transport]] of [
    [http, 'Streamable HTTP'],
    [socket, 'WebSocket'],
    [new URL(agent).href, 'JSON-RPC'],
  ].entries()) {
    await chips.nth(index).getByTitle(address, { exact: true }).click();
    await expect(app.server).toContainText(transport);
  }
  // Playwright keeps no body of a stream that the page closes, so the transport and the outcome are unknown.
  await chips.last().getByTitle(sse, { exact: true }).click();
  await expect(app.server).not.toContainText(/HTTP|WebSocket|JSON-RPC/);
  expect(await app.operations()).toMatchObject([
    { state: 'completed', output: expect.stringContaining('11') },
    { state: 'completed', output: expect.stringContaining('21') },
    { state: 'completed', output: expect.stringContaining('echo: hi') },
    { state: 'unknown' },
  ]);
  await expect(app.notice('Skipped 1 unrelated request.')).toContainText(
    'The HAR lacks the body or the messages of 1 response.',
  );
});
