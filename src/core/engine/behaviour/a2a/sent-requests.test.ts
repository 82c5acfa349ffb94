/** What the official agents receive for each of the user's actions. */
import { expect, it } from 'vitest';
import { startA2aAgent } from '../../../../../e2e/servers/a2a/agent';
import { TARGETS } from '../../../../../e2e/servers/a2a/targets';
import { connectTo, say } from '../../../../../e2e/support/in-process/a2a';
import { requestsFor } from '../../../../../e2e/support/wire';

/** The method or the path of a cancel. */
const CANCELS = {
  '1.0 over JSONRPC': /^CancelTask$/,
  '1.0 over HTTP+JSON': /^\/rest\/tasks\/.+:cancel$/,
  '1.0 over WEBSOCKET': /^CancelTask$/,
  '0.3 over JSONRPC': /^tasks\/cancel$/,
  '0.3 over HTTP+JSON': /^\/rest\/v1\/tasks\/.+:cancel$/,
};

async function working(starting, text) {
  const app = await connectTo(starting);
  const id = await app.send(text);
  await app.until(id, { state: 'working' });
  return { ...app, id };
}

it.each(TARGETS)('A2A $name gets one cancel, in its own form', async ({ name, start }) => {
  const { engine, id, until, server } = await working(start(), 'slow');
  engine.cancel(id);
  await until(id, { state: 'canceled' });
  const sent = server.received.map(({ body, path }) => body?.method ?? path);
  expect(sent.filter((method) => CANCELS[name].test(method))).toHaveLength(1);
});

it('names the version when it asks for the card, and with a message', async () => {
  const { send, until, server } = await connectTo(startA2aAgent());
  await until(await send('hello'), { state: 'completed' });
  expect(server.received.map(({ headers }) => headers['a2a-version'])).toEqual(['1.0', '1.0']);
});

it('steers and cancels a task by its id, and leaves its stream open', async () => {
  const { engine, id, until, server } = await working(startA2aAgent(), 'slow 600 20');
  engine.steer(id, say('go left'));
  await until(id, { output: expect.stringContaining('steered: go left') });
  engine.cancel(id);
  await until(id, { state: 'canceled' });
  const { taskId } = engine.card(id);
  expect(requestsFor(server, 'SendMessage')[0].body.params).toMatchObject({
    message: { taskId, parts: [{ text: 'go left' }] },
    configuration: { returnImmediately: true },
  });
  expect(requestsFor(server, 'CancelTask')[0].body.params).toEqual({ id: taskId });
  expect(requestsFor(server, 'SendStreamingMessage')).toMatchObject([{ aborted: false }]);
});

it('calls a cancel requested, and then ignored, while the agent works on', async () => {
  const { engine, id, until, soon } = await working(startA2aAgent(), 'deaf 600 100');
  engine.cancel(id);
  await until(id, { actions: [{ outcome: 'requested' }] });
  await soon(id, { state: 'working', actions: [{ outcome: 'ignored' }] });
});

it('answers auth-required without a second stream', async () => {
  const { engine, send, until, server } = await connectTo(startA2aAgent());
  const id = await send('auth');
  await until(id, { state: 'auth-required' });
  engine.approve(id);
  await until(id, { state: 'completed', output: expect.stringContaining('authorized: yes') });
  expect(requestsFor(server, 'SendStreamingMessage')).toHaveLength(1);
});
