import { describe, expect, it } from 'vitest';
import { startMock } from '../../../../../e2e/servers/http/mock';
import {
  agentSays,
  artifact,
  chunk,
  connectTo,
  heldStream,
  inTurn,
  replies,
  runMock,
  say,
  snapshot,
  streams,
  update,
} from '../../../../../e2e/support/in-process/a2a';
import { agentMock, openStream, requestsFor, sendError, sendJson } from '../../../../../e2e/support/wire';

const busy = (got, res) => sendError(res, got, -32004, 'Busy');

async function working(handlers) {
  const stream = heldStream({ task: snapshot('WORKING') });
  const next = streams({ task: snapshot('COMPLETED', undefined, { id: 't2' }) });
  const app = await runMock({ SendStreamingMessage: inTurn(stream, next), ...handlers });
  await app.until(app.id, { state: 'working' });
  return { ...app, stream };
}

async function steered(outcome, handlers) {
  const app = await working(handlers);
  expect(app.engine.card(app.id).controls.effects.steer).toContain('may refuse or ignore');
  app.engine.steer(app.id, say('faster'));
  await app.until(app.id, { state: 'working', actions: [{ kind: 'steer', outcome }] });
  return app;
}

const addresses = (messages) =>
  messages()
    .slice(2)
    .map(({ taskId, contextId, parts }) => [taskId, contextId, parts[0].text]);

describe('a steer that is refused', () => {
  it('keeps its text, and can be queued for a new task in the context', async () => {
    const { engine, id, offers, stream, messages } = await steered('refused', { SendMessage: busy });
    expect(engine.card(id).actions).toMatchObject([{ input: 'faster', detail: 'Busy (-32004)' }]);
    expect(offers(id)).toEqual(['Queue it', 'Cancel and resend']);
    engine.takeOffer(id, 'Queue it');
    expect(engine.operations()).toHaveLength(1);
    stream.end(update('COMPLETED'));
    await expect.poll(() => addresses(messages)).toEqual([[undefined, 'c1', 'faster']]);
  });

  it('goes to the same task if that asks first', async () => {
    const { engine, id, stream, messages } = await steered('refused', { SendMessage: busy });
    engine.takeOffer(id, 'Queue it');
    stream.write(update('INPUT_REQUIRED'));
    await expect.poll(() => addresses(messages)).toEqual([['t1', 'c1', 'faster']]);
  });

  it('can be sent anew after a cancel', async () => {
    const { engine, id, until, messages } = await steered('refused', {
      SendMessage: busy,
      CancelTask: replies(snapshot('CANCELED')),
    });
    engine.takeOffer(id, 'Cancel and resend');
    await until(id, { state: 'canceled' });
    await expect.poll(() => addresses(messages)).toEqual([[undefined, 'c1', 'faster']]);
  });
});

describe('a steer that is taken', () => {
  it.each([
    ['behind', ''],
    ['ahead of', 'one two'],
  ])('is only called delivered, and its reply may be %s the stream', async (_, stored) => {
    const reply = { task: snapshot('WORKING', undefined, { artifacts: [artifact(stored)] }) };
    const { engine, id, until, stream, server } = await working({ SendMessage: replies(reply) });
    stream.write(chunk('one '));
    await until(id, { output: 'one ' });
    engine.steer(id, say('faster'));
    await until(id, { actions: [{ outcome: 'delivered' }] });
    stream.end(chunk('two', true), update('COMPLETED'));
    await until(id, { state: 'completed', output: 'one two', actions: [{ outcome: 'delivered' }] });
    expect(requestsFor(server, 'SendMessage')[0].body.params).toMatchObject({
      message: { taskId: 't1' },
      configuration: { returnImmediately: true },
    });
    expect(JSON.parse(await engine.result(id)).task.artifacts[0].parts).toEqual([
      { text: 'one ' },
      { text: 'two' },
    ]);
    expect(engine.findings()).toEqual([]);
  });

  it('leaves its reply out of the result over HTTP+JSON too', async () => {
    let stream;
    const frame = (result) => `data: ${JSON.stringify(result)}\n\n`;
    const card = { supportedInterfaces: [{ url: '/rest', protocolBinding: 'HTTP+JSON' }] };
    const mock = startMock((got, res) => {
      if (!got.body) return agentMock({}, card)(got, res);
      if (got.path.endsWith(':send'))
        return sendJson(res, { task: snapshot('WORKING', undefined, { artifacts: [artifact('one two')] }) });
      (stream = openStream(res)).write(frame({ task: snapshot('WORKING') }) + frame(chunk('one ')));
    });
    const { engine, send, until } = await connectTo(mock);
    const id = await send('go');
    await until(id, { output: 'one ' });
    engine.steer(id, say('faster'));
    await until(id, { actions: [{ outcome: 'delivered' }] });
    stream.end(frame(chunk('two', true)) + frame(update('COMPLETED')));
    await until(id, { state: 'completed', output: 'one two' });
    const { parts } = JSON.parse(await engine.result(id)).task.artifacts[0];
    expect(parts).toEqual([{ text: 'one ' }, { text: 'two' }]);
  });

  it.each([
    ['in the stream', 'WORKING', ['COMPLETED', 'FAILED'], 'first completed, then failed'],
    [
      'in the stream, to the same end',
      'WORKING',
      ['COMPLETED', 'COMPLETED'],
      'first completed, then completed',
    ],
    ['in its reply', 'FAILED', ['COMPLETED'], 'first failed, then completed'],
  ])('is flagged when a second run ends the task %s', async (_, replied, ends, words) => {
    const { engine, id, stream, operation } = await steered('delivered', {
      SendMessage: replies({ task: snapshot(replied) }),
    });
    stream.end(...ends.map((state) => update(state)));
    await expect
      .poll(() => engine.findings())
      .toMatchObject([{ rule: 'a2a-second-final-state', message: expect.stringContaining(words) }]);
    expect(operation(id).state).toBe('completed');
  });
});

describe('a cancel', () => {
  it('is not called confirmed while the agent answers that it works', async () => {
    const { engine, id, until, stream, rows, operation } = await working({
      CancelTask: replies(snapshot('WORKING')),
    });
    engine.cancel(id);
    await expect.poll(() => rows('dir:in method:CancelTask')).toHaveLength(1);
    expect(operation(id).actions).toEqual([{ kind: 'cancel', outcome: 'requested' }]);
    stream.end(update('COMPLETED'));
    await until(id, { state: 'completed', actions: [{ outcome: 'ignored' }] });
  });

  it('learns from its reply that the task had ended, though the stream is silent', async () => {
    const { engine, id, until } = await working({ CancelTask: replies(snapshot('COMPLETED')) });
    engine.cancel(id);
    await until(id, { state: 'completed', actions: [{ outcome: 'ignored' }] });
  });

  it('still shows the chunks that were on their way', async () => {
    const { engine, id, until, stream } = await working({ CancelTask: replies(snapshot('CANCELED')) });
    engine.cancel(id);
    await until(id, { state: 'canceled' });
    stream.end(chunk('late'), update('CANCELED'));
    await until(id, { state: 'canceled', output: 'late' });
    expect(engine.findings()).toEqual([]);
  });

  it('of a blocking send says that there is no task to name', async () => {
    const { engine, id, soon, server } = await runMock({ SendMessage() {} }, { mode: 'block' });
    await expect.poll(() => requestsFor(server, 'SendMessage')).toHaveLength(1);
    engine.cancel(id);
    await soon(id, { state: 'unknown', output: expect.stringContaining('may still be working') });
    await expect.poll(() => server.received.at(-1).aborted).toBe(true);
  });

  it('is ignored by an agent that answers with a bare message', async () => {
    const { engine, id, until } = await runMock({
      SendStreamingMessage: streams({ message: agentSays('hello') }),
    });
    engine.cancel(id);
    await until(id, { state: 'completed', actions: [{ outcome: 'ignored' }] });
  });
});
