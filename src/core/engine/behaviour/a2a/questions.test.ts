import { describe, expect, it } from 'vitest';
import {
  agentSays,
  artifact,
  chunk,
  heldStream,
  inTurn,
  replies,
  runMock,
  say,
  snapshot,
  streams,
  update,
} from '../../../../../e2e/support/in-process/a2a';
import { requestsFor, sendError } from '../../../../../e2e/support/wire';

const asking = snapshot('INPUT_REQUIRED', agentSays('Sure?'));
const finished = snapshot('COMPLETED', undefined, { artifacts: [artifact('done')] });

async function asked(handlers, draft = {}) {
  const app = await runMock(handlers, draft);
  await app.until(app.id, { state: 'input-required' });
  return app;
}

describe('a reply', () => {
  it('carries both ids after the stream has closed, and the next message only the context', async () => {
    const { engine, connection, send, until, id, messages, quiet } = await asked({
      SendStreamingMessage: inTurn(streams({ task: asking }), streams({ task: finished })),
    });
    await quiet();
    expect(engine.card(id).controls.effects.approve).toContain('SendStreamingMessage to task t1');
    engine.approve(id);
    await until(id, { state: 'completed', output: 'done' });
    expect(() => engine.steer(id, say('more'))).toThrow('it is completed');
    const preview = new TextDecoder().decode(
      engine.previewMessage(connection, { parts: [say('next')] }).body,
    );
    expect(preview).toContain('"contextId":"c1"');
    await until(await send('next'), { state: 'completed' });
    expect(
      messages()
        .slice(1)
        .map(({ taskId, contextId }) => [taskId, contextId]),
    ).toEqual([
      ['t1', 'c1'],
      [undefined, 'c1'],
    ]);
  });

  it('can be given while the stream is open, which then goes on', async () => {
    const stream = heldStream({ task: asking });
    const { engine, until, id, messages } = await asked({
      SendStreamingMessage: stream,
      SendMessage: replies({ task: asking }),
    });
    engine.approve(id, say('go on'));
    await until(id, { actions: [{ outcome: 'delivered' }] });
    expect(engine.card(id).question).toBeUndefined();
    stream.end(update('WORKING'), chunk('done'), update('COMPLETED'));
    await until(id, { state: 'completed', output: 'done' });
    expect(messages()[1]).toMatchObject({ taskId: 't1', contextId: 'c1', parts: [{ text: 'go on' }] });
  });

  it('may end the task ahead of the open stream, whose chunks then do not double', async () => {
    const stream = heldStream({ task: asking }, chunk('do'));
    const { engine, until, id, quiet, operation } = await asked({
      SendStreamingMessage: stream,
      SendMessage: replies({ task: finished }),
    });
    engine.approve(id);
    await until(id, { state: 'completed' });
    stream.end(chunk('ne', true), update('COMPLETED'));
    await quiet();
    expect(operation(id).output).toBe('done');
    expect(
      JSON.parse(await engine.result(id))
        .task.artifacts[0].parts.map(({ text }) => text)
        .join(''),
    ).toBe('done');
    expect(engine.findings()).toEqual([]);
  });

  it('is followed up when the open stream never speaks again', async () => {
    const { engine, soon, id } = await asked({
      SendStreamingMessage: heldStream({ task: asking }),
      SendMessage: replies({ task: snapshot('WORKING') }),
      GetTask: replies(finished),
    });
    engine.approve(id);
    await soon(id, { state: 'completed', output: 'done' });
  });

  it.each([-32004, -32602])('that gets %i shows that the task had ended meanwhile', async (code) => {
    const { engine, soon, id, quiet } = await asked({
      SendStreamingMessage: inTurn(streams({ task: asking }), (got, res) =>
        sendError(res, got, code, 'It is over'),
      ),
      GetTask: replies(finished),
    });
    await quiet();
    engine.approve(id);
    await soon(id, { state: 'completed', actions: [{ outcome: 'refused' }] });
  });

  it('is followed up, and not sent again, when its stream ends before any news', async () => {
    const { engine, soon, id, quiet, messages } = await asked({
      SendStreamingMessage: streams({ task: asking }),
      GetTask: replies(finished),
    });
    await quiet();
    engine.approve(id);
    await soon(id, { state: 'completed' });
    expect(messages()).toHaveLength(2);
  });

  it('leaves no answered question as the last word', async () => {
    const history = [agentSays('Sure?'), { messageId: 'u2', role: 'ROLE_USER', parts: [{ text: 'yes' }] }];
    const { engine, until, id } = await asked(
      { SendMessage: inTurn(replies({ task: asking }), replies({ task: { ...finished, history } })) },
      { mode: 'block' },
    );
    engine.approve(id);
    await until(id, { state: 'completed', output: 'done' });
  });
});

describe('a question that is asked again after an answer is open again', () => {
  const again = update('INPUT_REQUIRED', agentSays('Sure?'));
  async function answerAndExpectAgain(app, between = () => {}) {
    const { engine, until, clock, id } = app;
    engine.approve(id);
    expect(engine.card(id).question).toBeUndefined();
    await until(id, { actions: [{ outcome: 'delivered' }] });
    between();
    await expect.poll(() => (clock.skip(100), engine.card(id).question?.parts)).toEqual([say('Sure?')]);
    expect(engine.card(id).controls.effects.approve).toBeDefined();
  }

  it('in the stream of the answer', async () => {
    const app = await asked({
      SendStreamingMessage: inTurn(streams({ task: asking }), heldStream({ task: asking }, again)),
    });
    await app.quiet();
    await answerAndExpectAgain(app);
  });

  it('in the first stream', async () => {
    const stream = heldStream({ task: asking });
    await answerAndExpectAgain(
      await asked({ SendStreamingMessage: stream, SendMessage: replies({ task: asking }) }),
      () => stream.write(again),
    );
  });

  it('in a poll', async () => {
    await answerAndExpectAgain(
      await asked({ SendMessage: replies({ task: asking }), GetTask: replies(asking) }, { mode: 'poll' }),
    );
  });
});

it('does not let a slow poll undo what a stream has said since', async () => {
  let answerPoll;
  const { engine, until, id, operation, quiet } = await runMock({
    SendStreamingMessage: inTurn(
      streams({ task: snapshot('AUTH_REQUIRED') }),
      streams({ task: snapshot('WORKING') }, chunk('new'), update('INPUT_REQUIRED', agentSays('Sure?'))),
    ),
    GetTask: (got, res) =>
      (answerPoll = () =>
        replies(snapshot('WORKING', undefined, { artifacts: [artifact('old')] }))(got, res)),
  });
  await until(id, { state: 'auth-required' });
  await quiet();
  engine.takeOffer(id, 'Follow it again');
  await expect.poll(() => answerPoll).toBeDefined();
  engine.approve(id);
  await until(id, { state: 'input-required' });
  await expect.poll(() => engine.totals().openRequests).toBe(1);
  answerPoll();
  await quiet();
  expect(operation(id)).toMatchObject({ state: 'input-required', output: 'new\nSure?' });
});

it('can look whether a task went on after a sign-in elsewhere, with no message', async () => {
  const { engine, until, id, server } = await runMock(
    { SendMessage: replies({ task: snapshot('AUTH_REQUIRED') }), GetTask: replies(finished) },
    { mode: 'block' },
  );
  await until(id, { state: 'auth-required' });
  engine.takeOffer(id, 'Follow it again');
  await until(id, { state: 'completed' });
  expect(requestsFor(server, 'SendMessage')).toHaveLength(1);
});
