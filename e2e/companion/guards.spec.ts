import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { request } from 'node:http';
import { WebSocket } from 'ws';
import { WINDOW_BYTES } from '../../src/core/relay/messages';
import { startMock } from '../servers';
import { Cli } from '../support/cli';
import { expect, test } from '../support/fixtures';
import { dialRelay, pairWith, tokenOf } from '../support/relay-client';

// These tests share one companion.
test.describe.configure({ mode: 'default' });
let companion, pageUrl;
test.beforeAll(async () => {
  companion = new Cli([]);
  pageUrl = await companion.pageUrl();
});
test.afterAll(() => companion.stop());

const handshakeStatus = (socket) =>
  new Promise((resolve) => {
    socket.on('unexpected-response', (_, { statusCode }) => resolve(statusCode));
    socket.on('upgrade', ({ statusCode }) => resolve(statusCode));
  });

async function statusOf(url, headers, options = {}) {
  const [response] = await once(request(url, { headers, ...options }).end(), 'response');
  response.resume();
  return response.statusCode;
}

test('each launch has a free loopback port and a token of its own, in the fragment', async ({ cli }) => {
  const urls = [pageUrl, await cli([]).pageUrl()];
  for (const url of urls) expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=[\w-]{32}$/);
  expect(await handshakeStatus(dialRelay(urls[0], { token: tokenOf(urls[1]) }))).toBe(403);
  expect(await (await fetch(urls[0])).text()).not.toContain(tokenOf(urls[0]));
});

test('the relay needs the token, our Host and our Origin', async () => {
  const attempts = [
    {},
    { token: '' },
    { token: 'guess' },
    { origin: 'https://other.example' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
    { host: 'rebound.example', origin: 'http://rebound.example' },
  ];
  expect(await Promise.all(attempts.map((attempt) => handshakeStatus(dialRelay(pageUrl, attempt))))).toEqual([
    101, 403, 403, 403, 403, 403, 403,
  ]);
});

test('the page, the tap and the demo check Host and Origin on every request', async ({ cli, serve }) => {
  const server = await serve(startMock((_, res) => res.end()));
  const tap = cli(['tap', server.url]);
  const card = `${await cli(['demo']).printed(/A2A agent:\s+(\S+)/)}/.well-known/agent-card.json`;
  for (const url of [await tap.pageUrl(), await tap.tapUrl(), card]) {
    const attempts = [{}, { host: 'rebound.example' }, { origin: 'https://other.example' }];
    expect(await Promise.all(attempts.map((headers) => statusOf(url, headers)))).toEqual([200, 403, 403]);
  }
  expect(
    await handshakeStatus(
      new WebSocket((await tap.tapUrl()).replace('http', 'ws'), { origin: 'https://other.example' }),
    ),
  ).toBe(403);
  expect(await statusOf(await tap.tapUrl(), { 'sec-fetch-site': 'cross-site' })).toBe(403);
  expect(server.received).toHaveLength(1);
});

test('nothing outside the site is served, and no webhook that was not handed out', async () => {
  for (const path of ['/../cli/wirelens.js', '/%2e%2e/cli/wirelens.js', '/%'])
    expect(await statusOf(pageUrl, {}, { path })).toBe(404);
  expect(await statusOf(pageUrl, {}, { path: '/hook/guess', method: 'POST' })).toBe(404);
});

test('the tap dials its one origin, whatever a request’s target names', async ({ cli, serve }) => {
  const [named, other] = [
    await serve(startMock((_, res) => res.end())),
    await serve(startMock((_, res) => res.end())),
  ];
  const url = await cli(['tap', named.url]).tapUrl();
  for (const path of [`${other.url}/a`, `//${new URL(other.url).host}/b`]) await statusOf(url, {}, { path });
  expect([named.received.length, other.received.length]).toEqual([2, 0]);
});

test('it dials only origins that were named, and follows no redirect to another', async ({ serve }) => {
  const other = await serve(startMock((_, res) => res.end()));
  const named = await serve(startMock((_, res) => res.writeHead(307, { location: other.url }).end()));
  const { relay, send } = await pairWith(pageUrl);
  await expect(send(named.url)).rejects.toThrow('not named or confirmed');
  relay.trust(named.url);
  expect((await send(named.url)).head.status).toBe(307);
  await expect(send(other.url)).rejects.toThrow('not named or confirmed');
  await expect(send('file:///nothing')).rejects.toThrow('only http');
  expect(other.received).toEqual([]);
});

test('a page cannot supply a command', async () => {
  const proof = test.info().outputPath('ran');
  const { send } = await pairWith(pageUrl);
  const args = ['-e', `fs.writeFileSync(${JSON.stringify(proof)}, '')`];
  const line = encodeURIComponent([process.execPath, ...args].join(' '));
  await expect(send(`stdio:${line}`, { channel: 'stdio', command: process.execPath, args })).rejects.toThrow(
    'a page cannot start one',
  );
  expect(existsSync(proof)).toBe(false);
});

test('nonsense from a page closes its socket and nothing else', async () => {
  for (const nonsense of ['junk', 'null\n', '{"type":"trust","url":7}\n']) {
    const { socket } = await pairWith(pageUrl);
    socket.send(nonsense);
    expect((await once(socket, 'close'))[0]).toBe(1008);
  }
  expect(await handshakeStatus(dialRelay(pageUrl))).toBe(101);
});

test('a page that does not read holds its server back, and no other stream', async ({ serve }) => {
  const total = 16 * WINDOW_BYTES;
  const flood = { written: 0 };
  const server = await serve(
    startMock(async ({ path }, res) => {
      for (; path === '/flood' && flood.written < total; flood.written += 65_536)
        if (!res.write(Buffer.alloc(65_536))) await once(res, 'drain');
      res.end();
    }),
  );
  const { relay, send, received } = await pairWith(pageUrl);
  relay.trust(server.url);
  const response = await send(`${server.url}/flood`);
  await expect.poll(() => received.bytes).toBeGreaterThan(WINDOW_BYTES / 2);
  for (let round = 0; round < 50; round++) expect((await send(server.url)).head.status).toBe(200);
  expect(received.bytes).toBeLessThan(2 * WINDOW_BYTES);
  expect(flood.written).toBeLessThan(12 * WINDOW_BYTES);

  while ('bytes' in (await response.read()));
  expect(received.bytes).toBe(total);
});
