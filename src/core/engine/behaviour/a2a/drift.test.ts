import { describe, expect, it } from 'vitest';
import { TARGETS } from '../../../../../e2e/servers/a2a/targets';
import { startMock } from '../../../../../e2e/servers/http/mock';
import {
  agentSays,
  chunk,
  connectTo,
  connectToMock,
  replies,
  runMock,
  snapshot,
  streams,
  update,
} from '../../../../../e2e/support/in-process/a2a';
import { requestsFor, sendError, sendJson } from '../../../../../e2e/support/wire';

const refuses = (code) => (got, res) => sendError(res, got, code, 'Refused');
const LEGACY_CARD = {
  supportedInterfaces: null,
  url: '/rpc',
  preferredTransport: 'JSONRPC',
  protocolVersion: '0.3.0',
};
const ids = { taskId: 't1', contextId: 'c1' };
const CURRENT_RUN = [{ task: snapshot('WORKING') }, chunk('done'), update('COMPLETED')];
const LEGACY_RUN = [
  { kind: 'task', id: 't1', contextId: 'c1', status: { state: 'working' } },
  { kind: 'artifact-update', ...ids, artifact: { artifactId: 'a', parts: [{ kind: 'text', text: 'done' }] } },
  { kind: 'status-update', ...ids, status: { state: 'completed' }, final: true },
];
const FINISHED = { states: ['submitted', 'working', 'completed'], output: 'done' };

describe('a card that declares the wrong version', () => {
  it.each([
    ['1.0', '0.3', {}, { SendStreamingMessage: refuses(-32601), 'message/stream': streams(...LEGACY_RUN) }],
    [
      '0.3',
      '1.0',
      LEGACY_CARD,
      { 'message/stream': refuses(-32601), SendStreamingMessage: streams(...CURRENT_RUN) },
    ],
  ])('says %s, and %s is offered but not tried unasked', async (declared, spoken, card, handlers) => {
    const { engine, send, until, offers, notes, messages } = await connectToMock(handlers, card);
    const id = await send('go');
    await expect.poll(() => offers(id)).toEqual([`Retry in A2A ${spoken}`]);
    expect(await notes()).toMatch(
      new RegExp(`declares A2A ${declared}, but .*-32601.* may speak only ${spoken}`),
    );
    expect(messages()).toHaveLength(1);
    engine.takeOffer(id, `Retry in A2A ${spoken}`);
    await until(engine.operations().at(-1).id, FINISHED);
    expect(engine.connections()[0].identity.version).toBe(spoken);
    expect(offers(id)).toEqual([]);
  });

  it('is overruled by a pin, or by the Version setting', async () => {
    const handlers = {
      'message/stream': streams(...LEGACY_RUN),
      SendStreamingMessage: streams(...CURRENT_RUN),
    };
    const { engine, connection, send, until, server } = await connectToMock(
      handlers,
      {},
      { pins: { version: '0.3' } },
    );
    await until(await send('go'), FINISHED);
    await engine.set(connection, 'Version', '1.0');
    await until(await send('go'), FINISHED);
    expect(
      server.received.slice(1).map(({ body, headers }) => [body.method, headers['a2a-version']]),
    ).toEqual([
      ['message/stream', undefined],
      ['SendStreamingMessage', '1.0'],
    ]);
  });

  it.each(TARGETS.filter(({ transport }) => transport !== 'websocket'))(
    'is recognised from how the SDK for $name refuses the other',
    async ({ start, version }) => {
      const { engine, send, until, offers } = await connectTo(start(), {
        pins: { version: version === '1.0' ? '0.3' : '1.0' },
      });
      const id = await send('hi');
      await until(id, { state: 'failed' });
      await expect.poll(() => offers(id)).toEqual([`Retry in A2A ${version}`]);
      engine.takeOffer(id, `Retry in A2A ${version}`);
      await until(engine.operations().at(-1).id, { state: 'completed', output: 'echo: hi' });
    },
  );

  it('is recognised from a google.rpc.Status on a JSON-RPC endpoint', async () => {
    const error = { code: 400, message: 'Refused', details: [{ reason: 'VERSION_NOT_SUPPORTED' }] };
    const { offers, id } = await runMock({
      SendStreamingMessage: ({ body }, res) => sendJson(res, { jsonrpc: '2.0', id: body.id, error }, 400),
    });
    await expect.poll(() => offers(id)).toEqual(['Retry in A2A 0.3']);
  });

  it('is not suspected for another error', async () => {
    const { until, offers, id, quiet } = await runMock({ SendStreamingMessage: refuses(-32603) });
    await until(id, { state: 'failed', output: 'Refused (-32603)' });
    await quiet();
    expect(offers(id)).toEqual([]);
  });
});

it('offers to do without a stream that the card declares and the agent refuses', async () => {
  const { engine, send, until, offers, id, server } = await runMock({
    SendStreamingMessage: refuses(-32004),
    SendMessage: replies({ task: snapshot('COMPLETED') }),
  });
  await expect.poll(() => offers(id)).toEqual(['Retry without streaming']);
  engine.takeOffer(id, 'Retry without streaming');
  await until(engine.operations().at(-1).id, { state: 'completed' });
  await until(await send('next'), { state: 'completed' });
  expect(requestsFor(server, 'SendStreamingMessage')).toHaveLength(1);
});

it('does not doubt the stream when a message to an ended task is refused', async () => {
  const { send, until, offers, notes, quiet } = await connectToMock({
    SendStreamingMessage: refuses(-32004),
  });
  const id = await send('yes', { otherParams: '{"message":{"taskId":"t1"}}' });
  await until(id, { state: 'failed' });
  await quiet();
  expect(offers(id)).toEqual([]);
  expect(await notes()).not.toContain('may not stream');
});

describe('the shapes of the two versions', () => {
  it('1.0 is asked for by its header, read as one task, and kept as it came', async () => {
    const { engine, until, id, rows } = await runMock({
      SendStreamingMessage: (got, res) =>
        (got.headers['a2a-version'] === '1.0' ? streams(...CURRENT_RUN) : refuses(-32009))(got, res),
    });
    await until(id, FINISHED);
    expect(engine.card(id).trail.at(-1).word).toBe('TASK_STATE_COMPLETED');
    expect((await rows('kind:event')).map(({ text }) => JSON.parse(text).result)).toEqual(
      JSON.parse(JSON.stringify(CURRENT_RUN)),
    );
    expect(engine.findings()).toEqual([]);
  });

  it.each([
    ['0.3', {}, { SendStreamingMessage: streams(...LEGACY_RUN) }],
    ['1.0', LEGACY_CARD, { 'message/stream': streams(...CURRENT_RUN) }],
  ])('a reply in %s to a request in the other is understood, and flagged', async (shape, card, handlers) => {
    const { engine, send, until } = await connectToMock(handlers, card);
    await until(await send('go'), FINISHED);
    expect(engine.findings()).toMatchObject([
      { rule: 'a2a-wrong-dialect', count: 3, message: expect.stringContaining(`format of ${shape}`) },
    ]);
  });
});

describe('a loose envelope is still read:', () => {
  const artifact = { artifact_id: 'a', parts: [{ text: 'done' }] };
  it.each([
    [
      'snake_case',
      [
        { task: snapshot('WORKING') },
        { artifact_update: { task_id: 't1', artifact } },
        { status_update: { status: { state: 'TASK_STATE_COMPLETED' } } },
      ],
    ],
    [
      'states as numbers',
      [
        { task: { id: 't1', status: { state: 2 } } },
        chunk('done'),
        { statusUpdate: { status: { state: 3 } } },
      ],
    ],
    ['no wrapper and no kind', CURRENT_RUN.map((result) => Object.values(result)[0])],
    [
      'null for every other member',
      CURRENT_RUN.map((result) => ({ task: null, message: null, statusUpdate: null, ...result })),
    ],
    ['no opening task', [update('WORKING'), chunk('do'), chunk('ne', true), update('COMPLETED')]],
    ['an update with no state', CURRENT_RUN.toSpliced(1, 0, { statusUpdate: { ...ids, status: {} } })],
    ['results that are no events', CURRENT_RUN.toSpliced(1, 0, null, 'ping', { message: 'ping' })],
  ])('%s', async (_, results) => {
    const { engine, until, id } = await runMock({ SendStreamingMessage: streams(...results) });
    await until(id, FINISHED);
    const result = JSON.parse(await engine.result(id));
    const task = result.task ?? result;
    expect([task.id, task.artifacts[0].parts.map(({ text }) => text).join('')]).toEqual(['t1', 'done']);
  });

  it('plain JSON in place of a stream', async () => {
    const { until, id } = await runMock({ SendStreamingMessage: replies({ message: agentSays('done') }) });
    await until(id, { state: 'completed', output: 'done' });
  });
});

it('names a task as the proto of 0.3 does, and subscribes by GET where POST has no route', async () => {
  const card = { url: '/rest', preferredTransport: 'HTTP+JSON', skills: [] };
  const mock = startMock(({ httpMethod, path }, res) => {
    if (!path.startsWith('/rest')) return sendJson(res, card);
    return httpMethod === 'GET' ? sendJson(res, { task: snapshot('COMPLETED') }) : res.writeHead(405).end();
  });
  const { ask, server } = await connectTo(mock);
  expect(await ask('tasks/resubscribe', { id: 'a/b' })).toMatchObject({ task: { id: 't1' } });
  expect(server.received.slice(1)).toMatchObject([
    { httpMethod: 'POST', path: '/rest/v1/tasks/a%2Fb:subscribe', text: '{"name":"tasks/a/b"}' },
    { httpMethod: 'GET', path: '/rest/v1/tasks/a%2Fb:subscribe' },
  ]);
});
