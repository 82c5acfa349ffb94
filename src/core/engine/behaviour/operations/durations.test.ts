import { expect, it } from 'vitest';
import {
  startA2aAgent,
  startModernMcp,
  startSessionMcp,
  startSocketMcp,
  startSseMcp,
  stdioMcp,
} from '../../../../../e2e/servers';
import { connected, connectedToMock, connectedToProcess } from '../../../../../e2e/support/in-process/engine';
import { agentMock, event, json, mcpMock, openStream, task } from '../../../../../e2e/support/wire';

async function lineOf(engine, by, name) {
  const ask = () => engine.statistics({ by, offset: 0, limit: 99 });
  await expect.poll(async () => (await ask()).unread).toBe(0);
  return (await ask()).lines.find((line) => line.name === name);
}

it('gives a call one duration, from its first request to its last answer, in every view', async () => {
  const { engine, run, until, clock, shown } = await connected(startModernMcp());
  // Time passes between asking and sending.
  const now = clock.now;
  let lag = 0;
  clock.now = () => now() + (lag += 3);
  const id = await run('confirm');
  await until(id, { state: 'input-required' });
  clock.skip(5000);
  engine.approve(id, json({ value: 'go' }));
  await until(id, { state: 'completed' });

  const rows = await shown(`task:${id} method:tools/call`);
  const expected = rows.at(-1).at - rows[0].at;
  const card = engine.card(id);
  const [lane] = (await engine.lanes({ offset: 0, limit: 1, columns: 100 })).lanes;
  const { call } = await engine.rowContext(rows[0].row);
  expect([card.until - card.trail[0].at, lane.until - lane.from, call?.duration]).toEqual([
    expected,
    expected,
    expected,
  ]);
  expect((await lineOf(engine, 'tool', 'confirm')).duration.p50 / expected).toBeCloseTo(1, 2);
  const exported = await new Response(await engine.exported({ format: 'otlp' })).json();
  const [span] = exported.resourceSpans[0].scopeSpans[0].spans;
  expect(Number(BigInt(span.endTimeUnixNano) - BigInt(span.startTimeUnixNano)) / 1e6).toBeCloseTo(
    expected,
    2,
  );
});

it.each([
  ['no response', (_, res) => res.destroy()],
  ['a gateway’s timeout', (_, res) => res.writeHead(504).end('upstream timed out')],
  ['a page', (_, res) => res.writeHead(200, { 'content-type': 'text/html' }).end('<p>Hello')],
])('counts but does not time a call that got %s', async (_, answer) => {
  const { engine, run, until } = await connectedToMock(mcpMock({ 'tools/call': answer }));
  await until(await run(), { state: 'failed' });
  const untimed = { count: 1, errors: 1, duration: undefined };
  expect(await lineOf(engine, 'tool', 'probe')).toMatchObject(untimed);
  expect(await lineOf(engine, 'method', 'tools/call')).toMatchObject(untimed);
});

it('does not time an agent’s stream that ended before its task did', async () => {
  const mock = agentMock({
    SendStreamingMessage: ({ body }, res) =>
      openStream(res).end(event({ id: body.id, result: { task: task('WORKING') } })),
    SubscribeToTask: (_, res) => openStream(res),
    GetTask: () => {},
  });
  const { engine, connection, message, rows } = await connectedToMock(mock, { path: '' });
  await message(connection, 'hello');
  await expect.poll(() => rows('kind:close')).toHaveLength(1);
  expect(await lineOf(engine, 'method', 'SendStreamingMessage')).toMatchObject({
    count: 1,
    duration: undefined,
  });
});

it.each([
  ['stdio', () => connectedToProcess(stdioMcp())],
  ['WebSocket', () => connected(startSocketMcp())],
  ['HTTP+SSE', () => connected(startSseMcp())],
  ['a session', () => connected(startSessionMcp())],
  ['2026-07-28', () => connected(startModernMcp())],
])(
  'counts as open only the calls that run, over %s',
  async (_, start) => {
    const { engine, run, until } = await start();
    const open = () => engine.totals().openRequests;
    await expect.poll(open).toBe(0);
    const ids = [
      await run('slow', { steps: 500, stepMs: 20 }),
      await run('slow', { steps: 500, stepMs: 20 }),
    ];
    await expect.poll(open).toBe(2);
    for (const id of ids) engine.cancel(id);
    for (const id of ids) await until(id, { state: 'canceled' });
    await expect.poll(open).toBe(0);
  },
  30_000,
);

it('counts an agent’s stream as open until it ends', async () => {
  const { engine, connection, message, until } = await connected(startA2aAgent());
  const id = await message(connection, 'slow 500 20');
  await until(id, { state: 'working' });
  expect(engine.totals().openRequests).toBe(1);
  engine.cancel(id);
  await expect.poll(() => engine.totals().openRequests).toBe(0);
});
