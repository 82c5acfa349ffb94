import { describe, expect, it } from 'vitest';
import { startSocketMock } from '../../../../../e2e/servers/mcp/socket-mock';
import { connected, connectedToMock } from '../../../../../e2e/support/in-process/engine';
import {
  answering,
  event,
  greeting,
  json,
  mcpMock,
  openStream,
  requestsFor,
  sendError,
  sendJson,
  sendResult,
  textResult,
} from '../../../../../e2e/support/wire';

const HOUR = 3_600_000;
const ASK = { id: 0, method: 'elicitation/create', params: { message: 'Go on?' } };
const status = (word, pollInterval = 700) => ({ taskId: 't1', status: word, pollInterval });
const CAPABILITIES = { tools: {}, tasks: { cancel: {}, requests: { tools: { call: {} } } } };
const TOOLS = { tools: [{ name: 'probe', inputSchema: {}, execution: { taskSupport: 'required' } }] };

async function started(handlers, pollInterval?) {
  const app = await connectedToMock(
    mcpMock({
      initialize: answering(greeting({ capabilities: CAPABILITIES })),
      'tools/list': answering(TOOLS),
      'tools/call': answering({ task: status('working', pollInterval) }),
      ...handlers,
    }),
  );
  return { ...app, id: await app.run(), count: (method) => requestsFor(app.server, method).length };
}

describe('a 2025-11-25 task', () => {
  it('is picked up after a reload under ids that its session has not had', async () => {
    let sessions = 0;
    const result = greeting({ capabilities: CAPABILITIES });
    const { engine, connection, server, count, clock } = await started(
      {
        initialize: ({ body }, res) =>
          sendJson(res, { jsonrpc: '2.0', id: body.id, result }, 200, { 'mcp-session-id': `s${++sessions}` }),
        'tasks/get': answering(status('working', HOUR)),
        'tasks/result': (_, res) => openStream(res),
      },
      HOUR,
    );
    await expect.poll(() => count('tasks/result')).toBe(1);
    engine.hangUp();
    await engine.resume(connection, { sessionId: 's1' });
    clock.skip(HOUR);
    await expect.poll(() => count('tasks/get')).toBeGreaterThan(0);
    const inFirst = server.received.filter(({ headers }) => headers['mcp-session-id'] === 's1');
    const [call, poll] = ['tools/call', 'tasks/get'].map((method) =>
      inFirst.find(({ body }) => body?.method === method),
    );
    expect(poll.body.id).toBeGreaterThan(call.body.id);
  });

  it('is not asked of a server that has not declared tasks', async () => {
    const { id, until, server } = await started({
      initialize: answering(greeting()),
      'tools/call': answering(textResult('plain')),
    });
    await until(id, { output: 'plain' });
    expect(requestsFor(server, 'tools/call')[0].body.params).not.toHaveProperty('task');
  });

  it('gets its question through tasks/result, and is polled at its own pace', async () => {
    let finish;
    const { engine, id, until, card, clock, count, server, rows } = await started(
      {
        'tasks/get': answering(status('input_required', HOUR)),
        'tasks/result': ({ body }, res) => {
          openStream(res).write(event(ASK));
          finish = () => res.end(event({ id: body.id, result: textResult('done') }));
        },
      },
      HOUR,
    );
    await expect.poll(() => card(id).question).toMatchObject({ parts: [{ text: 'Go on?' }] });
    expect(requestsFor(server, 'tools/call')[0].body.params.task).toEqual({});
    clock.skip(HOUR - 60_000);
    expect(await rows('method:tasks/get')).toEqual([]);
    clock.skip(60_000);
    await expect.poll(() => count('tasks/get')).toBe(1);
    engine.approve(id, json({}));
    await until(id, { actions: [{ outcome: 'delivered' }] });
    finish();
    await until(id, { state: 'completed', output: 'done' });
    expect(JSON.parse(await engine.result(id))).toEqual(textResult('done'));
    expect(engine.operations()).toHaveLength(1);
  });

  it('keeps its question when a poll still says working', async () => {
    const { id, card, clock, rows } = await started({
      'tasks/get': answering(status('working')),
      'tasks/result': (_, res) => openStream(res).write(event(ASK)),
    });
    await expect.poll(() => card(id).question).toBeDefined();
    clock.skip(700);
    await expect.poll(() => rows('method:tasks/get dir:in')).not.toEqual([]);
    expect(card(id)).toMatchObject({ state: 'input-required', question: { type: 'form' } });
  });

  it.each([
    ['dropped', (_, res) => openStream(res).end()],
    ['refused as too early', (got, res) => sendError(res, got, -32602, 'Not finished')],
  ])('is asked for its result again at its end, however often that was %s', async (_, early) => {
    let polls = 0;
    const { id, until, clock, engine } = await started({
      'tasks/get': (got, res) => sendResult(res, got, status(++polls > 8 ? 'completed' : 'working')),
      'tasks/result': (got, res) => (polls > 8 ? answering(textResult('done')) : early)(got, res),
    });
    clock.hurry(700);
    await until(id, { state: 'completed', output: 'done' });
    expect(JSON.parse(await engine.result(id))).toEqual(textResult('done'));
  });

  it('says so if its result cannot be had', async () => {
    const { id, until, clock, count } = await started({
      'tasks/get': answering(status('completed')),
      'tasks/result': (_, res) => res.writeHead(502).end(),
    });
    clock.hurry(700);
    await until(id, { state: 'unknown', output: expect.stringMatching(/completed.*502/) });
    expect(count('tasks/result')).toBeLessThan(9);
  });

  it('fails with the error that its result gives', async () => {
    const { id, until, clock } = await started({
      'tasks/get': answering(status('failed')),
      'tasks/result': (got, res) => sendError(res, got, -32603, 'Disk full'),
    });
    clock.hurry(700);
    await until(id, { state: 'failed', output: 'Disk full (-32603)' });
  });
});

describe('a task handle that crosses', () => {
  async function crossing(act, delay) {
    let handOut;
    const app = await connected(
      startSocketMock({
        'tools/call': ({ body }, send) =>
          (handOut ??= () => send({ id: body.id, result: { task: status('working') } })),
        'tasks/cancel': ({ body }, send) => send({ id: body.id, result: status('cancelled') }),
      }),
    );
    const id = await app.run();
    await expect.poll(() => handOut).toBeDefined();
    act(app.engine, id);
    app.clock.skip(delay);
    handOut();
    await expect
      .poll(() => requestsFor(app.server, 'tasks/cancel'))
      .toMatchObject([{ body: { params: { taskId: 't1' } } }]);
    return { ...app, id };
  }

  it.each([0, 60_000])('a cancel, %i ms late, is cancelled', async (delay) => {
    const { id, until } = await crossing((engine, operation) => engine.cancel(operation), delay);
    await until(id, { state: 'canceled', actions: [{ outcome: 'confirmed' }] });
  });

  it('a steer is cancelled, and leaves the new call running', async () => {
    const { id, rows, operation } = await crossing(
      (engine, steered) => engine.steer(steered, json({ n: 2 })),
      10,
    );
    await expect.poll(() => rows('method:tasks/cancel dir:in')).toHaveLength(1);
    expect(operation(id).state).toBe('working');
  });

  it.each(['cancel', 'steer'])('a %s over HTTP is cancelled', async (action) => {
    let handOut;
    const { engine, id, count } = await started({
      'tools/call': (got, res) => (handOut ??= () => sendResult(res, got, { task: status('working') })),
      'tasks/cancel': answering(status('cancelled')),
    });
    await expect.poll(() => handOut).toBeDefined();
    engine[action](id, json({}));
    await expect.poll(() => count('notifications/cancelled')).toBe(1);
    handOut();
    await expect.poll(() => count('tasks/cancel')).toBe(1);
  });
});
