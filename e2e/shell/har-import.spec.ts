import { createReadStream } from 'node:fs';
import { expect, test } from '@playwright/test';
import { tsImport } from 'tsx/esm/api';
import { clock } from '../../src/browser/clock';
import { readRecording } from '../../src/core/formats/read-recording';
import { startA2aAgent, startMock, startSessionMcp, startSocketMcp, startSseMcp } from '../servers';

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

test('opens a HAR that Playwright recorded', async ({ browser }, testInfo) => {
  const servers = await Promise.all([
    startMock((_received, res) => res.writeHead(200, { 'Content-Type': 'text/html' }).end('<!doctype html>')),
    startSessionMcp(),
    startSocketMcp(),
    startSseMcp(),
    startA2aAgent(),
  ]);
  const [blank, http, socket, sse, agent] = servers.map(({ url }) => url);
  const path = testInfo.outputPath('recorded.har');
  try {
    const context = await browser.newContext({ recordHar: { path } });
    const page = await context.newPage();
    await page.goto(blank);
    await page.evaluate(talk, { http, socket, sse, agent });
    await context.close();
  } finally {
    await Promise.all(servers.map((server) => server.close()));
  }

  const recording = await readRecording(createReadStream(path));
  // The engine imports package.json, which Playwright's own loader refuses.
  const { createEngine } = await tsImport('../../src/core/engine/engine.ts', import.meta.url);
  // With no network, it could not send if it tried.
  const engine = createEngine({ networks: { direct: {} }, clock });
  await engine.load(recording);

  expect(engine.connections().map(({ address, identity }) => [address, identity?.transport])).toEqual([
    [http, 'streamable-http'],
    [socket, 'websocket'],
    [`${agent}/`, 'json-rpc'],
    [sse, undefined],
  ]);
  expect(engine.operations()).toMatchObject([
    { state: 'completed', output: expect.stringContaining('11') },
    { state: 'completed', output: expect.stringContaining('21') },
    { state: 'completed', output: expect.stringContaining('echo: hi') },
    // Playwright keeps no body of a stream that the page closes.
    { state: 'unknown' },
  ]);
  expect(recording.remarks).toContain('Skipped 1 unrelated request.');
  expect(recording.remarks).toContain('The HAR lacks the body or the messages of 1 response.');
});
