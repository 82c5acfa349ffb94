import fc from 'fast-check';
import { expect, it } from 'vitest';
import { opened, showAll } from '../../../../e2e/fixtures/files';

const START = Date.UTC(2026, 5, 1);
const rpc = (members) => JSON.stringify({ jsonrpc: '2.0', ...members });
const call = (id) => rpc({ id, method: 'tools/call', params: { name: 'add' } });
const result = (id, text = 'done') => rpc({ id, result: { content: [{ type: 'text', text }] } });
const SSE = 'text/event-stream';

function entry(
  at,
  url,
  body,
  text,
  { type = 'application/json', status = 200, time = 10, response, ...more } = {},
) {
  return {
    startedDateTime: new Date(START + at).toISOString(),
    time,
    timings: { wait: 1, receive: time - 1 },
    request: {
      method: body ? 'POST' : 'GET',
      url,
      headers: [{ name: 'Accept', value: body ? '*/*' : type }],
      postData: body && { text: body },
    },
    response: { status, headers: [{ name: 'content-type', value: type }], content: { text }, ...response },
    ...more,
  };
}
const harOf = (...entries) => JSON.stringify({ log: { version: '1.2', entries } }, null, 2);
const outcomes = ({ engine }) => engine.operations().map(({ state, output }) => [state, output]);
const addresses = ({ engine }) => engine.connections().map(({ address }) => address);

const CALL = entry(0, 'http://a.test/mcp', call(1), result(1));
const PAGE = entry(0, 'http://a.test/', undefined, '<html>', { type: 'text/html' });
const ENDPOINT = 'event: endpoint\r\ndata: /messages?session_id=1\r\n\r\n';
const POSTED = entry(100, 'http://a.test/messages?session_id=1', call(1), '', { status: 202 });
const STREAM = entry(0, 'http://a.test/sse', undefined, `${ENDPOINT}data: ${result(1)}\r\n\r\n`, {
  type: SSE,
  time: 900,
});
const SOCKET = entry(0, 'ws://a.test/ws', undefined, undefined, {
  status: 101,
  _webSocketMessages: [
    { type: 'send', time: (START + 20) / 1000, opcode: 1, data: call(1) },
    { type: 'receive', time: (START + 70) / 1000, opcode: 2, data: btoa(result(1)) },
  ],
});

it('skips unrelated traffic and preflights, with a count', async () => {
  const app = await opened(
    harOf(
      PAGE,
      { ...CALL, request: { method: 'OPTIONS', url: 'http://a.test/mcp' } },
      CALL,
      entry(1, 'http://a.test/eth', rpc({ id: 1, method: 'eth_call' }), '{}'),
      entry(2, 'http://a.test/api/tasks/7', undefined, '{}'),
      { request: { method: 'GET', url: 'nowhere' } },
    ),
  );
  expect(outcomes(app)).toEqual([['completed', 'done']]);
  expect(app.remarks.slice(0, 3)).toEqual([
    'Skipped for having no method or no valid URL: entry 6.',
    'Skipped 3 unrelated requests.',
    'Skipped 1 CORS preflight.',
  ]);
});

it('refuses a HAR with nothing to show', async () => {
  await expect(opened(harOf(PAGE))).rejects.toThrow('no MCP or A2A traffic among 1 request');
});

it('keeps two servers on one origin apart, and an agent’s card with its calls', async () => {
  const card = {
    name: 'Agent',
    supportedInterfaces: [{ url: 'http://b.test/rpc' }, { url: 'http://b.test/rest' }],
  };
  const task = { id: 't', status: { state: 'TASK_STATE_COMPLETED' } };
  const app = await opened(
    harOf(
      CALL,
      entry(1, 'http://a.test/other', call(1), result(1)),
      entry(2, 'http://a.test/.well-known/agent-card.json', undefined, JSON.stringify(card)),
      entry(20, 'http://b.test/rpc', rpc({ id: 1, method: 'SendMessage' }), rpc({ id: 1, result: { task } })),
      entry(40, 'http://b.test/rest/tasks/t', undefined, JSON.stringify(task)),
    ),
  );
  expect(addresses(app)).toEqual(['http://a.test/mcp', 'http://a.test/other', 'http://a.test/']);
  expect(app.view().name).toBe('Agent');
  expect(await app.rows('kind:request')).toHaveLength(5);
});

it('puts the answers on an HTTP+SSE stream after their requests', async () => {
  const app = await opened(harOf(POSTED, STREAM));
  expect([addresses(app), outcomes(app)]).toEqual([['http://a.test/sse'], [['completed', 'done']]]);
  expect(app.remarks.join()).toContain('estimates');
});

it('keeps every event of a long stream that has no times, and its answer after its request', async () => {
  const lines = Array.from({ length: 1000 }, (_, line) => `第 ${line} 行`);
  const logs = lines.map((data) => rpc({ method: 'notifications/message', params: { level: 'info', data } }));
  const events = [...logs.slice(0, 900), result(1).replace('"id"', '"\\u0069d"'), ...logs.slice(900)];
  const text = ENDPOINT + events.map((event) => `data: ${event}\n\n`).join('');
  const app = await opened(harOf(POSTED, { ...STREAM, response: { ...STREAM.response, content: { text } } }));
  const texts = (await app.rows('jsonrpc')).map((row) => row.text);
  expect(texts).toEqual(events.toSpliced(900, 0, call(1)));
});

it('takes events and their times from Chrome’s list', async () => {
  const _eventSourceMessages = [
    { time: (START + 5) / 1000, eventName: 'endpoint', eventId: '', data: '/messages?session_id=1' },
    { time: (START + 400) / 1000, eventName: 'message', eventId: '', data: result(1) },
  ];
  for (const content of [{}, STREAM.response.content]) {
    const app = await opened(
      harOf({ ...STREAM, response: { ...STREAM.response, content }, _eventSourceMessages }, POSTED),
    );
    expect(outcomes(app)).toEqual([['completed', 'done']]);
    expect((await app.shown('kind:response')).at(-1).at).toBeCloseTo(400, 1);
  }
});

it('reads a socket’s messages, and base64', async () => {
  const content = { encoding: 'base64', text: Buffer.from(`data: ${result(1, 'é')}\n\n`).toString('base64') };
  const app = await opened(
    harOf(SOCKET, entry(200, 'http://a.test/mcp', call(1), '', { type: SSE, response: { content } })),
  );
  expect(outcomes(app)).toEqual([
    ['completed', 'done'],
    ['completed', 'é'],
  ]);
  expect((await app.shown('kind:response'))[0].at).toBeCloseTo(70, 1);
});

it('follows a call through a redirect', async () => {
  const response = { headers: [{ name: 'Location', value: '/v2' }] };
  const app = await opened(
    harOf(
      entry(0, 'http://a.test/mcp', call(1), '', { status: 307, response }),
      entry(20, 'http://a.test/v2', call(1), result(1)),
    ),
  );
  expect([addresses(app), outcomes(app)]).toEqual([['http://a.test/mcp'], [['completed', 'done']]]);
});

it('tells a failed request from a body that was not saved', async () => {
  const response = { _error: 'net::ERR_CONNECTION_REFUSED' };
  const app = await opened(
    harOf(
      entry(0, 'http://a.test/mcp', call(1), undefined, { status: 0, response }),
      entry(20, 'http://a.test/mcp', call(2)),
    ),
  );
  expect(outcomes(app)).toEqual([
    ['failed', expect.stringContaining('REFUSED')],
    ['unknown', expect.any(String)],
  ]);
  expect((await app.notes()).join()).toContain('body not in the file');
});

it('gives the entries before a cut or a fault', async () => {
  const text = harOf(CALL, PAGE).slice(0, -60);
  for (const [file, remark] of [
    [text, /cut off at line \d+/],
    [`${text}\0`, /not valid JSON from line \d+/],
  ]) {
    const app = await opened(file);
    expect(outcomes(app)).toEqual([['completed', 'done']]);
    expect(app.remarks[0]).toMatch(remark);
  }
});

it('shows a HAR with odd values without throwing', async () => {
  const odd = fc.constantFrom(
    null,
    -1,
    101,
    1e300,
    '',
    'x',
    'ws://%',
    'data:,',
    'stdio:%',
    'http://a.test/.well-known/agent.json',
    [],
    [null],
    {},
  );
  await fc.assert(
    fc.asyncProperty(fc.dictionary(fc.nat(110).map(String), odd), async (changes) => {
      let place = 0;
      const entries = JSON.parse(JSON.stringify([STREAM, POSTED, SOCKET, CALL]), (key, value) =>
        key !== '' && ++place in changes ? changes[place] : value,
      );
      expect(await showAll(await opened(harOf(CALL, ...entries)))).toBeGreaterThan(1);
    }),
    { seed: 5, numRuns: Number(process.env.RUNS ?? 150) },
  );
}, 30_000);
