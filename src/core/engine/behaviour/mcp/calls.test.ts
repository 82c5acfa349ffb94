import { describe, expect, it } from 'vitest';
import { startMock, startModernMcp, startSessionMcp } from '../../../../../e2e/servers';
import { serve, startEngine } from '../../../../../e2e/support/in-process/engine';
import {
  event,
  mcpMock,
  openStream,
  requestsFor,
  sendError,
  sendJson,
  sendResult,
  textResult,
} from '../../../../../e2e/support/wire';

async function callMock(handlers, revision?) {
  const server = await serve(startMock(mcpMock(handlers, revision)));
  const app = startEngine();
  const connection = await app.connect(`${server.url}/mcp`);
  return { ...app, server, connection, id: await app.call(connection, 'probe') };
}

describe('a call', () => {
  it('is sent digit for digit, with the user’s own _meta kept', async () => {
    const server = await serve(startModernMcp());
    const { engine, connect, until } = startEngine();
    const params =
      '{"name":"add","arguments":{"a":9007199254740993,"b":1.10},"_meta":{"progressToken":"mine"}}';
    await until(await engine.request(await connect(server.url), 'tools/call', params), {
      state: 'completed',
    });
    const [{ text, body }] = requestsFor(server, 'tools/call');
    expect(text).toContain('{"a":9007199254740993,"b":1.10}');
    expect(body.params._meta).toMatchObject({
      progressToken: 'mine',
      'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    });
  });

  it('waits for the tool’s schema, which says what to mirror in headers', async () => {
    const server = await serve(startModernMcp());
    const { engine, call, until } = startEngine();
    const { connection } = await engine.connect(server.url);
    await until(await call(connection.id, 'regional', { region: 'Zürich' }), { output: 'region: Zürich' });
  });

  it('is refused before it is sent if its params are no JSON object', async () => {
    const { engine, connection, server } = await callMock({});
    await expect(engine.request(connection, 'ping', '{"a":2,}')).rejects.toThrow(/line 1, column 8/);
    expect(requestsFor(server, 'ping')).toEqual([]);
  });

  it.each([
    [
      'a JSON-RPC error under a null id',
      (_, res) => sendError(res, {}, -32000, 'Bad session', 400),
      'failed',
      'Bad session (-32000)',
    ],
    [
      'a 500 page',
      (_, res) => res.writeHead(500).end('<h1>oops</h1>'),
      'failed',
      'HTTP 500 Internal Server Error: <h1>oops</h1>',
    ],
    [
      'JSON that is no message',
      (_, res) => sendJson(res, { ok: true }),
      'failed',
      'no answer to this request: {"ok":true}',
    ],
    [
      'a tool error',
      (got, res) => sendResult(res, got, { ...textResult('no stock'), isError: true }),
      'failed',
      'no stock',
    ],
    [
      'a stream that ends early',
      (_, res) => openStream(res).end(': bye\n\n'),
      'unknown',
      'closed the stream without an answer',
    ],
    [
      'a broken socket',
      (_, res) => openStream(res).write(':\n', () => res.destroy()),
      'unknown',
      'The connection broke',
    ],
  ])('ends at once on %s', async (_, handler, state, output) => {
    const { until, id } = await callMock({ 'tools/call': handler });
    await until(id, { state, output: expect.stringContaining(output) });
  });

  it('goes on past frames that cannot be decoded, each a row', async () => {
    const { until, id, rows } = await callMock({
      'tools/call': ({ body }, res) =>
        openStream(res).end(
          `id: p1\ndata: \n\n: alive\n\ndata: {oops\n\n{"bare":1}\n\ndata: 42\n\nevent: tick\ndata: hello\n\n${event({ id: body.id, result: textResult('fine') })}data: cut`,
        ),
    });
    await until(id, { state: 'completed', output: 'fine' });
    await expect
      .poll(async () =>
        (await rows(`task:${id}`)).slice(1).map(({ kind, text }) => `${kind} ${text.slice(0, 10)}`),
      )
      .toEqual([
        'event ',
        'comment : alive',
        'invalid {oops',
        'invalid {"bare":1}',
        'invalid 42',
        'event hello',
        'response {"jsonrpc"',
        'invalid cut',
        'close stream clo',
      ]);
  });

  it('reads a 2025-03-26 batch as a row for each message', async () => {
    const progress = { jsonrpc: '2.0', method: 'notifications/progress', params: { progress: 1 } };
    const batch = ({ body }, res) =>
      sendJson(res, [progress, { jsonrpc: '2.0', id: body.id, result: textResult('ok') }]);
    const { until, id, rows } = await callMock({ 'tools/call': batch }, '2025-03-26');
    await until(id, { state: 'completed' });
    expect(await rows('kind:notification dir:in')).toEqual([
      { kind: 'notification', method: progress.method, text: JSON.stringify(progress) },
    ]);
  });

  it('answers a ping under its exact id, and refuses what it did not offer', async () => {
    const asks =
      'data: {"jsonrpc":"2.0","id":9007199254740993,"method":"ping"}\n\n' +
      event({ id: 0, method: 'files/delete' });
    const { server } = await callMock({ 'tools/call': (_, res) => openStream(res).write(asks) });
    await expect
      .poll(() => server.received.map(({ text }) => text))
      .toEqual(
        expect.arrayContaining([
          '{"jsonrpc":"2.0","id":9007199254740993,"result":{}}',
          expect.stringContaining('"id":0,"error":{"code":-32601'),
        ]),
      );
  });

  it('stops repeating rounds that ask nothing', async () => {
    const again = (got, res) => sendResult(res, got, { resultType: 'input_required', requestState: 's' });
    const { until, id, server } = await callMock({ 'tools/call': again });
    await until(id, {
      state: 'unknown',
      output: expect.stringContaining('input_required 10 times in a row'),
    });
    expect(requestsFor(server, 'tools/call')).toHaveLength(11);
  });

  it('holds the answers of a round until all are given', async () => {
    const ask = (message) => ({ method: 'elicitation/create', params: { message, requestedSchema: {} } });
    const round = { resultType: 'input_required', inputRequests: { a: ask('A?'), b: ask('B?') } };
    const { engine, until, id, server } = await callMock({
      'tools/call': (got, res) =>
        sendResult(res, got, got.body.params.inputResponses ? textResult('both') : round),
    });
    await until(id, { state: 'input-required' });
    engine.approve(id, { type: 'json', text: '{"n":1}' });
    engine.decline(id);
    await until(id, { output: 'both', actions: [{ outcome: 'delivered' }, { outcome: 'delivered' }] });
    const calls = requestsFor(server, 'tools/call');
    expect(calls.map(({ body }) => body.params.inputResponses)).toEqual([
      undefined,
      { a: { action: 'accept', content: { n: 1 } }, b: { action: 'decline' } },
    ]);
  });

  it('drops a question that the server withdraws', async () => {
    let stream;
    const { until, id, card } = await callMock({
      'tools/call': (_, res) =>
        (stream = openStream(res)).write(
          event({ id: 0, method: 'elicitation/create', params: { message: '?' } }),
        ),
    });
    await until(id, { state: 'input-required' });
    stream.write(event({ method: 'notifications/cancelled', params: { requestId: 0 } }));
    await until(id, { state: 'working' });
    expect(card(id)).toMatchObject({ question: undefined, activity: 'The server withdrew its question.' });
  });
});

describe('a legacy cancel', () => {
  it.each([
    ['ignored', (id) => ({ id, result: textResult('late') })],
    ['ignored', () => ({ method: 'notifications/progress', params: { progress: 2 } })],
    ['confirmed', (id) => ({ id, error: { code: 0, message: 'Request cancelled' } })],
  ])('is %s by what follows it', async (outcome, late) => {
    let stream;
    const { engine, until, id, clock, server } = await callMock({
      'tools/call': (_, res) => (stream = openStream(res)),
    });
    await expect.poll(() => stream).toBeDefined();
    engine.cancel(id);
    await until(id, { state: 'canceled', actions: [{ outcome: 'requested' }] });
    clock.skip(300);
    stream.write(event(late(requestsFor(server, 'tools/call')[0].body.id)));
    await until(id, { state: 'canceled', actions: [{ outcome }] });
  });

  it('is refused when its notification is', async () => {
    const { engine, until, id } = await callMock({
      'tools/call': (_, res) => openStream(res),
      'notifications/cancelled': (_, res) => res.writeHead(400).end('no'),
    });
    engine.cancel(id);
    await until(id, { actions: [{ kind: 'cancel', outcome: 'refused' }] });
  });

  it('closes the stream too, which alone stops a server without sessions', async () => {
    const { engine, id, clock, server } = await callMock({ 'tools/call': (_, res) => openStream(res) });
    await expect.poll(() => requestsFor(server, 'tools/call')).toHaveLength(1);
    engine.cancel(id);
    clock.skip(2000);
    await expect.poll(() => requestsFor(server, 'tools/call')[0].aborted).toBe(true);
  });
});

describe('a 2026 task', () => {
  it('is polled, answered and finished as one operation', async () => {
    const server = await serve(startModernMcp());
    const { engine, connect, call, until } = startEngine();
    const id = await call(await connect(server.url), 'job', { steps: 1, stepMs: 1 });
    await until(id, { state: 'input-required' });
    engine.approve(id, { type: 'json', text: '{"value":"go"}' });
    await until(id, {
      states: ['submitted', 'working', 'input-required', 'completed'],
      output: 'approved: go',
    });
    expect(requestsFor(server, 'tasks/update')).toHaveLength(1);
  });

  it('keeps its state until the server confirms a cancel', async () => {
    const server = await serve(startModernMcp());
    const { engine, connect, call, until, card, operation } = startEngine();
    const id = await call(await connect(server.url), 'job', { steps: 100 });
    await expect.poll(() => card(id).taskId).toBeDefined();
    engine.cancel(id);
    expect(operation(id).state).toBe('working');
    await until(id, { state: 'canceled', actions: [{ outcome: 'confirmed' }] });
  });

  it('is cancelled and left behind by a steer', async () => {
    const server = await serve(startModernMcp());
    const { engine, connect, call, until, card } = startEngine();
    const id = await call(await connect(server.url), 'job', { steps: 100 });
    await expect.poll(() => card(id).taskId).toBeDefined();
    engine.steer(id, { type: 'json', text: '{"steps":0,"ask":false}' });
    await until(id, { states: ['submitted', 'working', 'completed'], output: 'job done' });
    expect(server.stopped).toEqual([{ tool: 'job' }]);
  });
});

it('ends the session on disconnecting, and says that running work is out of sight', async () => {
  const server = await serve(startSessionMcp());
  const { engine, connect, call, until } = startEngine();
  const connection = await connect(server.url);
  const id = await call(connection, 'slow');
  await engine.disconnect(connection);
  await until(id, { state: 'unknown', output: expect.stringContaining('Disconnected') });
  await expect.poll(() => server.received.map(({ httpMethod }) => httpMethod)).toContain('DELETE');
  expect(() => engine.cancel(id)).toThrow('is not connected');
});
