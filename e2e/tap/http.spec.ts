/** What the tap must leave as it is on HTTP and WebSocket, however odd. */
import { once } from 'node:events';
import { request } from 'node:http';
import { buffer, text } from 'node:stream/consumers';
import { deflateRawSync, gzipSync } from 'node:zlib';
import { WebSocket, WebSocketServer } from 'ws';
import { CONTROL, startHostileMcp, startMock } from '../servers';
import { expect, test } from '../support/fixtures';
import { openStream, sendJson } from '../support/wire';

const send = async (url, options = {}, body = '') =>
  (await once(request(url, options).end(body), 'response'))[0];

test('passes odd requests and responses unchanged', async ({ cli, serve }) => {
  let answer;
  const server = await serve(startMock((_, res) => answer(res), { cors: false }));
  const url = await cli(['tap', server.url, '--header', 'X-Added: 1']).tapUrl();

  await test.step('a status, repeated headers and compressed bytes; only the given header is added', async () => {
    const zipped = gzipSync('{"plain":"text"}');
    const headers = ['Content-Encoding', 'gzip', 'Set-Cookie', 'a=1', 'Set-Cookie', 'b=2'];
    answer = (res) => res.writeHead(418, 'Short', headers).end(zipped);
    const response = await send(`${url}a?b=%20`, { headers: { 'X-Own': '2' } });
    expect([response.statusCode, response.statusMessage]).toEqual([418, 'Short']);
    expect([response.headers['set-cookie'], await buffer(response)]).toEqual([['a=1', 'b=2'], zipped]);
    expect(server.received).toMatchObject([
      { path: '/a?b=%20', headers: { 'x-own': '2', 'x-added': '1', host: new URL(server.url).host } },
    ]);
  });

  await test.step('a request that offers h2c, and its target as it was spelled', async () => {
    answer = (res) => res.end('ok');
    const path = '/a/../b?q={"x"}';
    const headers = { Connection: 'Upgrade, HTTP2-Settings', Upgrade: 'h2c', 'HTTP2-Settings': 'AAA' };
    expect(await text(await send(url, { path, method: 'POST', headers }, 'body'))).toBe('ok');
    expect(server.received.slice(1)).toMatchObject([{ httpMethod: 'POST', path, text: 'body' }]);
  });

  await test.step('a status line with a control character', async () => {
    answer = (res) =>
      res.socket.end('HTTP/1.1 200 O\x01K\r\nConnection: close\r\nContent-Length: 2\r\n\r\nok');
    for (let round = 0; round < 2; round++) expect(await text(await send(url))).toBe('ok');
  });

  await test.step('a redirect elsewhere; one to the server itself leads back to the tap', async () => {
    answer = (res) => res.writeHead(302, { location: 'http://keycloak:8080/auth' }).end();
    expect((await send(url)).headers.location).toBe('http://keycloak:8080/auth');
    answer = (res) => res.writeHead(307, { location: `${server.url}/here` }).end();
    expect((await send(url)).headers.location).toBe(`${url}here`);
  });

  await test.step('JSON that is no agent card, and a card that cannot be uncompressed', async () => {
    answer = (res) => sendJson(res, { url: server.url });
    expect(JSON.parse(await text(await send(`${url}report.json`)))).toEqual({ url: server.url });
    const squeezed = deflateRawSync('{}');
    answer = (res) => res.writeHead(200, { 'content-encoding': 'deflate' }).end(squeezed);
    expect(await buffer(await send(`${url}.well-known/agent-card.json`))).toEqual(squeezed);
  });

  await test.step('whatever comes before a stream’s first data, at once, and a first event of many lines', async () => {
    let stream;
    answer = (res) => (stream = openStream(res));
    let [written, passed] = ['', ''];
    (await send(`${url}sse`)).on('data', (bytes) => (passed += bytes)).on('error', () => {});
    for (const piece of [
      'retry: 1000\n\n',
      ': alive\r\n',
      `${'data: a line\n'.repeat(4000)}\r\n`,
      'data: half',
    ]) {
      stream.write(piece);
      written += piece;
      await expect.poll(() => passed === written, { intervals: [5] }).toBe(true);
    }
  });
});

test('passes on all that a hostile server sends, and prints none of it', async ({ cli, serve }) => {
  const server = await serve(startHostileMcp());
  const tap = cli(['tap', server.url]);
  async function ask(url) {
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'show' } });
    const response = await send(url, { method: 'POST' }, body);
    const { rawHeaders, statusMessage } = response;
    const headers = ['__proto__', 'constructor'].map((name) => [
      rawHeaders.includes(name),
      rawHeaders[rawHeaders.indexOf(name) + 1],
    ]);
    return { statusMessage, headers, text: await text(response) };
  }
  expect(await ask(await tap.tapUrl())).toEqual(await ask(server.url));
  await tap.stop();
  expect(tap.stdout + tap.stderr).not.toMatch(CONTROL);
  expect(tap.stdout + tap.stderr).not.toMatch(/^forged line|hostile/m);
  expect(server.bait.received).toEqual([]);
});

test('passes on each byte of a socket’s headers', async ({ cli, serve }) => {
  const sockets = await serve(new WebSocketServer({ host: '127.0.0.1', port: 0 }));
  if (!sockets.address()) await once(sockets, 'listening');
  sockets.on('headers', (lines) => lines.push('x-note: \u009bé'));
  const url = `ws://127.0.0.1:${sockets.address().port}/`;
  const noteAt = async (address) => {
    const socket = new WebSocket(address);
    const [[{ headers }]] = await Promise.all([once(socket, 'upgrade'), once(socket, 'open')]);
    socket.close();
    return headers['x-note'];
  };
  const tap = cli(['tap', url]);
  expect(await noteAt(await tap.tapUrl())).toBe(await noteAt(url));
});
