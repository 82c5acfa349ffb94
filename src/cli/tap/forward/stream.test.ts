/** One interceptor holds, changes and drops frames on every transport, in both directions. */
import { once } from 'node:events';
import { request } from 'node:http';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { constants, createGunzip, createGzip, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { startMock } from '../../../e2e/servers/http/mock';
import { tapped } from '../../../e2e/support/tap/http-tap';
import { Child } from '../network/child';
import { forward } from './forward';
import { TapLog } from './log';
import { joinStdio } from './stdio-tap';
import { httpBody } from './wire-formats';

/** In the flows from one side, `edit` becomes `edited`, `drop` is dropped, and `hold` waits for `resume`. */
function rules(side) {
  let resume;
  const resumed = new Promise((resolve) => (resume = resolve));
  const held = [];
  function intercept({ text: said = '', bytes }) {
    if (said.includes('drop')) return Buffer.of();
    if (said.includes('hold')) return (held.push(said), resumed.then(() => bytes));
    return Buffer.from(bytes.toString().replace('edit', 'edited'));
  }
  return {
    held,
    resume,
    intercept: ({ from }) => (from === side ? { maxFrameBytes: 1e6, intercept } : undefined),
  };
}

async function overSocket(intercept, perMessageDeflate) {
  const sockets = new WebSocketServer({ host: '127.0.0.1', port: 0, perMessageDeflate });
  sockets.on('connection', (socket) => socket.on('message', (bytes: Buffer) => socket.send(String(bytes))));
  await once(sockets, 'listening');
  const url = `ws://127.0.0.1:${sockets.address().port}/`;
  const tap = await tapped({ url, close: () => sockets.close() }, intercept);
  const socket = new WebSocket(tap.url, { perMessageDeflate }).on('error', () => {});
  const echoes = [];
  socket.on('message', (bytes: Buffer) => echoes.push(String(bytes)));
  await once(socket, 'open');
  function say(word) {
    socket.send(word.slice(0, 2), { fin: false });
    socket.ping();
    socket.send(word.slice(2));
  }
  return { echoes: () => echoes, sayAll: (words) => words.forEach(say), socket };
}

async function overStdio(intercept) {
  const command = { command: process.execPath, args: ['-e', 'process.stdin.pipe(process.stdout)'] };
  const client = { stdin: new PassThrough(), stdout: new PassThrough(), stderr: new PassThrough() };
  const joined = joinStdio(client, await Child.start(command), command, new TapLog('stdio:node'), {
    intercept,
  });
  onTestFinished(() => (client.stdin.end(), joined));
  let output = '';
  client.stdout.setEncoding('utf8').on('data', (bytes) => (output += bytes));
  return {
    echoes: () => output.split('\n').slice(0, -1),
    sayAll: (words) => client.stdin.write(`${words.join('\n')}\n`),
  };
}

async function overSse(intercept, isGzipped) {
  const events = isGzipped ? createGzip({ flush: constants.Z_SYNC_FLUSH }) : new PassThrough();
  const headers = {
    'content-type': 'text/event-stream',
    'content-encoding': isGzipped ? 'gzip' : 'identity',
  };
  const mock = startMock((_, res) => (res.writeHead(200, headers).flushHeaders(), events.pipe(res)));
  const tap = await tapped(mock, intercept);
  const [response] = await once(request(tap.url, { method: 'POST' }).end(), 'response');
  let output = '';
  response.on('error', () => {});
  (isGzipped ? response.pipe(createGunzip()) : response)
    .setEncoding('utf8')
    .on('data', (bytes) => (output += bytes));
  return {
    echoes: () => Array.from(output.matchAll(/data: (.*)\n\n/g), ([, data]) => data),
    sayAll: (words) => events.write(words.map((word) => `data: ${word}\n\n`).join('')),
  };
}

it.each([
  ['stdio', 'client', overStdio],
  ['stdio', 'server', overStdio],
  ['a WebSocket', 'client', (intercept) => overSocket(intercept, false)],
  ['a WebSocket', 'server', (intercept) => overSocket(intercept, false)],
  ['a compressed WebSocket', 'client', (intercept) => overSocket(intercept, { threshold: 0 })],
  ['a compressed WebSocket', 'server', (intercept) => overSocket(intercept, { threshold: 0 })],
  ['SSE', 'server', (intercept) => overSse(intercept, false)],
  ['gzipped SSE', 'server', (intercept) => overSse(intercept, true)],
])('holds, changes and drops frames over %s, from the %s', async (_transport, side, open) => {
  const { held, resume, intercept } = rules(side);
  const { echoes, sayAll } = await open(intercept);
  const long = 'é'.repeat(70_000);
  sayAll(['first', 'hold', 'edit', 'drop', long, 'first']);
  await expect.poll(() => [held, echoes()]).toEqual([['hold'], ['first']]);
  resume();
  await expect.poll(echoes).toEqual(['first', 'hold', 'edited', long, 'first']);
});

it('passes a WebSocket’s pings and its close code after a change', async () => {
  const { socket, sayAll } = await overSocket(rules('client').intercept, false);
  sayAll(['edit']);
  await once(socket, 'message');
  socket.ping('there?');
  expect(String((await once(socket, 'pong'))[0])).toBe('there?');
  socket.close(4001);
  expect((await once(socket, 'close'))[0]).toBe(4001);
});

describe.each(['client', 'server'])('an HTTP body from the %s', (side) => {
  it.each([
    ['counted', { 'content-length': 4 }, 'edit'],
    ['chunked', { 'transfer-encoding': 'chunked' }, 'edit'],
    ['gzipped', { 'content-encoding': 'gzip' }, gzipSync('edit')],
  ])('is changed with a head that fits it: %s', async (_form, headers, body) => {
    const mock = startMock(({ text: said }, res) =>
      side === 'client' ? res.end(said) : res.writeHead(200, headers).end(body),
    );
    const tap = await tapped(mock, rules(side).intercept);
    const [response] = await once(request(tap.url, { method: 'POST', headers }).end(body), 'response');
    expect([await text(response), response.headers['content-encoding']]).toEqual(['edited', undefined]);
  });
});

it('changes an event and no other byte, wherever the stream is divided', async () => {
  const stream =
    ': hi\r\n\r\n\nretry: 5\n\nid: 1\r: within\rdata: é\r\rdata: edit\r\n\r\ndata: last\n\ndata: cut';
  const head = { lines: [], headers: [['content-type', 'text/event-stream']] };
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(fc.nat(stream.length), { maxLength: 30 }), async (cuts) => {
      const ends = [...cuts.sort((a, b) => a - b), Infinity];
      const pieces = ends.map((end, index) => Buffer.from(stream).subarray(ends[index - 1] ?? 0, end));
      const flow = { from: 'server', format: httpBody(head, Infinity), log: { record() {} } };
      const output = new PassThrough();
      await forward(
        flow,
        pieces.map((wire) => ({ wire, data: wire })),
        output,
        rules('server').intercept(flow),
      );
      expect(await text(output.end())).toBe(stream.replace('edit', 'edited'));
    }),
    { seed: 5 },
  );
});
