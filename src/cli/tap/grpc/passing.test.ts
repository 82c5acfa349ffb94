/** With no rule, a client gets through the tap what it gets directly. */
import { once } from 'node:events';
import { constants } from 'node:http2';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { startMock } from '../../../../e2e/servers/http/mock';
import { serve } from '../../../../e2e/support/in-process/engine';
import { GRPC, http2Client, startHttp2 } from '../../../../e2e/support/tap/grpc-clients';
import { tapped } from '../../../../e2e/support/tap/http-tap';
import { rulesOf } from '../../../../e2e/support/tap/rules';
import { withPrefix } from '../../../core/grpc/messages';

const GET = '/lf.a2a.v1.A2AService/GetTask';
const SUBSCRIBE = '/lf.a2a.v1.A2AService/SubscribeToTask';
const ASKED = Buffer.from(withPrefix(Buffer.from('\x12\x02t1')));
/** A task, with a field that A2A does not have. */
const TASK = Buffer.from('\x0a\x02t1\x50\x2a');
const EVENT = withPrefix(Buffer.concat([Buffer.of(0x0a, TASK.length), TASK]));

function respond(stream, body, trailers, head = {}) {
  stream.respond({ 'content-type': 'application/grpc', ...head }, { waitForTrailers: true, sendDate: false });
  stream.on('wantTrailers', () => stream.sendTrailers(trailers));
  if (trailers) stream.end(body);
  else return new Promise((resolve) => stream.write(body, resolve));
}

const OK = { 'grpc-status': '0' };
const whole = (head) => (stream) => stream.respond(head, { endStream: true, sendDate: false });
const ANSWERS = {
  metadata: (stream) =>
    respond(stream, withPrefix(TASK), { ...OK, 'cost-bin': 'AAE' }, { via: ['one', 'two'] }),
  compressed: (stream) => respond(stream, withPrefix(gzipSync(TASK), true), OK, { 'grpc-encoding': 'gzip' }),
  'trailers-only': whole({
    'content-type': 'application/grpc',
    'grpc-status': '5',
    'grpc-message': 'g%C3%B4ne',
  }),
  'late error': (stream) => respond(stream, withPrefix(TASK), { 'grpc-status': '13' }),
  'no status': (stream) => respond(stream, withPrefix(TASK), {}),
  'cut off': (stream) => respond(stream, withPrefix(TASK).subarray(0, 7), OK),
  'not protobuf': (stream) => respond(stream, withPrefix(Buffer.of(0xff)), OK),
  gateway: (stream) => respond(stream, 'Bad gateway', {}, { ':status': 502, 'content-type': 'text/plain' }),
  refused: (stream) => stream.close(constants.NGHTTP2_REFUSED_STREAM),
  reset: (stream) => respond(stream, withPrefix(TASK)).then(() => stream.close(constants.NGHTTP2_CANCEL)),
};

it.each([[[]], [['method:other => drop']]])(
  'passes each kind of answer, with the rules %j',
  async (faults) => {
    const asked = [];
    const tap = await tapped(
      startHttp2(async (stream, headers) => {
        const pieces = [];
        await once(
          stream.on('data', (bytes) => pieces.push(bytes)),
          'end',
        );
        asked.push([{ ...headers, ':authority': 'its own' }, Buffer.concat(pieces)]);
        ANSWERS[headers.answer](stream);
      }),
      faults,
    );
    const clients = [http2Client(tap.server), http2Client(tap.url)];
    for (const answer of Object.keys(ANSWERS)) {
      const headers = { ...GRPC, answer, 'grpc-timeout': '5S', 'trace-bin': ['AA', 'AQ'] };
      const [direct, passed] = await Promise.all(clients.map((ask) => ask(GET, ASKED, headers).ended));
      expect([answer, passed, asked.pop()]).toEqual([answer, direct, asked.pop()]);
    }
  },
);

it('passes a cancel on, and ends a call whose agent has gone', async () => {
  const streams = [];
  const agent = await startHttp2((stream) => (streams.push(stream.resume()), respond(stream, EVENT)));
  const tap = await tapped(agent);
  const ask = http2Client(tap.url);
  const [cancelled, left, lost] = [ask, http2Client(tap.url), ask];

  let call = cancelled(SUBSCRIBE, ASKED);
  await call.data();
  call.stream.close(constants.NGHTTP2_CANCEL);
  await once(streams[0], 'close');
  await left(SUBSCRIBE, ASKED).data();
  left.session.destroy();
  await once(streams[1], 'close');
  expect(streams.map(({ rstCode }) => rstCode)).toEqual([8, 8]);

  call = lost(SUBSCRIBE, ASKED);
  await call.data();
  agent.drop();
  expect((await call.ended).trailers).toMatchObject({ 'grpc-status': '14' });
  await ask(SUBSCRIBE, ASKED).data();
  agent.close();
  await expect
    .poll(async () => decodeURIComponent((await ask(GET, ASKED).ended).head['grpc-message']))
    .toMatch(/The Wirelens tap got no answer from .*refused/i);
});

it('lets a client that does not read slow its own call, and no other', async () => {
  const large = withPrefix(Buffer.alloc(1 << 16));
  let sent = 0;
  const tap = await tapped(
    startHttp2(async (stream, { ':path': path }) => {
      if (path === GET) return respond(stream, withPrefix(TASK), OK);
      await respond(stream, EVENT);
      for (; sent < 100; sent++) await new Promise((resolve) => stream.write(large, resolve));
      stream.close();
    }),
  );
  const ask = http2Client(tap.url);
  const flood = ask('/other.Service/Flood', ASKED);
  flood.stream.pause();
  for (let before; before !== sent;) {
    before = sent;
    for (let trip = 0; trip < 3; trip++) expect((await ask(GET, ASKED).ended).trailers).toEqual(OK);
  }
  expect(sent).toBeLessThan(40);
  flood.stream.resume();
  await expect.poll(() => flood.got.body.length).toBe(EVENT.length + 100 * large.length);
});

it('passes a stream each way for another service, whatever the rules', async () => {
  const tap = await tapped(
    startHttp2((stream) => (stream.respond(GRPC), stream.pipe(stream))),
    [' => drop'],
  );
  await rulesOf(tap).hub.holdDestructiveTools(true);
  const ask = http2Client(tap.url);
  const call = ask('/grpc.reflection.v1.ServerReflection/ServerReflectionInfo');
  call.stream.write(ASKED);
  await call.data();
  call.stream.end(ASKED);
  expect((await call.ended).body).toBe(ASKED.toString('latin1').repeat(2));
  const { head } = await ask('/mcp', '{"method":"tools/call"}').ended;
  expect(head).toMatchObject({ 'grpc-status': '3' });
});

it('guards HTTP/2 as it does HTTP/1.1, and passes what is not gRPC', async () => {
  const server = await serve(startMock((_, response) => response.end('plain')));
  const tap = await tapped(server);
  const ask = http2Client(tap.url);
  for (const foreign of [{ ':authority': 'shop.example' }, { origin: 'https://shop.example' }]) {
    const { head } = await ask(GET, ASKED, { ...GRPC, ...foreign }).ended;
    expect(head).toMatchObject({ ':status': 403, 'grpc-status': '7' });
    expect((await ask('/mcp', '{}', foreign).ended).head[':status']).toBe(403);
  }
  expect(server.received).toEqual([]);
  expect(await ask('/mcp', '{}', {}).ended).toMatchObject({ head: { ':status': 200 }, body: 'plain' });

  // Its first byte could still be that of HTTP/2.
  const socket = connect(Number(tap.url.port), '127.0.0.1');
  await new Promise((resolve) => socket.write('P', resolve));
  await ask('/mcp', '{}', {}).ended;
  socket.write('UT /mcp HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n');
  expect(await text(socket)).toMatch(/^HTTP\/1.1 200[^]*plain/);
});
