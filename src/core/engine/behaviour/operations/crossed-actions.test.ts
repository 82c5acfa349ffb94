import { describe, expect, it } from 'vitest';
import { startModernMcp, startSessionMcp, startSseMcp } from '../../../../../e2e/servers';
import { connected, connectedToMock } from '../../../../../e2e/support/in-process/engine';
import { event, json, mcpMock, openStream, requestsFor, textResult } from '../../../../../e2e/support/wire';

/** A call that stays open, on a server that answers each cancel only when the test says so. */
async function running(options) {
  const calls = [];
  const cancels = [];
  const app = await connectedToMock(
    mcpMock({
      'tools/call': ({ body }, res) => calls.push({ body, stream: openStream(res) }),
      'notifications/cancelled': (_, res) => cancels.push(res),
    }),
    options,
  );
  const id = await app.run();
  await expect.poll(() => calls).toHaveLength(1);

  async function act(kind, n) {
    const count = cancels.length;
    app.engine[kind](id, json({ n }));
    await expect.poll(() => cancels).toHaveLength(count + 1);
  }
  async function answer(index, status) {
    const receipts = () => app.rows(`kind:response ${status}`);
    const { length } = await receipts();
    cancels[index].writeHead(status).end();
    await expect.poll(receipts).toHaveLength(length + 1);
  }
  return { ...app, id, calls, cancels, act, answer };
}

describe('while the server has not answered the first of two actions', () => {
  async function expectRestartWith({ id, calls, until }, n) {
    await expect.poll(() => calls.map(({ body }) => body.params.arguments.n)).toEqual([undefined, n]);
    calls[1].stream.end(event({ id: calls[1].body.id, result: textResult('second') }));
    await until(id, { states: ['submitted', 'working', 'completed'], output: 'second' });
    expect(calls).toHaveLength(2);
  }

  it('a late cancel of the old call leaves the new one working', async () => {
    const app = await running();
    await app.act('cancel');
    await app.act('steer', 2);
    app.cancels[1].writeHead(202).end();
    await expect.poll(() => app.calls).toHaveLength(2);
    await app.answer(0, 202);
    await expectRestartWith(app, 2);
    // It was the user who had the work go on.
    expect(app.operation(app.id).actions[0]).toMatchObject({ kind: 'cancel', outcome: 'requested' });
  });

  it.each(['cancel', 'steer'])('a steer goes out once an earlier %s has stopped the call', async (kind) => {
    const app = await running();
    await app.act(kind, 1);
    await app.act('steer', 2);
    app.cancels[0].writeHead(202).end();
    await expect.poll(() => app.calls).toHaveLength(2);
    app.cancels[1].writeHead(500).end();
    await expectRestartWith(app, 2);
  });

  it('the first steer stands if the second is refused', async () => {
    const app = await running();
    await app.act('steer', 1);
    await app.act('steer', 2);
    app.calls[0].stream.end();
    await expect.poll(() => app.rows('kind:close')).toHaveLength(1);
    await app.answer(1, 500);
    app.cancels[0].writeHead(202).end();
    await expectRestartWith(app, 1);
  });

  it('a cancel calls off a steer, even if only the steer’s signal is taken', async () => {
    const app = await running();
    await app.act('steer', 1);
    await app.act('cancel');
    await app.answer(1, 500);
    app.cancels[0].writeHead(202).end();
    await app.until(app.id, { state: 'canceled' });
    expect(app.calls).toHaveLength(1);
  });

  it('a task that is steered and then cancelled is followed to its end', async () => {
    const { engine, run, until, card, server } = await connected(startModernMcp());
    const id = await run('job', { steps: 600, stepMs: 20 });
    await expect.poll(() => card(id).taskId).toBeDefined();
    engine.steer(id, json({ steps: 0 }));
    engine.cancel(id);
    await until(id, { state: 'canceled' });
    expect(requestsFor(server, 'tools/call')).toHaveLength(1);
  });
});

it('cancels a steered call that is still waiting its turn', async () => {
  const app = await running({ slots: 6 });
  for (let count = 0; count < 6; count++) await app.run();
  await app.act('steer', 1);
  await app.answer(0, 202);
  app.engine.cancel(app.id);
  await app.until(app.id, { state: 'canceled' });
  expect(app.cancels).toHaveLength(1);
});

it.each([
  ['a session', startSessionMcp],
  ['HTTP+SSE', startSseMcp],
  ['2026 HTTP', startModernMcp],
])('a cancel in %s counts though the user disconnects at once', async (_, start) => {
  const { engine, connection, run, card, operation, server } = await connected(start());
  const id = await run('slow', { steps: 600, stepMs: 20 });
  await expect.poll(() => card(id).progress).toBeDefined();
  engine.cancel(id);
  await engine.disconnect(connection);
  await expect.poll(() => server.stopped).toHaveLength(1);
  expect(operation(id)).toMatchObject({ state: 'canceled', output: '' });
});
