import { once } from 'node:events';
import { get } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { Client, SSEClientTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { WebSocketClientTransport } from '@modelcontextprotocol/sdk/client/websocket.js';
import { WebSocket } from 'ws';
import {
  everythingStdio,
  startFlood,
  startMock,
  startSessionMcp,
  startSocketMcp,
  startSseMcp,
  unusedAddress,
} from '../servers';
import { BIN, dashes } from '../support/cli';
import { expect, test } from '../support/fixtures';

const INFO = { name: 'someone-else', version: '1' };
// The SDK's client expects the global that Node has only from version 22.
globalThis.WebSocket ??= WebSocket;

const TRANSPORTS = {
  'Streamable HTTP': [startSessionMcp, Client, StreamableHTTPClientTransport],
  'HTTP+SSE': [() => startSseMcp({ absoluteEndpoint: true }), Client, SSEClientTransport],
  WebSocket: [startSocketMcp, OlderClient, WebSocketClientTransport],
};

for (const [name, [start, OfficialClient, Transport]] of Object.entries(TRANSPORTS)) {
  test(`shows the official client over ${name}, from before the page was opened and live`, async ({
    ui,
    cli,
    serve,
  }) => {
    const server = await serve(start());
    const tap = cli(['tap', server.url]);
    const client = new OfficialClient(INFO);
    await client.connect(new Transport(new URL(await tap.tapUrl())));
    await client.listTools();
    expect((await client.callTool({ name: 'add', arguments: { a: 2, b: 3 } })).structuredContent).toEqual({
      sum: 5,
    });

    await ui.open(await tap.pageUrl());
    await expect(ui.server).toContainText(name);
    await ui.expectState('completed');
    await ui.pick('slow');

    const stop = new AbortController();
    const slow = callSlow(client, stop.signal);
    await expect(ui.card.getByRole('progressbar')).toBeVisible();
    stop.abort();
    await slow;
    await ui.expectState('canceled');
    await expect.poll(() => server.stopped).toHaveLength(1);
    if (name === 'HTTP+SSE')
      expect(await ui.texts('kind:log')).toMatch(
        new RegExp(`${new URL(server.url).host}.*${new URL(await tap.tapUrl()).host}`),
      );
    await client.close();
  });
}

function callSlow(client, signal) {
  const options = { signal, onprogress() {} };
  const call = { name: 'slow', arguments: { steps: 600, stepMs: 50 } };
  return (
    client instanceof OlderClient ? client.callTool(call, undefined, options) : client.callTool(call, options)
  ).catch(() => {});
}

test('stands in for server-everything on the official client’s stdio', async ({ ui }) => {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [BIN, 'tap', ...dashes(everythingStdio())],
    stderr: 'pipe',
  });
  let stderr = '';
  transport.stderr.on('data', (text) => (stderr += text));
  const client = new OlderClient(INFO);
  await client.connect(transport);
  try {
    await client.callTool({ name: 'echo', arguments: { message: 'tapped' } });
    await ui.open(/Wirelens is at (\S+)/.exec(stderr)[1]);
    await expect(ui.card).toContainText('Echo: tapped');
    await expect(ui.server).toContainText('stdio');
  } finally {
    await client.close();
  }
  await expect(ui.row('process exited')).toBeVisible();
});

test('on stdio, stdout carries the server’s bytes and nothing else, and the exit status is the server’s', async ({
  cli,
}) => {
  const tap = cli([
    'tap',
    '--',
    process.execPath,
    '-e',
    'process.stdin.pipe(process.stdout); process.exitCode = 7',
  ]);
  const bytes = `{"id":1}\r\nnot JSON é\n${'x'.repeat(2e6)}\nno line end`;
  tap.process.stdin.end(bytes);
  expect([await tap.ended, tap.stdout === bytes]).toEqual([7, true]);
});

test('passes status, headers and compressed bytes as they are, and shows them uncompressed', async ({
  ui,
  cli,
  serve,
}) => {
  const zipped = gzipSync('{"plain":"text"}');
  const server = await serve(
    startMock(
      (_, res) =>
        res
          .writeHead(418, 'Short', ['Content-Encoding', 'gzip', 'Set-Cookie', 'a=1', 'Set-Cookie', 'b=2'])
          .end(zipped),
      { cors: false },
    ),
  );
  const tap = cli(['tap', server.url, '--header', 'X-Added: 1']);
  const [response] = await once(
    get(`${await tap.tapUrl()}a?b=%20`, { headers: { 'X-Own': '2' } }),
    'response',
  );
  expect([
    response.statusCode,
    response.statusMessage,
    response.headers['set-cookie'],
    await buffer(response),
  ]).toEqual([418, 'Short', ['a=1', 'b=2'], zipped]);
  expect(server.received).toMatchObject([
    { path: '/a?b=%20', headers: { 'x-own': '2', 'x-added': '1', host: new URL(server.url).host } },
  ]);
  await ui.open(await tap.pageUrl());
  await expect(ui.row('{"plain":"text"}')).toBeVisible();
});

test('a server that is down is a 502 and a row', async ({ ui, cli }) => {
  const tap = cli(['tap', await unusedAddress()]);
  expect((await fetch(await tap.tapUrl())).status).toBe(502);
  await ui.open(await tap.pageUrl());
  await expect(ui.row('ECONNREFUSED')).toBeVisible();
});

test('a page that is frozen, and then closed, does not disturb a flood', async ({
  ui,
  page,
  context,
  cli,
  serve,
}) => {
  const tap = cli(['tap', (await serve(startFlood())).url]);
  const body = JSON.stringify({
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: { name: 'flood', arguments: { count: 20_000 } },
  });
  const flood = async () =>
    (await (await fetch(await tap.tapUrl(), { method: 'POST', body })).text()).slice(-200);
  await ui.open(await tap.pageUrl());
  await expect(ui.row('the tap is listening')).toBeVisible();
  const frozen = page.waitForEvent('console', (message) => message.text() === 'frozen');
  void page
    .workers()[0]
    .evaluate(() => {
      console.log('frozen');
      for (const end = Date.now() + 60_000; Date.now() < end;);
    })
    .catch(() => 'It ends with the page.');
  await frozen;
  expect(await flood()).toContain('flood done 20000');
  await page.close();
  expect(await flood()).toContain('flood done 20000');

  const later = await context.newPage();
  await later.goto(await tap.pageUrl());
  await expect
    .poll(() =>
      later.evaluate(
        async () => (await window.wirelens.rows({ filter: 'kind:notification', limit: 0 })).total,
      ),
    )
    .toBe(40_000);
});
