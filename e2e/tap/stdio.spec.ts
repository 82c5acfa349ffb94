/** What the tap must leave as it is, however odd. */
import { once } from 'node:events';
import { request } from 'node:http';
import { buffer, text } from 'node:stream/consumers';
import { deflateRawSync } from 'node:zlib';
import { startMock } from '../servers';
import { expect, test } from '../support/fixtures';
import { openStream, sendJson } from '../support/wire';

async function tapped({ cli, serve }, handler) {
  const server = await serve(startMock(handler, { cors: false }));
  const url = await cli(['tap', server.url]).tapUrl();
  const send = async (path, options = {}, body = '') =>
    (await once(request(url, { path, ...options }).end(body), 'response'))[0];
  return { server, url, send };
}

test('a request that offers h2c, and its target as it was spelled', async ({ cli, serve }) => {
  const { server, send } = await tapped({ cli, serve }, (_, res) => res.end('ok'));
  const headers = { Connection: 'Upgrade, HTTP2-Settings', Upgrade: 'h2c', 'HTTP2-Settings': 'AAA' };
  expect(await text(await send('/a/../b?q={"x"}', { method: 'POST', headers }, 'body'))).toBe('ok');
  expect(server.received).toMatchObject([{ httpMethod: 'POST', path: '/a/../b?q={"x"}', text: 'body' }]);
});

test('a status line with a control character', async ({ cli, serve }) => {
  const { send } = await tapped({ cli, serve }, (_, res) =>
    res.socket.end('HTTP/1.1 200 O\x01K\r\nConnection: close\r\nContent-Length: 2\r\n\r\nok'),
  );
  for (let round = 0; round < 2; round++) expect(await text(await send('/'))).toBe('ok');
});

test('a redirect back to the client, JSON that is no card, and a card that cannot be uncompressed', async ({
  cli,
  serve,
}) => {
  const squeezed = deflateRawSync('{}');
  const { server, url, send } = await tapped({ cli, serve }, ({ path, headers }, res) => {
    const own = `http://${headers.host}`;
    if (path === '/sign-in') return res.writeHead(302, { location: 'http://keycloak:8080/auth' }).end();
    if (path === '/moved') return res.writeHead(307, { location: `${own}/here` }).end();
    return path === '/report.json'
      ? sendJson(res, { url: own })
      : res.writeHead(200, { 'content-encoding': 'deflate' }).end(squeezed);
  });
  expect((await send('/sign-in')).headers.location).toBe('http://keycloak:8080/auth');
  expect((await send('/moved')).headers.location).toBe(`${url}here`);
  expect(JSON.parse(await text(await send('/report.json')))).toEqual({ url: server.url });
  expect(await buffer(await send('/.well-known/agent-card.json'))).toEqual(squeezed);
});

test('whatever comes before a stream’s first data, at once, and a first event of many lines', async ({
  cli,
  serve,
}) => {
  let stream;
  const { send } = await tapped({ cli, serve }, (_, res) => (stream = openStream(res)));
  let passed = '';
  (await send('/sse')).on('data', (bytes) => (passed += bytes)).on('error', () => {});
  let written = '';
  for (const piece of [
    'retry: 1000\n\n',
    ': alive\r\n',
    `${'data: a line\n'.repeat(4000)}\r\n`,
    'data: half',
  ]) {
    stream.write(piece);
    written += piece;
    await expect.poll(() => passed === written).toBe(true);
  }
});

const stdioTap = (cli, script, options = []) =>
  cli(['tap', ...options, '--', process.execPath, '-e', script]);

test('a signal to a stdio server, and what it says as it stops in its own time', async ({ cli }) => {
  const tap = stdioTap(
    cli,
    `process.on('SIGHUP', () => console.log('reloaded'));
    process.on('SIGTERM', () => process.stdin.on('data', () => (console.log('last words'), process.exit(3))));
    setInterval(() => {}, 1000);
    console.log('up')`,
  );
  await tap.printed(/^(up)$/m);
  tap.process.kill('SIGHUP');
  await tap.printed(/^(reloaded)$/m);
  tap.process.kill('SIGTERM');
  tap.process.stdin.write('now');
  expect([await tap.ended, tap.stdout]).toEqual([3, 'up\nreloaded\nlast words\n']);
});

test('a stdio server whose client has closed its stderr', async ({ cli }) => {
  const tap = stdioTap(
    cli,
    `const { writeSync } = require('fs');
    process.stdin.once('data', () => {
      try { for (;;) writeSync(2, 'x'.repeat(1000)); } catch { console.log('went on'); }
    })`,
  );
  await tap.pageUrl();
  tap.process.stderr.destroy();
  tap.process.stdin.write('go');
  await tap.printed(/(went on)/);
});

test('a stdio server whose page’s port is taken', async ({ cli, serve }) => {
  const { port } = new URL((await serve(startMock(() => {}))).url);
  const tap = stdioTap(cli, 'console.log("served")', ['--port', port]);
  expect(await tap.outcome()).toMatchObject({ status: 0, stdout: 'served\n' });
});
