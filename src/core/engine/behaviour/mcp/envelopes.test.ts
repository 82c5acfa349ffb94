import { describe, expect, it } from 'vitest';
import { startSocketMock } from '../../../../../e2e/servers/mcp/socket-mock';
import { connected, connectedToMock } from '../../../../../e2e/support/in-process/engine';
import {
  answering,
  event,
  mcpMock,
  modernMock,
  openStream,
  sendError,
  sendJson,
  textResult,
} from '../../../../../e2e/support/wire';

const FINE = textResult('fine');

it.each([
  [
    '400 with a JSON-RPC error',
    (got, res) => sendError(res, got, -32602, 'Bad city', 400),
    400,
    'Bad city (-32602)',
  ],
  [
    '500 with other JSON',
    (_, res) => sendJson(res, { detail: 'boom' }, 500),
    500,
    'HTTP 500 Internal Server Error: {"detail":"boom"}',
  ],
  ['429 with no body', (_, res) => res.writeHead(429).end(), 429, 'HTTP 429 Too Many Requests.'],
  [
    '500 with an id and an error of a web framework',
    (_, res) => sendJson(res, { id: 'r7', error: 'boom' }, 500),
    500,
    'boom',
  ],
])('%s fails that call at once, and not the next', async (_, fail, status, output) => {
  let count = 0;
  const { engine, run, until, shown } = await connectedToMock(
    mcpMock({ 'tools/call': (got, res) => (count++ ? answering(FINE) : fail)(got, res) }),
  );
  const id = await run();
  await until(id, { state: 'failed', output: expect.stringContaining(output) });
  await until(id, { output: expect.stringContaining(`HTTP ${status}`) });
  const [{ row, isError }] = await shown(`task:${id} dir:in`);
  expect({ isError, status: (await engine.rowContext(row)).exchange.response.status }).toEqual({
    isError: true,
    status,
  });
  await until(await run(), { state: 'completed', output: 'fine' });
});

describe.each([
  [
    'HTTP',
    (reply) => connectedToMock(mcpMock({ 'tools/call': ({ body }, res) => sendJson(res, reply(body.id)) })),
  ],
  [
    'a WebSocket',
    (reply) =>
      connected(
        startSocketMock({
          'tools/call': ({ body }, _, socket) => socket.send(JSON.stringify(reply(body.id))),
        }),
      ),
  ],
])('a loose envelope over %s', (_, open) => {
  it.each([
    ['no jsonrpc member', (id) => ({ id, result: FINE }), 'completed', 'fine'],
    ['its id as a string', (id) => ({ jsonrpc: '2.0', id: String(id), result: FINE }), 'completed', 'fine'],
    ['a null error', (id) => ({ jsonrpc: '2.0', id, result: FINE, error: null }), 'completed', 'fine'],
    [
      'its method repeated',
      (id) => ({ jsonrpc: '2.0', id, method: 'tools/call', result: FINE }),
      'completed',
      'fine',
    ],
    ['a null result', (id) => ({ jsonrpc: '2.0', id, result: null }), 'completed', 'null'],
    [
      'content as a string',
      (id) => ({ jsonrpc: '2.0', id, result: { content: 'fine' } }),
      'completed',
      '{"content":"fine"}',
    ],
    ['an error as a string', (id) => ({ jsonrpc: '2.0', id, result: null, error: 'boom' }), 'failed', 'boom'],
    ['a batch of one', (id) => [{ jsonrpc: '2.0', id, result: FINE }], 'completed', 'fine'],
  ])('with %s is read', async (_name, reply, state, output) => {
    const { run, until } = await open(reply);
    await until(await run(), { state, output });
  });
});

it('answers each request of a 2025-03-26 batch on a stream', async () => {
  const batch = [
    { jsonrpc: '2.0', id: 'a', method: 'ping' },
    { jsonrpc: '2.0', id: 'b', method: 'roots/list' },
  ];
  const { run, server } = await connectedToMock(
    mcpMock(
      { 'tools/call': (_, res) => openStream(res).write(`data: ${JSON.stringify(batch)}\n\n`) },
      '2025-03-26',
    ),
  );
  await run();
  await expect
    .poll(() =>
      Object.fromEntries(
        server.received.filter(({ body }) => body?.result).map(({ body }) => [body.id, body.result]),
      ),
    )
    .toEqual({ a: {}, b: { roots: [] } });
});

it('neither throws nor breaks a view on JSON that is nested very deeply', async () => {
  const deep = '{"a":['.repeat(5000) + ']}'.repeat(5000);
  const deepen = (message) => event(message).replaceAll('"DEEP"', deep);
  const sending =
    (...messages) =>
    ({ body }, res) =>
      openStream(res).write(messages.map((message) => deepen({ id: body.id, ...message })).join(''));
  const tools = [{ name: 'probe', inputSchema: 'DEEP', outputSchema: 'DEEP', annotations: 'DEEP' }, 'DEEP'];
  const question = { method: 'elicitation/create', params: { message: '?', requestedSchema: 'DEEP' } };
  const { engine, connection, run, until, shown } = await connectedToMock(
    modernMock({
      'tools/list': sending({ result: { tools } }),
      'tools/call': sending(
        { id: undefined, method: 'notifications/message', params: { data: 'DEEP' } },
        { result: { resultType: 'input_required', requestState: 'DEEP', inputRequests: { q: question } } },
      ),
      'resources/read': sending({ result: { contents: ['DEEP'], structuredContent: 'DEEP' } }),
      'prompts/get': sending({ error: 'DEEP' }),
    }),
  );
  await until(await run(), { state: 'input-required' });
  const read = await engine.request(connection, 'resources/read', `{"uri":${deep}}`);
  await until(read, { state: 'completed' });
  await until(await engine.request(connection, 'prompts/get', '{}'), { state: 'failed' });

  const details = (await shown()).flatMap(({ row }) => [engine.payload(row), engine.rowContext(row)]);
  const views = [
    engine.cards(0, 9),
    engine.catalog(connection),
    engine.connections(),
    await Promise.all(details),
  ];
  expect(structuredClone(views)[1].tools).toHaveLength(2);
  expect(await engine.result(read)).toContain(deep);
});
