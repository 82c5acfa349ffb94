import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { startSessionMcp } from '../../../e2e/servers';
import { tapped } from '../../../e2e/support/tap/http-tap';
import { bind } from '../companion/listen';
import { SPAN_QUEUE, SpanQueue } from './span-queue';
import { SpanSender } from './span-sender';
import { streamSpans } from './stream-spans';

const [TRACE, PARENT] = ['4bf92f3577b34da6a3ce929d0e0e4736', '00f067aa0ba902b7'];
const TOKEN = 'sk-live-Zq81xW3vB7nM2kL9';
const USUAL = { ...SPAN_QUEUE };

afterEach(() => {
  Object.assign(SPAN_QUEUE, USUAL);
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

/** A client, through a tap whose spans go to a collector that answers with this status, or else never. */
async function start(status) {
  const received = [];
  const collector = createServer(async (request, response) => {
    received.push({ headers: request.headers, body: (await buffer(request)).toString('latin1') });
    if (status) response.writeHead(status).end();
  });
  const url = new URL('/v1/traces', await bind(collector, 0));
  onTestFinished(() => collector.close().closeAllConnections());
  const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const tap = await tapped(startSessionMcp());
  const flush = streamSpans(tap.log, { url }, (...given) => new SpanSender(...given));
  const client = new Client({ name: 'someone-else', version: '1' });
  const requestInit = { headers: { Authorization: `Bearer ${TOKEN}` } };
  await client.connect(new StreamableHTTPClientTransport(tap.url, { requestInit }));
  async function finish(deadline = new AbortController().signal) {
    await client.close();
    tap.log.end();
    await flush(deadline);
    return stderr.mock.calls.map(([line]) => line.replace(url.origin, 'URL'));
  }
  const add = (_meta) => client.callTool({ name: 'add', arguments: { a: 2, b: 3 }, _meta });
  return { client, add, received, finish, sent: () => received.map(({ body }) => body).join('') };
}

it('streams each call once, masked and under its caller’s span', async () => {
  vi.stubEnv('OTEL_EXPORTER_OTLP_HEADERS', 'x-key=ours');
  const { client, add, received, sent, finish } = await start(200);
  await add({ traceparent: `00-${TRACE}-${PARENT}-01` });
  await expect.poll(sent).toContain('tools/call add');
  await client.readResource({ uri: `file:///${TOKEN}/notes` }).catch(() => {});
  await client.readResource({ uri: 'postgres://ann:plum4tree@db/orders?key=fig9jam' }).catch(() => {});
  await add({ traceparent: `00-${TRACE}-${PARENT}-01`, tracestate: `vendor=${TOKEN}` });
  expect(await finish()).toEqual([]);

  // In protobuf: the trace's id, the span's own, its parent's, its name, and the kind CLIENT.
  const hex = Buffer.from(sent(), 'latin1').toString('hex');
  const name = Buffer.from('tools/call add').toString('hex');
  expect(hex).toMatch(new RegExp(`0a10${TRACE}1208.{16}2208${PARENT}2a0e${name}3003`));
  expect(sent().split('tools/call add')).toHaveLength(3);
  expect(sent()).toMatch(/file:\/\/\/MASKED-\d\**\/notes/);
  expect(sent()).toMatch(/ann:MASKED[^]*vendor=MASKED/);
  expect(sent()).not.toMatch(new RegExp(`${TOKEN}|plum4tree|fig9jam`));
  expect(received[0].headers).toMatchObject({ 'content-type': 'application/x-protobuf', 'x-key': 'ours' });
});

it('says once that spans are refused, and keeps another collector’s key to itself', async () => {
  vi.stubEnv('OTEL_EXPORTER_OTLP_ENDPOINT', 'https://other.example');
  vi.stubEnv('OTEL_EXPORTER_OTLP_HEADERS', 'x-key=theirs');
  const { add, received, finish } = await start(404);
  await add();
  await expect.poll(() => received).not.toEqual([]);
  await add();
  expect(await finish()).toEqual([
    'wirelens: Spans cannot be sent to URL: it answered 404 Not Found. Those are dropped. Traffic still passes.\n',
    'wirelens: 2 spans did not reach URL.\n',
  ]);
  expect([received[0].headers['x-key'], process.env.OTEL_EXPORTER_OTLP_HEADERS]).toEqual([
    undefined,
    'x-key=theirs',
  ]);
});

it('lets traffic pass, and the tap end, while the collector hangs', async () => {
  const { add, received, finish } = await start();
  await add();
  await expect.poll(() => received).not.toEqual([]);
  expect((await add()).structuredContent).toEqual({ sum: 5 });
  expect(await finish(AbortSignal.timeout(0))).toEqual([expect.stringMatching(/spans? did not reach URL: /)]);
});

it('loses nothing to a slow collector, and only the oldest to one that is down', async () => {
  Object.assign(SPAN_QUEUE, { size: 3, batch: 1, retryMs: 0 });
  let [arrived, isDown] = ['', false];
  const queue = new SpanQueue(
    async ([span]) => {
      await new Promise(setImmediate);
      if (isDown) throw new Error('down');
      arrived += span;
    },
    () => {},
  );
  for (const span of 'abcdefgh') await queue.add([span]);
  await queue.drained();
  isDown = true;
  for (const span of '12345678') await queue.add([span]);
  isDown = false;
  await queue.drained();
  expect([arrived, queue.unsent]).toEqual(['abcdefgh1678', 4]);
});
