/** What a page or a file gets from the tap, whatever the traffic looks like on the wire. */
import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { PassThrough } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import * as zlib from 'node:zlib';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { startMock } from '../../../e2e/servers/http/mock';
import { startEngine } from '../../../e2e/support/in-process/engine';
import { zstdFrame } from '../../../e2e/support/tap/http-conversations';
import { sightingsIn, tapped } from '../../../e2e/support/tap/http-tap';
import { LIMITS } from '../../core/model/limits';
import { TapLog } from './log';

const call = (id, name = 'probe') =>
  JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name } });
const answer = (id, said = 'done') =>
  JSON.stringify({ jsonrpc: '2.0', id, result: { content: [{ type: 'text', text: said }] } });

const JSON_TYPE = { 'content-type': 'application/json' };
const STREAM_TYPE = { 'content-type': 'text/event-stream' };
const tappedMock = (handler) => tapped(startMock(handler, { cors: false }));
const open = async (url, options = {}, body = '') =>
  (await once(request(url, options).end(body), 'response'))[0];
const post = async (url, body, headers = {}) =>
  buffer(await open(url, { method: 'POST', headers: { ...JSON_TYPE, ...headers } }, body));
const states = (engine) => engine.operations().map(({ state }) => state);
const texts = async (engine, filter = '') => {
  await engine.rows({ filter, limit: 0 });
  return (await engine.rowWindow(filter, 0, 100)).rows.map(({ label, summary }) => `${label}: ${summary}`);
};
const accusations = (engine) => engine.findings().filter(({ side }) => side === 'server');

function lower(limits) {
  const usual = { ...LIMITS };
  Object.assign(LIMITS, limits);
  onTestFinished(() => void Object.assign(LIMITS, usual));
}

async function tappedSocket(onMessage, options = {}) {
  const sockets = new WebSocketServer({ host: '127.0.0.1', port: 0, ...options });
  sockets.on('connection', (socket) => socket.on('message', (bytes) => onMessage(JSON.parse(bytes), socket)));
  await once(sockets, 'listening');
  const tap = await tapped({
    url: `ws://127.0.0.1:${sockets.address().port}/`,
    close: () => sockets.close(),
  });
  const socket = new WebSocket(tap.url, 'mcp', options).on('error', () => {});
  await once(socket, 'open');
  const ask = async (message) => (socket.send(message), String((await once(socket, 'message'))[0]));
  return { ...tap, socket, ask };
}

describe('a compressed body', () => {
  const CODINGS = {
    gzip: zlib.gzipSync,
    deflate: zlib.deflateSync,
    br: zlib.brotliCompressSync,
    zstd: zstdFrame,
    Deflate: zlib.deflateRawSync,
    'gzip, br': (text) => zlib.brotliCompressSync(zlib.gzipSync(text)),
  };

  it.each(Object.entries(CODINGS))('is read in both directions: %s', async (coding, compress) => {
    const headers = { ...JSON_TYPE, 'content-encoding': coding };
    const tap = await tappedMock((_, res) =>
      res.writeHead(200, headers).end(compress(answer(1, 'squeezed'))),
    );
    await post(tap.url, compress(call(1)), headers);
    const engine = await tap.read();
    expect(engine.operations()).toMatchObject([{ state: 'completed', output: 'squeezed' }]);
    expect(accusations(engine)).toEqual([]);
  });

  it('is read while its stream is still open', async () => {
    const tap = await tappedMock((_, res) =>
      res
        .writeHead(200, { ...STREAM_TYPE, 'content-encoding': 'zstd' })
        .write(zstdFrame(`data: ${answer(1)}\n\n`)),
    );
    const engine = tap.watch();
    (await open(tap.url, { method: 'POST' }, call(1))).on('error', () => {});
    await expect.poll(() => states(engine)).toEqual(['completed']);
  });

  it.each([
    ['compress', Buffer.from('\x1f\x9d'), 'does not read the encoding “compress”'],
    ['gzip, compress', zlib.gzipSync(answer(1)), 'does not read the encoding'],
    ['deflate', Buffer.from([0xff, 0xff]), 'could not be uncompressed'],
    ['zstd', Buffer.from('not what it says that it is'), 'could not be uncompressed'],
    ['zstd', zstdFrame(answer(1)).fill(0x98, 5, 6), 'window is over 8 MB'],
    ['br', zlib.brotliCompressSync(Buffer.alloc(3e6)), 'a frame is over'],
  ])('that cannot be read is not observable, and nobody’s fault: %s', async (coding, body, reason) => {
    lower({ frameBytes: 1e6 });
    const tap = await tappedMock((_, res) =>
      res.writeHead(200, { ...JSON_TYPE, 'content-encoding': coding }).end(body),
    );
    expect(await post(tap.url, call(1))).toEqual(body);
    const engine = await tap.read();
    expect(engine.operations()).toMatchObject([
      { state: 'unknown', output: expect.stringContaining(reason) },
    ]);
    expect([accusations(engine), await texts(engine, 'is:error')]).toEqual([[], []]);
  });
});

it.each([
  ['identity', () => new PassThrough(), undefined],
  ['gzip', () => zlib.createGzip({ flush: zlib.constants.Z_SYNC_FLUSH }), zlib.createGunzip],
  ['br', () => zlib.createBrotliCompress({ flush: 1 }), zlib.createBrotliDecompress],
])('keeps the client on the tap by an endpoint event, and the stream whole: %s', async (coding, from, to) => {
  const events = from();
  const tap = await tappedMock((_, res) =>
    events.pipe(res.writeHead(200, { ...STREAM_TYPE, 'content-encoding': coding })),
  );
  events.write(`event: endpoint\r\ndata: ${tap.server.origin}/post?s=1\r\n\r\n`);
  const response = await open(tap.url);
  const stream = to ? response.pipe(to()) : response;
  expect(String(await once(stream, 'data'))).toBe(
    `event: endpoint\r\ndata: ${tap.url.origin}/post?s=1\r\n\r\n`,
  );
  events.end('data: later\n\n');
  expect(await text(stream)).toBe('data: later\n\n');
});

it('rewrites an endpoint event that comes apart from its gzip header, in a stream that breaks off', async () => {
  const zipped = (origin) =>
    zlib.gzipSync(`event: endpoint\ndata: ${origin}/post\n\n`, { finishFlush: zlib.constants.Z_SYNC_FLUSH });
  let answering;
  const tap = await tappedMock((_, res) => {
    answering = res.writeHead(200, { ...STREAM_TYPE, 'content-encoding': 'gzip' });
    res.write(zipped('').subarray(0, 10));
  });
  const response = await open(tap.url);
  answering.end(zipped(tap.server.origin).subarray(10));
  const body = await buffer(response);
  expect(String(zlib.gunzipSync(body, { finishFlush: zlib.constants.Z_SYNC_FLUSH }))).toBe(
    `event: endpoint\ndata: ${tap.url.origin}/post\n\n`,
  );
  expect(() => zlib.gunzipSync(body)).toThrow('unexpected end');
});

it('shows the call of a client that half-closes after its request', async () => {
  const tap = await tappedMock((_, res) => res.writeHead(200, JSON_TYPE).end(answer(1)));
  const socket = connect(Number(tap.url.port), '127.0.0.1');
  socket.write(`POST / HTTP/1.1\r\nHost: ${tap.url.host}\r\nContent-Length: ${call(1).length}\r\n\r\n`);
  expect(await text(socket.end(call(1)))).toContain(answer(1));
  expect(states(await tap.read())).toEqual(['completed']);
});

it('shows the calls on a connection as unknown once the server’s answers are not HTTP', async () => {
  const tap = await tappedMock((_, res) => res.socket.write('Traceback'));
  const engine = tap.watch();
  const socket = connect(Number(tap.url.port), '127.0.0.1').on('error', () => {});
  const head = `POST / HTTP/1.1\r\nHost: ${tap.url.host}\r\nContent-Length: ${call(1).length}\r\n\r\n`;
  socket.write(head + call(1));
  expect(String(await once(socket, 'data'))).toBe('Traceback');
  socket.write(head + call(2));
  await expect.poll(() => states(engine)).toEqual(['unknown', 'unknown']);
});

it('guards each request of a connection, and passes on none that it cannot read', async () => {
  const paths = [];
  const tap = await tappedMock(({ path }, res) => (paths.push(path), res.end()));
  const head = (path, more = '') => `POST ${path} HTTP/1.1\r\nHost: ${tap.url.host}\r\n${more}\r\n`;
  for (const [second, status] of [
    [head('/second', 'Origin: https://other.example\r\n'), 403],
    [head('/second', 'Content-Length: 0\r\nContent-Length: 9\r\n'), 400],
    ['\x16\x03\x01', 400],
  ]) {
    const socket = connect(Number(tap.url.port), '127.0.0.1');
    socket.write(head('/first'));
    await once(socket, 'data');
    socket.write(second);
    expect(await text(socket)).toMatch(`HTTP/1.1 ${status} `);
  }
  expect(paths).toEqual(['/first', '/first', '/first']);
});

it.each([
  ['has a length', 'HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nfirst', /firstHTTP\/1.1 403 /],
  ['ends with the connection', 'HTTP/1.1 200 OK\r\n\r\nfirst', /first$/],
  ['breaks off', 'HTTP/1.1 200 OK\r\nContent-Length: 500\r\n\r\nfirst', /first$/],
  ['never comes', '', /^$/],
])('keeps a refusal out of the answer to an earlier pipelined request, which %s', async (_, sent, seen) => {
  const tap = await tappedMock((_received, res) => res.socket.end(sent));
  const socket = connect(Number(tap.url.port), '127.0.0.1');
  const head = (more) => `GET / HTTP/1.1\r\nHost: ${tap.url.host}\r\n${more}\r\n`;
  socket.write(head('') + head('Origin: https://other.example\r\n'));
  expect(await text(socket)).toMatch(seen);
});

it('reads a compressed WebSocket, and its close code', async () => {
  const perMessageDeflate = { threshold: 0 };
  const tap = await tappedSocket(({ id }, socket) => socket.send(answer(id)), { perMessageDeflate });
  expect(tap.socket.extensions).toBe('permessage-deflate');
  for (const id of [1, 2]) await tap.ask(call(id));
  tap.socket.close(4001, 'enough');
  const engine = tap.watch();
  await expect
    .poll(() => texts(engine, 'kind:close'))
    .toEqual([expect.stringMatching(/client: code 4001: enough/)]);
  expect(states(engine)).toEqual(['completed', 'completed']);
});

describe('after a frame over the limit, calls are unknown while the connection stays open', () => {
  const HUGE = 'x'.repeat(300_000);

  it.each(['server', 'client'])('on a WebSocket, from the %s', async (side) => {
    lower({ frameBytes: 100_000 });
    const tap = await tappedSocket(
      ({ id }, socket) => id > 1 && socket.send(answer(id, side === 'server' ? HUGE : '')),
    );
    const engine = tap.watch();
    tap.socket.send(call(1));
    expect((await tap.ask(call(2, side === 'client' ? HUGE : ''))).length > HUGE.length).toBe(
      side === 'server',
    );
    await expect.poll(() => new Set(states(engine))).toEqual(new Set(['unknown']));
    expect(accusations(engine)).toEqual([]);
  });

  it.each(['server', 'client'])('on stdio, from the %s', async (side) => {
    lower({ frameBytes: 100_000 });
    const log = new TapLog('stdio:node');
    const seen = log.begin({ method: 'START', url: log.address, headers: [], channel: 'stdio' });
    seen.respond({ status: 200, statusText: '', headers: [] });
    seen.record('client', Buffer.from(`${call(1)}\n`));
    for (const piece of [HUGE, HUGE, '\n']) seen.record(side, Buffer.from(piece));
    seen.record('client', Buffer.from(`${call(2)}\n`));
    const { engine } = startEngine();
    void engine.observe(log.info, sightingsIn(log));
    await expect.poll(() => states(engine)).toEqual(['unknown', 'unknown']);
  });

  it('on HTTP+SSE', async () => {
    lower({ frameBytes: 100_000 });
    let stream;
    const tap = await tappedMock(({ httpMethod }, res) =>
      httpMethod === 'GET'
        ? (stream = res.writeHead(200, STREAM_TYPE)).write('event: endpoint\ndata: /post\n\n')
        : res.writeHead(202).end(),
    );
    const engine = tap.watch();
    const events = await open(tap.url, { headers: { accept: 'text/event-stream' } });
    await once(
      events.on('error', () => {}),
      'data',
    );
    await post(new URL('/post', tap.url), call(1));
    stream.write(`data: ${HUGE}`);
    await expect.poll(() => states(engine)).toEqual(['unknown']);
    await post(new URL('/post', tap.url), call(2));
    await expect.poll(() => states(engine)).toEqual(['unknown', 'unknown']);
  });
});

describe('when recording must stop, it says so and traffic goes on', () => {
  it.each([
    ['at its limit', () => lower({ captureBytes: 500_000 }), /reached its limit|is full/],
    ['with no place for its file', () => vi.stubEnv('TMPDIR', '/no/such/folder'), 'cannot be written'],
  ])('%s', async (_name, prepare, reason) => {
    const told = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
    onTestFinished(() => (told.mockRestore(), void vi.unstubAllEnvs()));
    prepare();
    const large = 'x'.repeat(100_000);
    const tap = await tappedMock(({ body: { id } }, res) =>
      id === 0
        ? res.writeHead(200, STREAM_TYPE).write('data: {"half')
        : res.writeHead(200, JSON_TYPE).end(answer(id, large)),
    );
    const engine = tap.watch();
    (await open(tap.url, { method: 'POST' }, call(0))).on('error', () => {});
    for (let id = 1; id <= 10; id++) expect(String(await post(tap.url, call(id)))).toBe(answer(id, large));

    await expect.poll(() => engine.connections()[0]?.diagnosis?.cause).toMatch(reason);
    expect(told.mock.calls).toEqual([[expect.stringMatching(reason)]]);
    expect(states(engine).slice(0, 3)).toEqual(['unknown', 'completed', 'completed']);
    expect(accusations(engine)).toEqual([]);
  });
});

it('gives every reader all entries in order, from memory and from its file', async () => {
  const log = new TapLog('http://127.0.0.1:1/');
  const notes = Array.from({ length: 3000 }, (_, index) => String(index).repeat(index % 500 ? 100 : 100_000));
  async function readAll() {
    const read = [];
    for await (const { observation } of sightingsIn(log)) read.push(observation.text);
    return read;
  }
  const live = readAll();
  for (const note of notes) log.note('', note);
  log.end();
  expect((await live).join()).toBe(notes.join());
  expect((await readAll()).join()).toBe(notes.join());
});
