import { describe, expect, it } from 'vitest';
import { startFront, startModernMcp } from '../../../../../e2e/servers';
import { startMock } from '../../../../../e2e/servers/http/mock';
import { startSessionMcp } from '../../../../../e2e/servers/mcp/session';
import { startSseMcp } from '../../../../../e2e/servers/mcp/sse';
import { connected, connectedToMock, serve } from '../../../../../e2e/support/in-process/engine';
import { call, readAfter, saying } from '../../../../../e2e/support/transcripts/a2a';
import { rpc, Transcript } from '../../../../../e2e/support/transcripts/transcript';
import {
  agentMock,
  answering,
  event,
  json,
  mcpMock,
  openStream,
  requestsFor,
  sendError,
  sendResult,
  task,
  textResult,
} from '../../../../../e2e/support/wire';

const REFUSALS = [
  ['500', (res) => res.writeHead(500).end('oops'), 'refused', '500'],
  ['401', (res) => res.writeHead(401).end(), 'refused', '401'],
  ['a redirect', (res) => res.writeHead(302, { location: '/login' }).end(), 'refused', '/login'],
  ['an error under 200', (res) => sendError(res, {}, -32000, 'Not now'), 'refused', 'Not now'],
  ['a reset', (res) => res.destroy(), 'failed', 'No response'],
];
const accept = (res) => res.writeHead(202).end();

/** A call that stays open. Its cancels get the given answers in turn, and then 202. */
async function running(...answers) {
  const calls = [];
  const app = await connectedToMock(
    mcpMock({
      'tools/call': ({ body }, res) => calls.push({ id: body.id, stream: openStream(res) }),
      'notifications/cancelled': (_, res) => (answers.shift() ?? accept)(res, calls[0]),
    }),
  );
  const id = await app.run();
  await expect.poll(() => calls).toHaveLength(1);
  const finish = (text) => calls.at(-1).stream.end(event({ id: calls.at(-1).id, result: textResult(text) }));
  return { ...app, id, calls, finish };
}

describe.each(REFUSALS)('an MCP call whose cancel gets %s', (_, refuse, outcome, why) => {
  it('goes on working, says why, and can be cancelled again', async () => {
    const { engine, id, until, card } = await running(refuse);
    engine.cancel(id);
    await until(id, { state: 'working', actions: [{ outcome }] });
    expect(card(id).actions[0].detail).toContain(why);
    engine.cancel(id);
    await until(id, { states: ['submitted', 'working', 'canceled'] });
  });

  it('still gets its result', async () => {
    const { engine, id, until, finish, clock } = await running(refuse);
    engine.cancel(id);
    await until(id, { actions: [{ outcome }] });
    clock.skip(10_000);
    finish('late');
    await until(id, {
      states: ['submitted', 'working', 'completed'],
      output: 'late',
      actions: [{ outcome }],
    });
  });

  it('is not started a second time by a steer', async () => {
    const { engine, id, until, finish, calls } = await running(refuse);
    engine.steer(id, json({ n: 2 }));
    await until(id, { state: 'working', actions: [{ kind: 'steer', outcome }] });
    finish('first');
    await until(id, { state: 'completed', output: 'first' });
    expect(calls).toHaveLength(1);
  });
});

describe('the cancel of an MCP call', () => {
  it('fails if it is never answered', async () => {
    const { engine, id, until, clock, server } = await running(() => {});
    engine.cancel(id);
    await expect.poll(() => requestsFor(server, 'notifications/cancelled')).toHaveLength(1);
    clock.skip(5000);
    await until(id, { state: 'working', actions: [{ outcome: 'failed' }] });
  });

  it('counts once a stream is opened in answer to it', async () => {
    const { engine, id, until } = await running(openStream);
    engine.cancel(id);
    await until(id, { state: 'canceled' });
  });

  /** The call ends first, and only then is the cancel answered. */
  async function overtaken(act, endCall, answer) {
    let pending;
    const app = await running((res, call) => ((pending = res), endCall(call)));
    act(app);
    await expect.poll(() => app.rows('kind:close')).toHaveLength(1);
    answer(pending);
    return app;
  }
  const cancel = ({ engine, id }) => engine.cancel(id);
  const withError = ({ id, stream }) => stream.end(event({ id, error: { code: 0, message: 'Stopped' } }));

  it.each([
    ['an error', withError],
    ['the end of its stream', ({ stream }) => stream.end()],
  ])('may be acknowledged after it has brought about %s', async (_, endCall) => {
    const { id, until, operation } = await overtaken(cancel, endCall, accept);
    await until(id, { states: ['submitted', 'working', 'canceled'] });
    expect(operation(id).actions[0].outcome).not.toBe('ignored');
  });

  it('leaves the call its own error if it is refused after that', async () => {
    const { id, until } = await overtaken(cancel, withError, (res) => res.writeHead(500).end());
    await until(id, { state: 'failed', output: 'Stopped (0)' });
  });

  it('is followed by the new call of a steer, however the old one ends', async () => {
    const steer = ({ engine, id }) => engine.steer(id, json({ n: 2 }));
    const { id, until, calls, finish } = await overtaken(steer, withError, accept);
    await expect.poll(() => calls).toHaveLength(2);
    finish('second');
    await until(id, { states: ['submitted', 'working', 'completed'], actions: [{ outcome: 'delivered' }] });
  });
});

/** A real server behind a gateway, which gives 503 to whatever `gate.refuses` picks. */
async function gated(starting, options) {
  const gate = { refuses: () => false };
  const guard = (req) => req.method === 'POST' && gate.refuses(req) && 503;
  const app = await connected(startFront({ replicas: [(await serve(starting)).url], guard }), options);
  /** Has one action refused, and leaves the gateway open again. */
  async function refused(act, id, state) {
    gate.refuses = ({ headers }) => headers['mcp-method'] !== 'tasks/get';
    act();
    await expect.poll(() => app.operation(id).actions.at(-1).outcome).toBe('refused');
    gate.refuses = () => false;
    expect(app.operation(id).state).toBe(state);
  }
  return { ...app, refused };
}

describe('behind a gateway that refuses it once', () => {
  it.each([
    ['a session', startSessionMcp, 'slow'],
    ['HTTP+SSE', startSseMcp, 'slow'],
    ['a 2026 task', startModernMcp, 'job'],
  ])('a cancel or a steer in %s leaves the work running', async (_, start, tool) => {
    const { engine, run, until, refused, card } = await gated(start());
    const id = await run(tool, { steps: 600, stepMs: 20 });
    await expect.poll(() => card(id).progress ?? card(id).taskId).toBeDefined();
    const { taskId } = card(id);
    await refused(() => engine.cancel(id), id, 'working');
    await refused(() => engine.steer(id, json({ steps: 0 })), id, 'working');
    expect(card(id).taskId).toBe(taskId);
    engine.cancel(id);
    await until(id, { states: ['submitted', 'working', 'canceled'] });
  });

  it.each([
    ['a session', startSessionMcp, 'confirm'],
    ['HTTP+SSE', () => startSseMcp({ version: '2025-11-25' }), 'confirm'],
    ['a 2026 round', startModernMcp, 'confirm'],
    ['a 2026 task', startModernMcp, 'job'],
  ])('an answer in %s leaves the question open', async (_, start, tool) => {
    const { engine, run, until, refused, card } = await gated(start());
    const id = await run(tool, { steps: 0 });
    await until(id, { state: 'input-required' });
    await refused(() => engine.approve(id, json({ value: 'yes' })), id, 'input-required');
    await refused(() => engine.decline(id), id, 'input-required');
    expect(card(id).question).toBeDefined();
    engine.decline(id);
    await until(id, { state: 'completed' });
  });
});

describe('an MCP task', () => {
  const status = (word) => ({ taskId: 't1', status: word, pollInterval: 100 });

  it('whose handle crossed the cancel is followed again if it refuses its own', async () => {
    let handOut;
    let isDone = false;
    const { engine, run, until } = await connectedToMock(
      mcpMock({
        'tools/call': (got, res) => (handOut = () => sendResult(res, got, { task: status('working') })),
        'tasks/cancel': (got, res) => sendError(res, got, -32603, 'Too busy'),
        'tasks/get': (got, res) => sendResult(res, got, status(isDone ? 'completed' : 'working')),
        'tasks/result': answering(textResult('done')),
      }),
    );
    const id = await run();
    await expect.poll(() => handOut).toBeDefined();
    engine.cancel(id);
    await until(id, { state: 'canceled' });
    isDone = true;
    handOut();
    await until(id, { state: 'completed', output: 'done', actions: [{ outcome: 'refused' }] });
  });
});

it('a question that belongs to no call stays open when its dismissal is refused', async () => {
  const statuses = [500, 202];
  const mock = mcpMock();
  const params = { message: 'Sure?', requestedSchema: { type: 'object', properties: {} } };
  const { engine, until } = await connectedToMock((got, res) => {
    if (got.httpMethod === 'GET')
      return openStream(res).write(event({ id: 'q', method: 'elicitation/create', params }));
    return got.body?.id === 'q' ? res.writeHead(statuses.shift()).end() : mock(got, res);
  });
  await expect.poll(() => engine.operations()).toHaveLength(1);
  const [{ id }] = engine.operations();
  engine.cancel(id);
  await until(id, { state: 'input-required', actions: [{ outcome: 'refused' }] });
  engine.cancel(id);
  await until(id, { state: 'canceled' });
});

describe.each(REFUSALS)('an A2A task whose actions get %s', (_, refuse, outcome) => {
  it('keeps its state, and takes them again', async () => {
    let isRefusing = true;
    const { engine, connection, message, until, card } = await connected(
      startMock(
        agentMock({
          SendStreamingMessage: (got, res) =>
            got.body.params.message.taskId
              ? refuse(res)
              : openStream(res).end(event({ id: got.body.id, result: { task: task('INPUT_REQUIRED') } })),
          GetTask: answering(task('INPUT_REQUIRED')),
          CancelTask: (got, res) => (isRefusing ? refuse(res) : sendResult(res, got, task('CANCELED'))),
        }),
      ),
    );
    const id = await message(connection, 'go');
    await expect.poll(() => card(id).controls.effects.approve).toContain('SendStreamingMessage');
    for (const kind of ['approve', 'decline', 'steer', 'cancel']) {
      engine[kind](id, { type: 'text', text: 'now' });
      await expect.poll(() => card(id).actions.at(-1)).toMatchObject({ kind, outcome });
      await expect.poll(() => card(id).controls.effects.approve).toContain('SendStreamingMessage');
      expect(card(id).state).toBe('input-required');
    }
    isRefusing = false;
    engine.cancel(id);
    await until(id, { state: 'canceled' });
  });
});

describe('a cancel by a tapped client', () => {
  function watched(answer) {
    const wire = new Transcript();
    const post = (body) => wire.request({ body: rpc(body), headers: { 'mcp-session-id': 's' } });
    const running = post({ id: 1, method: 'tools/call', params: { name: 'probe' } }).stream();
    answer(post({ method: 'notifications/cancelled', params: { requestId: 1 } }), running);
    return wire.read();
  }

  it.each([
    ['500', (reply) => reply.head(500).end(), 'HTTP 500'],
    ['a reset', (reply) => reply.end('network'), 'No response'],
  ])('that gets %s leaves the call working, and its result arrives', async (_, refuse, why) => {
    const [card] = (await watched(refuse)).cards(0, 1).cards;
    expect(card).toMatchObject({ state: 'working', activity: expect.stringContaining(why) });
    const engine = await watched((reply, call) => {
      refuse(reply);
      call.event(rpc({ id: 1, result: textResult('late') })).end();
    });
    expect(engine.operations()).toMatchObject([{ state: 'completed', output: 'late' }]);
  });

  it('counts once it is accepted, though the client has hung up by then', async () => {
    const engine = await watched((reply, call) => (call.end('client'), reply.head(202).end()));
    expect(engine.operations()).toMatchObject([{ states: ['submitted', 'working', 'canceled'], output: '' }]);
  });
});

it.each([
  ['client', (reply) => reply.stream().end('client'), 'Closed before an answer.'],
  ['network', (reply) => reply.end('network'), 'No response.'],
])('words an end by the %s that gives no reason', async (_, end, output) => {
  const wire = new Transcript();
  end(wire.request({ body: rpc({ id: 1, method: 'tools/call', params: { name: 'probe' } }) }));
  expect((await wire.read()).operations()).toMatchObject([{ output }]);
});

it.each([
  ['tools/call', 'client'],
  ['tools/call', 'network'],
  ['SendMessage', 'network'],
])('blames nobody for the answer to %s that the %s cut off', async (method, by) => {
  const engine = await readAfter((wire) =>
    call(wire, method, method === 'SendMessage' ? saying() : { name: 'probe' })
      .head(200, { 'content-type': 'application/json' })
      .write('{"jsonrpc":"2.0","id":1,"res')
      .end(by),
  );
  expect(engine.findings().filter(({ side }) => side === 'server')).toEqual([]);
  expect(engine.operations()).toMatchObject([{ state: 'unknown' }]);
});
