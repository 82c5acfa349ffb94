/** Cancel on a tapped MCP call, between the official SDKs' clients and servers. */
import { PassThrough } from 'node:stream';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, it } from 'vitest';
import { startMock, startModernMcp, startSessionMcp } from '../../../../e2e/servers';
import { tapped as tappedServer } from '../../../../e2e/support/tap/http-tap';
import { connect, overHttp, overStdio, TRANSPORTS } from '../../../../e2e/support/tap/sdk-clients';
import {
  call,
  key,
  modernRequest,
  MODERN,
  progress,
  result,
} from '../../../../e2e/support/transcripts/mcp-conversations';

const POLL = { interval: 5 };
const CANCELLED = { code: -32800 };
const session = (options) => overHttp(() => startSessionMcp(options), StreamableHTTPClientTransport);

async function tappedClient(name, open) {
  const tapped = await connect(name, open);
  const app = tapped.follow();
  await expect.poll(() => app.engine.connections(), POLL).toHaveLength(1);
  const newest = () => app.engine.cards(0, 1).cards[0];
  /** Cancels the operation of this number as the card's button does, once it is `ready`. */
  async function cancel(count, ready = {}) {
    await expect.poll(() => app.engine.operations(), POLL).toHaveLength(count);
    await expect.poll(newest, POLL).toMatchObject(ready);
    const { id } = newest();
    app.engine.cancel(id);
    return id;
  }
  async function expectLegal(id) {
    await expect.poll(() => app.operation(id).state, POLL).toBe('canceled');
    expect(await tapped.sum(1)).toBe('2');
    await expect.poll(() => newest().state, POLL).toBe('completed');
    expect([tapped.errors, app.engine.findings(), await app.rows('is:error')]).toEqual([[], [], []]);
  }
  return { ...tapped, ...app, callTool: tapped.call, cancel, expectLegal };
}

it.each([
  ...Object.entries(TRANSPORTS),
  ['2026-07-28 on stdio', overStdio({ version: MODERN })],
  ['plain JSON', session({ json: true })],
  ['2025-03-26', session({ version: '2025-03-26', resumable: true })],
])('stops the server, tells the client once, and leaves the session usable: %s', async (name, open) => {
  const { server, callTool, cancel, expectLegal, card } = await tappedClient(name, open);
  const stopped = async () => server?.stopped ?? JSON.parse(await callTool('stopped', {}));
  let steps = 0;
  const running = callTool('slow', { steps: 600, stepMs: 10 }, { onprogress: () => steps++ });
  const hasStarted = () => steps > 0 || server?.received.some(({ body }) => body?.params?.name === 'slow');
  await expect.poll(hasStarted, POLL).toBe(true);
  const id = await cancel(1);
  await expect(running).rejects.toMatchObject(CANCELLED);
  await expectLegal(id);
  expect(card(id)).toMatchObject({ controls: { effects: {} }, actions: [{ outcome: 'delivered' }] });
  const notices = server?.received.filter(({ body }) => body?.method === 'notifications/cancelled');
  if (server) expect(notices).toHaveLength(name === MODERN ? 0 : 1);
  await expect.poll(stopped, POLL).toEqual([{ tool: 'slow' }]);
});

it.each([
  ['plain JSON', session({ json: true })],
  ['HTTP+SSE', TRANSPORTS['HTTP+SSE']],
])(
  'answers the client and tells the server nothing, wherever a rule has left the call: %s',
  async (name, open) => {
    const { server, callTool, cancel, expectLegal, add, held } = await tappedClient(name, open);
    let count = 0;
    for (const dir of ['out', 'in'])
      for (const action of ['hold', 'drop', 'delay 60000']) {
        await add(`tool:add dir:${dir}`, action, 1);
        const waiting = callTool('add', { a: 7, b: 7 });
        const id = await cancel(++count, {
          controls: { effects: { cancel: expect.stringContaining('only if') } },
        });
        await expect(waiting).rejects.toMatchObject(CANCELLED);
        await held(0);
        await expectLegal(id);
        count++;
      }
    const bodies = server.received.map(({ body }) => body);
    expect(bodies.filter((body) => body?.params?.arguments?.a === 7)).toHaveLength(3);
    expect(bodies.filter((body) => body?.method === 'notifications/cancelled')).toEqual([]);
  },
);

it('says so if the client’s stream has ended, and claims no cancel', async () => {
  const { callTool, cancel, add, until, notes } = await tappedClient('ended', session());
  await add('tool:add dir:in', 'drop', 1);
  callTool('add', { a: 7, b: 7 }).catch(() => {});
  await until(await cancel(1, { state: 'unknown' }), { state: 'unknown', actions: [{ outcome: 'failed' }] });
  expect((await notes()).at(-1)).toMatch(/not cancelled.*no open stream/);
});

it.each([
  ['its answer', result(1), /ended already|no longer knows/, 1],
  ['an answer too large to read', result(1, { text: 'x'.repeat(1.1e6) }), /may be the answer/, 1],
  ['progress', progress('p'), /^undefined$/, 2],
])('gives the client one answer if %s is half passed', async (_, message, outcome, events) => {
  const stream = new PassThrough();
  const tap = await tappedServer(
    startMock(({ body }, response) =>
      body.id
        ? stream.pipe(response.writeHead(200, { 'content-type': 'text/event-stream' }))
        : response.end(),
    ),
  );
  const half = `data: ${JSON.stringify(message)}`.slice(0, -1);
  stream.write(half);
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(tap.url, { method: 'POST', headers, body: JSON.stringify(call(1, 'p')) });
  let got = '';
  let cancelling: Promise<unknown> | undefined;
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    if ((got += text).length !== half.length) continue;
    cancelling = tap.interceptor.cancel('1', '1').catch((error: Error) => error.message);
    stream.end('}\n\n');
  }
  expect(String(await cancelling)).toMatch(outcome);
  expect([got.match(/"id":1/g).length, got.match(/^data:/gm).length]).toEqual([1, events]);
});

it('answers on the stream with which the client has resumed its call', async () => {
  const { server, callTool, cancel, expectLegal, capture } = await tappedClient(
    'resumed',
    session({ resumable: true }),
  );
  const running = callTool('hang_up', { afterMs: 60_000 }, { onprogress() {} });
  const records = () => Array.from({ length: capture.length }, (_, index) => capture.at(index).record);
  function isResumed() {
    const resumption = records().find(({ headers }) => /last-event-id/i.test(String(headers)));
    return records().some(({ type, exchange }) => type === 'response' && exchange === resumption?.exchange);
  }
  await expect.poll(isResumed, POLL).toBe(true);
  const id = await cancel(1);
  await expect(running).rejects.toMatchObject(CANCELLED);
  await expect.poll(() => server.stopped, POLL).toHaveLength(1);
  await expectLegal(id);
});

it('cancels a task in the client’s name, which the client learns from its next poll', async () => {
  const { tap, server, cancel, engine, until } = await tappedClient(
    MODERN,
    overHttp(startModernMcp, StreamableHTTPClientTransport),
  );
  async function ask(id, method, params) {
    const response = await fetch(tap.url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        'mcp-protocol-version': MODERN,
        'mcp-method': method,
        'mcp-name': params.name ?? params.taskId,
      },
      body: JSON.stringify(modernRequest(id, method, params, { extensions: { [key('tasks')]: {} } })),
    });
    return (await response.json()).result;
  }
  const { taskId } = await ask(1, 'tools/call', { name: 'job', arguments: { stepMs: 60_000 } });
  const id = await cancel(1, { taskId });
  await expect.poll(() => server.stopped, POLL).toEqual([{ tool: 'job' }]);
  expect(await ask(2, 'tasks/get', { taskId })).toMatchObject({ status: 'cancelled' });
  await until(id, { state: 'canceled', actions: [{ outcome: 'confirmed' }] });
  expect(engine.findings()).toEqual([]);
  expect(engine.card(id).steppedIn.text).toMatch(/cancelled the job request/);
});
