/** Streams of frames under rules, on every transport and in both directions. */
import { once } from 'node:events';
import { request } from 'node:http';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { constants, createGunzip, createGzip } from 'node:zlib';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { startMock } from '../../../../e2e/servers/http/mock';
import { tapped } from '../../../../e2e/support/tap/http-tap';
import { rulesOf, tappedProcess } from '../../../../e2e/support/tap/rules';
import { clock } from '../../../browser/clock';
import { MAX_WAITING } from '../../../core/intercept/exchange';
import { TapInterceptor } from '../../../core/intercept/interceptor';
import { HttpReader } from '../http-reader';
import { httpResponse, STDIO } from '../wire-formats';
import { READ_LIMITS } from './flow';
import { FrameStream } from './stream';

const note = (word) => JSON.stringify({ jsonrpc: '2.0', method: word });
const call = (id, name, more) =>
  JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name, ...more } });

async function overSocket(perMessageDeflate) {
  const sockets = new WebSocketServer({ host: '127.0.0.1', port: 0, perMessageDeflate });
  sockets.on('connection', (socket) => socket.on('message', (bytes: Buffer) => socket.send(String(bytes))));
  await once(sockets, 'listening');
  const url = `ws://127.0.0.1:${sockets.address().port}/`;
  const tap = await tapped({ url, close: () => sockets.close() });
  const socket = new WebSocket(tap.url, { perMessageDeflate }).on('error', () => {});
  const echoes = [];
  socket.on('message', (bytes: Buffer) => echoes.push(String(bytes)));
  await once(socket, 'open');
  function say(word) {
    socket.send(word.slice(0, 2), { fin: false });
    socket.ping();
    socket.send(word.slice(2));
  }
  return { tap, echoes: () => echoes, sayAll: (words) => words.forEach(say), socket };
}

async function overStdio() {
  const tap = await tappedProcess({ command: 'cat', args: [] });
  let output = '';
  tap.stdout.setEncoding('utf8').on('data', (bytes) => (output += bytes));
  return {
    tap,
    echoes: () => output.split('\n').slice(0, -1),
    sayAll: (words) => tap.stdin.write(`${words.join('\n')}\n`),
  };
}

async function overSse(isGzipped, faults = []) {
  const events = isGzipped ? createGzip({ flush: constants.Z_SYNC_FLUSH }) : new PassThrough();
  const headers = {
    'content-type': 'text/event-stream',
    'content-encoding': isGzipped ? 'gzip' : 'identity',
  };
  const mock = startMock((_, res) => (res.writeHead(200, headers).flushHeaders(), events.pipe(res)));
  const tap = await tapped(mock, faults);
  const [response] = await once(request(tap.url, { method: 'POST' }).end(), 'response');
  let output = '';
  response.on('error', () => {});
  (response.headers['content-encoding'] === 'gzip' ? response.pipe(createGunzip()) : response)
    .setEncoding('utf8')
    .on('data', (bytes) => (output += bytes));
  return {
    tap,
    echoes: () => Array.from(output.matchAll(/data: (.*)\n\n/g), ([, data]) => data),
    sayAll: (words) => events.write(words.map((word) => `data: ${word}\n\n`).join('')),
  };
}

it.each([
  ['stdio', 'out', overStdio],
  ['stdio', 'in', overStdio],
  ['a WebSocket', 'out', () => overSocket(false)],
  ['a WebSocket', 'in', () => overSocket(false)],
  ['a compressed WebSocket', 'out', () => overSocket({ threshold: 0 })],
  ['a compressed WebSocket', 'in', () => overSocket({ threshold: 0 })],
  ['SSE', 'in', () => overSse(false)],
  ['gzipped SSE', 'in', () => overSse(true, ['method:never => drop'])],
])('acts on a stream that is already open, over %s, dir:%s', async (_transport, dir, open) => {
  const { tap, echoes, sayAll } = await open();
  const { add, release } = rulesOf(tap);
  const long = note('é'.repeat(70_000));
  sayAll([note('before'), long]);
  await expect.poll(echoes).toHaveLength(2);
  for (const action of ['hold', 'drop', 'duplicate']) await add(`dir:${dir} method:${action}`, action);
  sayAll([...['first', 'hold', 'drop', 'duplicate'].map(note), long, 'not JSON']);
  const passed = [note('before'), long, ...['first', 'duplicate', 'duplicate'].map(note), long, 'not JSON'];
  await expect.poll(echoes).toEqual(passed);
  await release({ text: note('edited') });
  await expect.poll(echoes).toEqual([...passed, note('edited')]);
});

it('passes a WebSocket’s pings during a hold, and abandons what is held at its close', async () => {
  const { tap, socket, sayAll } = await overSocket(false);
  const { add, held } = rulesOf(tap);
  await add('method:hold', 'hold');
  sayAll([note('hold')]);
  await held();
  const pongs = [];
  socket.on('pong', (bytes) => pongs.push(String(bytes))).ping('there?');
  await expect.poll(() => pongs).toContain('there?');
  socket.close(4001);
  expect((await once(socket, 'close'))[0]).toBe(4001);
  await held(0);
});

it('says so when a rule comes too late for a compressed stream', async () => {
  const { tap, echoes, sayAll } = await overSse(true);
  sayAll([note('before')]);
  await expect.poll(echoes).toHaveLength(1);
  await rulesOf(tap).add('method:drop', 'drop');
  sayAll([note('drop')]);
  await expect.poll(echoes).toHaveLength(2);
  expect(JSON.stringify(await (await tap.read()).rows({ filter: 'kind:log' }))).toContain(
    'cannot edit this gzip stream',
  );
});

/** One direction of an exchange, with no socket. */
function flowOf(dir, format, output = new PassThrough()) {
  const interceptor = new TapInterceptor({ tap: 'tap', names: [], clock });
  const interventions = [];
  const rules = interceptor.open({
    request: {
      method: 'POST',
      url: 'http://server/',
      headers: [],
      channel: format === STDIO ? 'stdio' : undefined,
    },
    report: ({ action }) => interventions.push(action),
    note: (title) => interventions.push(title),
  });
  const stream = new FrameStream({ dir, format, rules, log: { record() {}, deliver() {} } }, output);
  return { interceptor, interventions, rules, stream, output };
}

const pieceOf = (bytes) => ({ wire: Buffer.from(bytes), data: Buffer.from(bytes) });
const dropping = (filter) => ({
  rules: [{ id: 'rule', filter, action: 'drop' }],
  holdsDestructiveTools: false,
});
const SSE_HEAD = { lines: [], headers: [['content-type', 'text/event-stream']] };

function cutAt(whole, cuts) {
  const ends = [...cuts.sort((a, b) => a - b), Infinity];
  return ends.map((end, index) => Buffer.from(whole).subarray(ends[index - 1] ?? 0, end));
}

it('drops an event and no other byte, wherever the stream is divided and whenever the rule comes', async () => {
  const dropped = `data: ${note('drop')}\n\n`;
  const start = `: hi\r\n\r\n\nretry: 5\n\nid: 1\r: within\rdata: é\r\rdata: ${note('a')}\r\n\r\ndata: b\n\n`;
  const whole = `${start}${dropped}data: last\n\ndata: cut`;
  await fc.assert(
    fc.asyncProperty(
      fc.uniqueArray(fc.nat(whole.length), { maxLength: 30 }),
      fc.nat(start.length),
      async (cuts, ruleAt) => {
        const { interceptor, stream, output } = flowOf('in', httpResponse(SSE_HEAD, Infinity, false));
        async function* pieces() {
          let offset = 0;
          for (const bytes of cutAt(whole, cuts)) {
            if ((offset += bytes.length) > ruleAt) await interceptor.configure(dropping('method:drop'));
            yield pieceOf(bytes);
          }
        }
        await stream.pass(pieces());
        expect(await text(output.end())).toBe(whole.replace(dropped, ''));
      },
    ),
    { seed: 5 },
  );
});

it('keeps even the chunks of a stream that no rule matches, however they are read', async () => {
  const events = ['a', 'bb', 'ccc', 'd'].map((word) => `data: ${note(word)}\n\n`);
  const whole = `${events.map((event) => `${event.length.toString(16)};x\r\n${event}\r\n`).join('')}0\r\nA: b\r\n\r\n`;
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(fc.nat(whole.length), { maxLength: 9 }), async (cuts) => {
      const { interceptor, stream, output } = flowOf('in', httpResponse(SSE_HEAD, 'chunked', true));
      await interceptor.configure(dropping('method:never'));
      const input = new PassThrough();
      const passed = stream.pass(new HttpReader(input).body('chunked'));
      // A whole event does not wait for the line end of its chunk, and is then sent in a new one.
      const elsewhere = cuts.filter((cut) => !/\n\n\r?$/.test(whole.slice(0, cut)));
      for (const bytes of cutAt(whole, elsewhere)) input.emit('data', bytes);
      await passed;
      expect(await text(output.end())).toBe(whole);
    }),
    { seed: 5 },
  );
});

function lower(limits, changes) {
  const before = { ...limits };
  Object.assign(limits, changes);
  onTestFinished(() => void Object.assign(limits, before));
}

it('reads no further while too much waits, and loses none of it', async () => {
  lower(MAX_WAITING, { bytes: 1000 });
  const { interceptor, rules, stream, output } = flowOf('in', STDIO);
  const { add, held, release } = rulesOf({ interceptor });
  const progress = (step) =>
    JSON.stringify({ method: 'notifications/progress', params: { progressToken: 't', step } });
  const lines = [
    call(1, 'ask', { _meta: { progressToken: 't' } }),
    ...Array.from({ length: 100 }, (_, step) => progress(step)),
  ];
  let readCount = 0;
  await add('"step":0', 'hold');
  rules.see('out', { type: 'line', text: lines.shift() });
  function* pieces() {
    for (; readCount < lines.length; readCount++) yield pieceOf(`${lines[readCount]}\n`);
  }
  const passed = stream.pass(pieces());
  await held();
  expect(readCount).toBeLessThan(20);
  const written = text(output);
  await release('forward');
  await passed;
  output.end();
  expect(await written).toBe(`${lines.join('\n')}\n`);
});

it.each([
  [true, `${note('before')}\n${note('after')}\n`, ['drop']],
  [false, undefined, ['a rule could not act']],
])(
  'lets a line that is too large to read pass only without the gate (%s)',
  async (isGated, expected, reported) => {
    lower(READ_LIMITS, { acted: 200 });
    const whole = `${note('before')}\n${call(1, 'wipe', { padding: 'x'.repeat(700) })}\n${note('after')}\n`;
    for (const cuts of [[], [100, 300, 600], [300]]) {
      const { interceptor, interventions, stream, output } = flowOf('out', STDIO);
      await interceptor.configure({ ...dropping('tool:wipe'), holdsDestructiveTools: isGated });
      await stream.pass(cutAt(whole, cuts).map(pieceOf));
      expect([await text(output.end()), interventions]).toEqual([expected ?? whole, reported]);
    }
  },
);

it('gates the lines of stdio by a listing from before the switch, and keeps an edit to one line', async () => {
  const { tap, echoes, sayAll } = await overStdio();
  const { hub, held, release } = rulesOf(tap);
  const tools = [{ name: 'read', annotations: { readOnlyHint: true } }];
  // The server repeats each line, so the second is its answer to the first.
  sayAll(['{"jsonrpc":"2.0","id":0,"method":"tools/list"}', JSON.stringify({ id: 0, result: { tools } })]);
  await expect.poll(echoes).toHaveLength(2);
  await hub.holdDestructiveTools(true);
  sayAll([`{"hidden":\r${call(1, 'wipe')}\r}`, call(2, 'read')]);
  expect((await held())[0].reason).toContain('carriage return');
  await expect(release({ text: 'two\nlines' })).rejects.toThrow('one line');
  await release({ text: '{\n  "n": 1.50\n}' });
  await expect.poll(() => echoes().slice(2)).toEqual([call(2, 'read'), '{"n":1.50}']);
});
