import { Client, SSEClientTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as OlderTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { WebSocketClientTransport } from '@modelcontextprotocol/sdk/client/websocket.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, it, onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { everythingStdio, startModernMcp, startSessionMcp } from '../../../../e2e/servers';
import { connected, connectedToProcess, startEngine } from '../../../../e2e/support/in-process/engine';
import { expectNoNewError, fileOf, mockOf } from '../../../../e2e/support/in-process/mock';
import { tapped } from '../../../../e2e/support/tap/http-tap';
import { json } from '../../../../e2e/support/wire';
import { INTERRUPTION_MS } from '../options';

const INFO = { name: 'someone-else', version: '1' };
const ASKS = { capabilities: { elicitation: { form: {} } } };
const MODERN = { versionNegotiation: { mode: { pin: '2026-07-28' } } };
const textOf = ({ content }) => content[0].text;

async function open(client, transport) {
  await client.connect(transport);
  onTestFinished(() => client.close());
  return client;
}

const overHttp = (url, options) =>
  open(new Client(INFO, options), new StreamableHTTPClientTransport(new URL(url)));

it('serves a stdio session of server-everything to the official clients on every other transport', async () => {
  async function work({ engine, connection, call, until, card }) {
    const task = await call(connection, 'simulate-research-query', { topic: 'python', ambiguous: true });
    await until(await call(connection, 'get-sum', { a: 2, b: 3 }), { state: 'completed' });
    const long = await call(connection, 'trigger-long-running-operation', { duration: 0.03, steps: 3 });
    await until(long, { state: 'completed' });
    await expect.poll(() => card(task).question).toMatchObject({ type: 'form' });
    engine.approve(task, json({ interpretation: 'snake' }));
    await until(task, { state: 'completed', output: expect.stringContaining('python (snake)') });
  }
  const real = await connectedToProcess(everythingStdio({ hurried: true }));
  real.clock.hurry(1000);
  await expect
    .poll(() => real.engine.catalog(real.connection).tools.map(({ name }) => name))
    .toContain('simulate-research-query');
  await work(real);
  // The official client would wait a real second between its polls.
  const file = Buffer.from(await fileOf(real.engine))
    .toString()
    .replaceAll('pollInterval\\":1000', 'pollInterval\\":1');
  const { url, misses } = await mockOf(file);

  vi.stubGlobal('WebSocket', WebSocket);
  onTestFinished(() => void vi.unstubAllGlobals());
  const clients = [
    await overHttp(url, { versionNegotiation: { mode: 'auto' } }),
    await open(new Client(INFO), new SSEClientTransport(new URL(url))),
    await open(new OlderClient(INFO), new WebSocketClientTransport(new URL(url.replace('http', 'ws')))),
  ];
  await Promise.all(
    clients.map(async (client) => {
      expect((await client.listTools()).tools.map(({ name }) => name)).toContain('get-sum');
      const sum = await client.callTool({ name: 'get-sum', arguments: { b: 3, a: 2 }, _meta: { trace: 1 } });
      expect(textOf(sum)).toBe('The sum of 2 and 3 is 5.');
    }),
  );

  const older = await open(new OlderClient(INFO, ASKS), new OlderTransport(new URL(url)));
  const steps = [];
  const long = { name: 'trigger-long-running-operation', arguments: { duration: 0.03, steps: 3 } };
  await older.callTool(long, undefined, { onprogress: ({ progress }) => steps.push(progress) });
  expect(steps).toEqual([1, 2, 3]);
  older.setRequestHandler(ElicitRequestSchema, () => ({
    action: 'accept',
    content: { interpretation: 'snake' },
  }));
  const research = { name: 'simulate-research-query', arguments: { topic: 'python', ambiguous: true } };
  const seen = [];
  for await (const message of older.experimental.tasks.callToolStream(research, undefined, { task: {} }))
    seen.push(message);
  expect(seen.at(-1)).toMatchObject({
    result: { content: [{ text: expect.stringContaining('python (snake)') }] },
  });

  const own = startEngine();
  own.clock.hurry(100, 250);
  await work({ ...own, connection: await own.connect(url) });
  expect(misses).toEqual([]);
  await expectNoNewError(own.engine, real.engine);

  await expect(overHttp(url, MODERN)).rejects.toThrow(/2026-07-28/);
  await expect(older.callTool({ name: 'get-sum', arguments: { a: 2, b: 4 } })).rejects.toThrow(
    'Not in the recording: tools/call get-sum. The nearest recorded call is tools/call get-sum {"arguments":{"a":2,"b":3}}. This one differs: arguments.b is 4, but was 3.',
  );
});

it.each([
  ['a request of the server’s', startSessionMcp, {}],
  ['another round', () => startModernMcp({ modernOnly: true }), MODERN],
])('waits for an approval that is asked by %s, and takes the branch of the answer', async (_, start, era) => {
  const real = await connected(start());
  for (const answer of [
    (id) => real.engine.approve(id, json({ value: 'ship' })),
    (id) => real.engine.decline(id),
  ]) {
    const id = await real.run('confirm');
    await real.until(id, { state: 'input-required' });
    answer(id);
    await real.until(id, { state: 'completed' });
  }
  const { url } = await mockOf(await fileOf(real.engine, 'har'));

  async function confirm(answer) {
    const client = new Client(INFO, { ...ASKS, ...era });
    client.setRequestHandler('elicitation/create', () => answer);
    await open(client, new StreamableHTTPClientTransport(new URL(url)));
    return client.callTool({ name: 'confirm' }).then(textOf, ({ message }) => message);
  }
  const accept = (value) => ({ action: 'accept', content: { value } });
  expect(await Promise.all([{ action: 'decline' }, accept('ship'), accept('sink')].map(confirm))).toEqual([
    'not approved: decline',
    'approved: ship',
    expect.stringMatching(/Not in the recording.*content\.value is "sink", but was "ship"/),
  ]);
});

it('plays a task of 2026-07-28, and cancels one', async () => {
  async function startJob({ connection, call, until, clock }) {
    clock.hurry(500);
    const id = await call(connection, 'job', { steps: 1, stepMs: 1 });
    await until(id, { state: 'input-required' });
    return id;
  }
  async function approve(app) {
    const id = await startJob(app);
    app.engine.approve(id, json({ value: 'go' }));
    await app.until(id, { state: 'completed', output: expect.stringContaining('approved: go') });
  }
  const real = await connected(startModernMcp());
  await approve(real);
  const { url, misses } = await mockOf(await fileOf(real.engine));

  const engine = startEngine();
  const own = { ...engine, connection: await engine.connect(url) };
  const canceled = await startJob(own);
  await approve(own);
  own.engine.cancel(canceled);
  await own.until(canceled, { state: 'canceled', actions: [{ outcome: 'confirmed' }] });
  expect(misses).toEqual([]);
  await expectNoNewError(own.engine, real.engine);
  await expect(
    (await overHttp(url)).callTool({ name: 'job', arguments: { steps: 1, stepMs: 1 } }),
  ).rejects.toThrow('It was recorded in MCP 2026-07-28, and runs as a task.');
});

it.each([
  ['2026-07-28', () => startModernMcp({ modernOnly: true }), {}],
  ['2025-11-25', startSessionMcp, MODERN],
])('gives plain answers that were recorded in %s to a client of the other era', async (_, start, era) => {
  const real = await connected(start());
  await real.until(await real.run('add', { a: 2, b: 3 }), { state: 'completed' });
  await real.until(await real.run('confirm'), { state: 'input-required' });
  const { url, misses } = await mockOf(await fileOf(real.engine), { offersModern: true });

  const client = await overHttp(url, { ...ASKS, ...era });
  expect(client.getServerVersion().name).toBe(real.view().identity.name);
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('add');
  const { content, structuredContent } = await client.callTool({ name: 'add', arguments: { a: 2, b: 3 } });
  expect([content, structuredContent]).toEqual([[{ type: 'text', text: '5' }], { sum: 5 }]);
  expect(misses).toEqual([]);
  await expect(client.callTool({ name: 'confirm' })).rejects.toThrow('asks the client a question');

  const own = startEngine();
  const connection = await own.connect(url, [], { version: era === MODERN ? '2026-07-28' : '2025-06-18' });
  await own.until(await own.call(connection, 'add', { a: 2, b: 3 }), { state: 'completed' });
  await expectNoNewError(own.engine, real.engine);
});

it('gives each client without a session the repeated answers from the first, and the notices that it listens for', async () => {
  const _meta = { 'io.modelcontextprotocol/protocolVersion': '2026-07-28' };
  const complete = { resultType: 'complete', ttlMs: 0, cacheScope: 'private' };
  const capabilities = { tools: { listChanged: true } };
  const log = [
    { id: 0, method: 'server/discover', params: { _meta } },
    { id: 0, result: { ...complete, supportedVersions: ['2026-07-28'], capabilities } },
    ...[1, 2, 3].flatMap((id) => [
      { id, method: 'tools/call', params: { name: 'count', _meta } },
      { id, result: { ...complete, content: [{ type: 'text', text: String(id) }] } },
    ]),
    { method: 'notifications/tools/list_changed' },
  ];
  const { url } = await mockOf(log.map((one) => JSON.stringify({ jsonrpc: '2.0', ...one })).join('\n'));
  async function count(client) {
    let counted = '';
    while (counted.length < 4) counted += textOf(await client.callTool({ name: 'count' }));
    return counted;
  }
  const testRun = () => overHttp(url, MODERN).then(count);
  expect(await Promise.all([testRun(), testRun(), testRun()])).toEqual(['1233', '1233', '1233']);

  const [listener, onChange] = [await overHttp(url, MODERN), vi.fn()];
  listener.setNotificationHandler('notifications/tools/list_changed', onChange);
  await listener.listen({ toolsListChanged: true });
  expect(await count(listener)).toBe('1233');
  await expect.poll(() => onChange).toHaveBeenCalledTimes(2);
});

it('leaves out a call that a fault answered', async () => {
  const tap = await tapped(startSessionMcp(), ['tool:add => error -32603 once']);
  const add = (client) =>
    client.callTool({ name: 'add', arguments: { a: 2, b: 3 } }).then(textOf, () => 'failed');
  const first = await overHttp(tap.url);
  expect([await add(first), await add(first)]).toEqual(['failed', '5']);
  const { url, remarks } = await mockOf(await fileOf(await tap.read()));
  expect(remarks).toEqual(['Left out 1 call that Wirelens had changed, answered or failed.']);
  expect(await add(await overHttp(url))).toBe('5');
});

it('keeps the pace of a tapped call, stops at a cancel, and says where the recording ends', async () => {
  const tap = await tapped(startSessionMcp());
  const slow = { name: 'slow', arguments: { steps: 600, stepMs: 20 } };
  const [stop, first] = [new AbortController(), await overHttp(tap.url)];
  const onprogress = ({ progress }) => progress === 3 && stop.abort();
  await expect(first.callTool(slow, { signal: stop.signal, onprogress })).rejects.toThrow(/abort/i);
  const real = tap.watch();
  await expect.poll(() => real.operations()).toMatchObject([{ state: 'canceled' }]);

  const timers = new Map();
  const after = (milliseconds, fire) => (timers.set(fire, milliseconds), () => timers.delete(fire));
  const fireNext = async () => {
    await expect.poll(() => timers.size).toBe(1);
    const [[fire, milliseconds]] = timers;
    timers.delete(fire);
    now += milliseconds;
    fire();
    return milliseconds;
  };
  let now = 0;
  const clock = { now: () => now, after, nextTask: async () => {} };
  const { url } = await mockOf(await fileOf(real), { clock, pace: 'recorded' });
  const connecting = overHttp(url);
  await fireNext();
  const client = await connecting;

  const again = new AbortController();
  const canceled = client.callTool(slow, { signal: again.signal, onprogress: () => again.abort() });
  expect(await fireNext()).toBeGreaterThan(15);
  await expect(canceled).rejects.toThrow(/abort/i);
  await expect.poll(() => timers.size).toBe(0);

  const uncanceled = client.callTool(slow);
  while ((await fireNext()) !== INTERRUPTION_MS);
  await expect(uncanceled).rejects.toThrow('the recorded call was canceled');
});
