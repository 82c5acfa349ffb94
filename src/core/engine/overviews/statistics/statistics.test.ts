import { describe, expect, it } from 'vitest';
import {
  startA2aAgent,
  startModernMcp,
  startSessionMcp,
  startSocketMcp,
  startSseMcp,
} from '../../../../../e2e/servers';
import { TARGETS } from '../../../../../e2e/servers/a2a/targets';
import { connectTo } from '../../../../../e2e/support/in-process/a2a';
import { connected, connectedToMock, tryMock } from '../../../../../e2e/support/in-process/engine';
import { signedIn } from '../../../../../e2e/support/in-process/protected-server';
import { json, mcpMock } from '../../../../../e2e/support/wire';

async function linesBy(engine, by, order?) {
  const ask = () => engine.statistics({ by, order, offset: 0, limit: 99 });
  await expect.poll(async () => (await ask()).unread).toBe(0);
  return (await ask()).lines;
}

const lineOf = async (engine, by, name) => (await linesBy(engine, by)).find((line) => line.name === name);

describe.each([
  ['Streamable HTTP', startSessionMcp],
  ['HTTP+SSE', startSseMcp],
  ['WebSocket', startSocketMcp],
])('over %s', (transport, start) => {
  it('times and weighs calls that overlap as their rows do', async () => {
    const { engine, run, until, shown, rows } = await connected(start());
    const ids = [
      await run('slow', { steps: 3, stepMs: 20 }),
      await run('add', { a: 1, b: 2 }),
      await run('add', { a: 'x' }),
    ];
    for (const [i, state] of ['completed', 'completed', 'failed'].entries()) await until(ids[i], { state });

    const messages = `task:${ids[0]} method:*`;
    const [sent, ...heard] = (await shown(messages)).map(({ at }) => at);
    const gaps = heard.slice(1).map((at, i) => at - heard[i]);
    const about = (time) => expect.toSatisfy((value) => Math.abs(value - time) <= Math.max(0.06, time / 200));
    const slow = await lineOf(engine, 'tool', 'slow');
    expect(slow).toMatchObject({
      connection: { transport },
      count: 1,
      errors: 0,
      duration: { p50: about(heard.at(-1) - sent) },
      firstEvent: { p50: about(heard[0] - sent) },
      gap: { count: 3, max: about(Math.max(...gaps)) },
    });
    const sizes = (await rows(messages)).map(({ text }) => Buffer.byteLength(text));
    expect(slow.sent + slow.received - slow.framing).toBe(sizes.reduce((a, b) => a + b));
    if (transport === 'WebSocket')
      expect(slow.framing).toBe(sizes.reduce((sum, size) => sum + (size < 126 ? 2 : 4), 4));
    else expect(slow.framing).toBeGreaterThan(4 * 'event: message\ndata: \n\n'.length + 200);

    expect(await lineOf(engine, 'tool', 'add')).toMatchObject({ count: 2, errors: 1, gap: undefined });
    expect(await lineOf(engine, 'method', 'tools/call')).toMatchObject({
      count: 3,
      errors: 1,
      duration: { count: 3 },
    });
    expect(await lineOf(engine, 'method', 'tools/list')).toMatchObject({ count: 1, duration: { count: 1 } });
    expect((await linesBy(engine, 'tool', 'p95'))[0].duration.p95).toBeGreaterThanOrEqual(slow.duration.p95);
  });
});

it.each(TARGETS)('times an A2A stream to its last event: $name', async ({ start }) => {
  const { engine, send, soon, shown } = await connectTo(start());
  const id = await send('slow 3 10', { mode: 'stream' });
  await soon(id, { state: 'completed' });
  const events = await shown(`task:${id} kind:event`);
  const [request] = await shown(`task:${id} kind:request`);
  const { count, duration, gap } = await lineOf(engine, 'method', engine.operations()[0].method);
  expect([count, duration.count, gap.count]).toEqual([1, 1, events.length - 1]);
  expect(duration.p50 / (events.at(-1).at - request.at)).toBeCloseTo(1, 1);
});

it('takes a tool’s rounds for one call, and does not time a canceled one', async () => {
  const { engine, run, until, clock } = await connected(startModernMcp());
  const id = await run('confirm');
  await until(id, { state: 'input-required' });
  await linesBy(engine, 'tool');
  clock.skip(60_000);
  engine.approve(id, json({ value: 'go' }));
  await until(id, { state: 'completed' });
  const slow = await run('slow', { stepMs: 50 });
  await expect.poll(() => engine.card(slow).progress).toBeDefined();
  engine.cancel(slow);
  await until(slow, { state: 'canceled' });

  const [confirm, canceled] = await linesBy(engine, 'tool');
  expect(confirm).toMatchObject({ count: 1, duration: { count: 1 } });
  expect(confirm.duration.max).toBeGreaterThanOrEqual(60_000);
  expect(canceled).toMatchObject({ count: 1, errors: 0, duration: undefined });
  expect(await lineOf(engine, 'method', 'tools/call')).toMatchObject({ count: 3, duration: { count: 2 } });
});

it('counts a request as an error when its socket is lost', async () => {
  const { engine, run, server } = await connected(startSocketMcp());
  const id = await run('slow', { stepMs: 50 });
  await expect.poll(() => engine.card(id).progress).toBeDefined();
  server.dropSockets();
  await expect
    .poll(() => lineOf(engine, 'method', 'tools/call'))
    .toMatchObject({ errors: 1, duration: undefined });
});

it('leaves out an audit', async () => {
  const { engine, connection, rows: rowsOf } = await connected(startModernMcp());
  await expect.poll(() => rowsOf('method:*/acknowledged')).toHaveLength(1);
  const [before, { rows }] = [await linesBy(engine, 'connection'), engine.totals()];
  await engine.audit(connection);
  expect(engine.totals().rows).toBeGreaterThan(rows);
  expect(await linesBy(engine, 'connection')).toEqual(before);
}, 30_000);

it('leaves out a sign-in', async () => {
  const { engine, shown } = await signedIn();
  expect((await shown()).map(({ connectionName }) => connectionName)).toContain('Sign-in');
  expect((await linesBy(engine, 'connection')).map(({ name }) => name)).not.toContain('Sign-in');
});

it('neither blames nor times what detection tried in vain', async () => {
  const { engine } = await connected(startSseMcp());
  expect(await linesBy(engine, 'connection')).toMatchObject([{ errors: 0 }]);
  expect(await lineOf(engine, 'method', 'initialize')).toMatchObject({
    count: 2,
    errors: 0,
    duration: { count: 1 },
    firstEvent: { count: 1 },
  });
});

it('counts a refusal where no way worked, and one that follows the handshake', async () => {
  const refuse = (_, res) => res.writeHead(500).end();
  const failed = await tryMock(refuse);
  expect(await lineOf(failed.engine, 'method', 'initialize')).toMatchObject({ count: 1, errors: 1 });
  const { engine } = await connectedToMock(mcpMock({ 'tools/list': refuse }));
  expect(await lineOf(engine, 'method', 'tools/list')).toMatchObject({ count: 1, errors: 1 });
});

it('counts as a failed task what is:error finds', async () => {
  const { engine, send, soon, shown } = await connectTo(startA2aAgent());
  await soon(await send('crash'), { state: 'failed' });
  expect(await linesBy(engine, 'connection')).toMatchObject([{ errors: 1 }]);
  expect(await shown('is:error')).toMatchObject([{ state: 'failed', isError: true }]);
});
