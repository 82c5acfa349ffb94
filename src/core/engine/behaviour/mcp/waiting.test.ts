import { describe, expect, it } from 'vitest';
import { startSessionMcp } from '../../../../../e2e/servers/mcp/session';
import { startSocketMock } from '../../../../../e2e/servers/mcp/socket-mock';
import { connected, connectedToMock } from '../../../../../e2e/support/in-process/engine';
import {
  event,
  json,
  mcpMock,
  modernMock,
  openStream,
  requestsFor,
  textResult,
} from '../../../../../e2e/support/wire';

const ASK = {
  id: 0,
  method: 'elicitation/create',
  params: { message: 'Name?', requestedSchema: { type: 'object' } },
};

/** A call whose stream the test writes. */
async function held(mock = mcpMock) {
  let stream;
  const app = await connectedToMock(mock({ 'tools/call': (_, res) => (stream = openStream(res)) }));
  const id = await app.run();
  await expect.poll(() => stream).toBeDefined();
  const [{ body }] = requestsFor(app.server, 'tools/call');
  const finish = (outcome = { result: textResult('done') }) => stream.end(event({ id: body.id, ...outcome }));
  return { ...app, id, body, finish, say: (message) => stream.write(event(message)) };
}

describe.each([
  ['2025-11-25', mcpMock],
  ['2026-07-28', modernMock],
])('a long call in %s', (_, mock) => {
  it('has a progress token, and runs for as long as it takes', async () => {
    const { id, body, say, finish, clock, card, until } = await held(mock);
    for (let step = 1; step <= 18; step++) {
      clock.skip(5000);
      say({
        method: 'notifications/progress',
        params: { progressToken: body.params._meta.progressToken, progress: step, total: 18 },
      });
      await expect.poll(() => card(id).progress, { interval: 1 }).toEqual({ done: step, total: 18 });
    }
    expect(body.params._meta.progressToken).toBeDefined();
    expect(card(id).until - card(id).trail[0].at).toBeGreaterThan(90_000);
    expect(card(id).idleFor).toBeLessThan(5000);
    finish();
    await until(id, { states: ['submitted', 'working', 'completed'] });
  });

  it('may be silent, which shows as idle time', async () => {
    const { id, finish, clock, card, until } = await held(mock);
    clock.skip(3_600_000);
    expect(card(id).idleFor).toBeGreaterThanOrEqual(3_600_000);
    finish();
    await until(id, { state: 'completed', output: 'done' });
  });
});

describe('a question', () => {
  it('waits for its answer with the clock stopped', async () => {
    const { engine, run, until, clock, card } = await connected(startSessionMcp());
    const id = await run('confirm');
    await until(id, { state: 'input-required' });
    clock.skip(3_600_000);
    expect(card(id)).toMatchObject({
      idleFor: 0,
      question: { type: 'form', schema: { required: ['value'] } },
    });
    engine.approve(id, json({ value: 'late' }));
    await until(id, { output: 'approved: late' });
    expect(card(id).expiredQuestion).toBeUndefined();
  });

  it.each([
    [
      'withdraws it',
      ({ say }) => say({ method: 'notifications/cancelled', params: { requestId: 0 } }),
      'working',
    ],
    ['ends the call', ({ finish }) => finish({ error: { code: -32001, message: 'Timed out' } }), 'failed'],
  ])('is marked as expired when the server %s', async (_, act, state) => {
    const app = await held();
    const { engine, id, say, until, card } = app;
    say(ASK);
    await until(id, { state: 'input-required' });
    const { question } = card(id);
    act(app);
    await until(id, { state });
    expect(card(id)).toMatchObject({ question: undefined, expiredQuestion: question });
    expect(() => engine.approve(id, json({}))).toThrow('cannot be approved now');
  });

  it('stays open if its answer is refused', async () => {
    let count = 0;
    const picky = (handlers) => (got, res) =>
      got.body?.result && count++ === 0 ? res.writeHead(503).end() : mcpMock(handlers)(got, res);
    const { engine, id, say, until } = await held(picky);
    say(ASK);
    await until(id, { state: 'input-required' });
    engine.approve(id, json({ n: 1 }));
    await until(id, { state: 'input-required', actions: [{ outcome: 'refused' }] });
    engine.approve(id, json({ n: 1 }));
    await until(id, { state: 'working', actions: [{ outcome: 'refused' }, { outcome: 'delivered' }] });
  });

  it('that belongs to no call is an operation of its own', async () => {
    const { engine, until, server } = await connected(
      startSocketMock({ 'notifications/initialized': (_, send) => send(ASK) }),
    );
    const [{ id }] = engine.operations();
    engine.cancel(id);
    await until(id, { method: 'elicitation/create', state: 'canceled' });
    await expect
      .poll(() => server.received.at(-1).body)
      .toEqual({ jsonrpc: '2.0', id: 0, result: { action: 'cancel' } });
  });
});

it('shows a result that comes after the cancel, and does not claim that work stopped', async () => {
  const { engine, id, finish, until, rows, server, body } = await held();
  engine.cancel(id);
  await expect
    .poll(() => requestsFor(server, 'notifications/cancelled'))
    .toMatchObject([{ body: { params: { requestId: body.id } } }]);
  finish();
  await until(id, { state: 'canceled', actions: [{ outcome: 'ignored' }] });
  expect(await rows(`task:${id} method:tools/call dir:in`)).toMatchObject([
    { text: expect.stringContaining('done') },
  ]);
});

it('takes the result of a steered call from its last try, whatever comes later', async () => {
  const ids = [];
  const calls = ({ body }, send) => {
    if (ids.push(body.id) === 2)
      for (const id of ids.toReversed()) send({ id, result: textResult(`try ${ids.indexOf(id) + 1}`) });
  };
  const { engine, run, until, rows } = await connected(startSocketMock({ 'tools/call': calls }));
  const id = await run();
  engine.steer(id, json({ n: 2 }));
  await expect.poll(() => rows(`task:${id} kind:response`)).toHaveLength(2);
  await until(id, { output: 'try 2', actions: [{ kind: 'steer', outcome: 'delivered' }] });
  expect(JSON.parse(await engine.result(id))).toEqual(textResult('try 2'));
});
