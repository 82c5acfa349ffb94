import { expect, it } from 'vitest';
import { startMock, startModernMcp } from '../../../../../e2e/servers';
import { connected, serve, startEngine } from '../../../../../e2e/support/in-process/engine';
import { agentMock, event, json, openStream, requestsFor, task } from '../../../../../e2e/support/wire';

/** Two streams fill all but the last of three slots, and the agent never answers a cancel. */
async function crowd() {
  const server = await serve(
    startMock(
      agentMock({
        SendStreamingMessage: ({ body }, res) =>
          openStream(res).write(event({ id: body.id, result: { task: task('WORKING') } })),
        CancelTask() {},
      }),
    ),
  );
  const app = startEngine({ slots: 3 });
  const connection = await app.connect(server.url);
  const ids = await Promise.all(['a', 'b', 'c'].map((text) => app.message(connection, text)));
  await app.until(ids[0], { state: 'working' });
  await app.until(ids[1], { state: 'working' });
  return { ...app, server, ids };
}

it('holds back a call that would take the last slot, says why, and can cancel it unsent', async () => {
  const { engine, ids, rows, operation, server } = await crowd();
  expect(await rows('kind:log')).toMatchObject([{ text: expect.stringContaining('one is kept for Cancel') }]);
  engine.cancel(ids[2]);
  expect(operation(ids[2])).toMatchObject({
    states: ['submitted', 'canceled'],
    actions: [{ outcome: 'confirmed' }],
  });
  expect(requestsFor(server, 'SendStreamingMessage')).toHaveLength(2);
});

it('does not let a cancel that hangs block the next', async () => {
  const { engine, ids, server, clock } = await crowd();
  engine.cancel(ids[0]);
  await expect.poll(() => requestsFor(server, 'CancelTask')).toHaveLength(1);
  engine.cancel(ids[1]);
  clock.skip(1000);
  await expect
    .poll(() => requestsFor(server, 'CancelTask'))
    .toMatchObject([{ aborted: true }, { aborted: false }]);
});

it('cancels a steered MCP task whose new call still waits for a slot', async () => {
  const { engine, run, card, until, notes, server } = await connected(startModernMcp(), { slots: 3 });
  const id = await run('job', { steps: 600 });
  await expect.poll(() => card(id).taskId).toBeDefined();
  const streams = await Promise.all([1, 2].map(() => run('slow', { steps: 600, stepMs: 1000 })));
  for (const stream of streams) await until(stream, { state: 'working' });
  engine.steer(id, json({ steps: 500 }));
  await expect.poll(() => requestsFor(server, 'tasks/cancel')).toHaveLength(1);
  await expect.poll(() => card(id).controls.effects.cancel).toMatch(/^sends nothing/);
  expect((await notes()).at(-1)).toContain('one is kept for Cancel');
  engine.cancel(id);
  await until(id, { state: 'canceled' });
  expect(requestsFor(server, 'tools/call')).toHaveLength(3);
});
