import { expect, it } from 'vitest';
import { startA2aAgent, startA2aV03Agent, startMock } from '../../../e2e/servers';
import { connected } from '../../../e2e/support/in-process/engine';
import { startRelay } from '../../../e2e/support/in-process/relay';
import { agentMock, answering, requestsFor, task } from '../../../e2e/support/wire';
import { textDraft } from '../../core/net/client/message-draft';

async function askForPushes(starting, text) {
  const app = await connected(starting, { relay: await startRelay() });
  const id = await app.engine.message(app.connection, { ...textDraft(text), wantsPush: true });
  return { ...app, id };
}

const agentWithoutStreams = (handlers) => startMock(agentMock(handlers, { capabilities: {} }));

it.each([
  ['1.0', startA2aAgent],
  ['0.3', startA2aV03Agent],
])('receives what the official A2A %s agent pushes, with its token', async (_, start) => {
  const { engine, id, until, shown } = await askForPushes(start(), 'slow 2 5');
  await until(id, { state: 'completed' });
  const lastPush = async () => (await shown('completed')).find(({ via }) => via === 'PUSH');
  await expect.poll(lastPush).toBeDefined();
  expect(JSON.stringify(await engine.rowContext((await lastPush()).row))).toMatch(
    /x-a2a-notification-token/i,
  );
  expect(engine.findings()).toEqual([]);
});

it('joins pushes of either shape to their task, and flags a missing token', async () => {
  const { engine, server, id, until, rows } = await askForPushes(
    agentWithoutStreams({
      SendMessage: answering({ task: task('WORKING') }),
      GetTask: answering(task('WORKING')),
    }),
    'work',
  );
  await until(id, { state: 'working' });
  const { url } = requestsFor(server, 'SendMessage')[0].body.params.configuration.taskPushNotificationConfig;
  const status = { state: 'TASK_STATE_WORKING' };
  for (const body of [task('WORKING'), { statusUpdate: { taskId: 't1', contextId: 'c1', status } }])
    await fetch(url, { method: 'POST', body: JSON.stringify(body) });
  await expect
    .poll(async () => (await rows('task:t1 kind:event')).map(({ method }) => method))
    .toEqual(['task', 'statusUpdate']);
  expect(engine.findings()).toMatchObject([
    { rule: 'a2a-push-body', count: 1 },
    { rule: 'a2a-push-token-missing', count: 2 },
  ]);
});

it('says so when nothing was pushed', async () => {
  const SendMessage = answering({ task: task('COMPLETED') });
  const { id, until, clock, notes } = await askForPushes(agentWithoutStreams({ SendMessage }), 'work');
  await until(id, { state: 'completed' });
  await expect.poll(async () => (clock.skip(1000), (await notes()).join())).toContain('no push arrived');
});
