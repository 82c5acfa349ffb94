import { describe, expect, it } from 'vitest';
import { opened } from '../../../../e2e/fixtures/files';

const rpc = (members) => ({ jsonrpc: '2.0', ...members });
const CALL = rpc({ id: 0, method: 'tools/call', params: { name: 'confirm' } });
const RESULT = rpc({ id: 0, result: { content: [{ type: 'text', text: 'shipped é' }] } });
const TALK = [
  CALL,
  rpc({ id: 0, method: 'elicitation/create', params: { message: '{?' } }),
  rpc({ id: 0, result: { action: 'accept' } }),
  RESULT,
];
const EVENTS = [
  { task: { id: 't', status: { state: 'TASK_STATE_WORKING' } } },
  {
    artifactUpdate: {
      taskId: 't',
      contextId: 'c',
      artifact: { artifactId: 'a', parts: [{ text: 'hello' }] },
    },
  },
  { statusUpdate: { taskId: 't', contextId: 'c', status: { state: 'TASK_STATE_COMPLETED' } } },
];
const LEGACY_EVENTS = [
  {
    kind: 'artifact-update',
    taskId: 't',
    contextId: 'c',
    artifact: { artifactId: 'a', parts: [{ kind: 'text', text: 'hello' }] },
  },
  { kind: 'status-update', taskId: 't', contextId: 'c', status: { state: 'completed' }, final: true },
];
const line = (value) => JSON.stringify(value);
const pretty = (value) => JSON.stringify(value, null, 2);
const answers = (events) => events.map((result) => rpc({ id: 1, result }));
const stream = (values) => values.map((value) => `data: ${line(value)}\n\n`).join('');
const outcomes = ({ engine }) => engine.operations().map(({ state, output }) => [state, output]);

describe('JSON-RPC lines', () => {
  it.each([
    ['one to a line', TALK.map(line).join('\r\n\r\n')],
    ['pretty-printed', TALK.map(pretty).join('\n')],
    ['in an array', line(TALK)],
    ['in a pretty-printed array', pretty(TALK)],
    ['after a logger’s prefix', TALK.map((message) => `12:00 [info] it's ${line(message)}`).join('\n')],
  ])('are read %s, with their sides', async (_name, text) => {
    const app = await opened(text, [7]);
    const messages = (await app.shown()).slice(2);
    expect(messages.map(({ from }) => from)).toEqual(['client', 'server', 'client', 'server']);
    expect(outcomes(app)).toEqual([['completed', 'shipped é']]);
    expect(app.remarks).toEqual([expect.stringContaining('no times')]);
  });

  it('keep their digits, and go on after a line that is cut short', async () => {
    const big = '{"jsonrpc":"2.0","id":12345678901234567891,"result":1.10}';
    const app = await opened(
      ['starting', line(CALL).slice(0, 30), big.replace(',', ',\n  ')].toSpliced(2, 0, line(CALL)).join('\n'),
    );
    expect((await app.rows()).slice(2).map(({ text }) => text)).toEqual([line(CALL), big]);
    expect(app.remarks[1]).toBe('Skipped as not JSON: lines 1, 2.');
  });

  it('follow an A2A task', async () => {
    const send = rpc({
      id: 1,
      method: 'SendStreamingMessage',
      params: { message: { parts: [{ text: 'hi' }] } },
    });
    const app = await opened([send, ...answers(EVENTS)].map(line).join('\n'));
    expect(outcomes(app)).toEqual([['completed', 'hello']]);
    expect(app.view().identity).toMatchObject({ protocol: 'a2a', transport: 'json-rpc' });
  });
});

describe('what curl printed', () => {
  it.each([
    ['A2A 1.0', stream(answers(EVENTS)), 'hello'],
    ['A2A 0.3', `: ping\n\n${stream(answers(LEGACY_EVENTS))}`, 'hello'],
    ['HTTP+JSON', stream(EVENTS), 'hello'],
    ['an MCP stream', `event: message\n${stream([RESULT])}`, 'shipped é'],
    ['an MCP body', pretty(RESULT), 'shipped é'],
    ['HTTP/2', `HTTP/2 200 \r\ncontent-type: text/event-stream\r\n\r\n${stream([RESULT])}`, 'shipped é'],
  ])('becomes an operation for %s, with no made-up request', async (_name, text, output) => {
    const app = await opened(text, [5]);
    expect(outcomes(app)).toEqual([['completed', output]]);
    expect((await app.rows('kind:request')).map((row) => row.text).join('')).toBe('');
    expect(await app.rows('kind:invalid')).toEqual([]);
    expect(app.engine.findings()).toEqual([]);
    expect(app.remarks[0]).toMatch(/times .* unknown/);
  });

  it.each(['\n', '\r\n', '\r\r\n', '\r'])('is read with %j for line ends', async (end) => {
    const text = `HTTP/1.1 200 OK\nserver: a\ncontent-type: text/event-stream\n\n${stream([RESULT])}`;
    expect(outcomes(await opened(text.replaceAll('\n', end)))).toEqual([['completed', 'shipped é']]);
  });

  it('has its last head after a 100 and a redirect', async () => {
    const heads = [
      '100 Continue',
      '307 Temporary Redirect\r\nLocation: /é',
      '401 Unauthorized\r\nWWW-Authenticate: Bearer',
    ];
    const app = await opened(`${heads.map((head) => `HTTP/1.1 ${head}\r\n\r\n`).join('')}{"error":"no"}`);
    const responses = await app.shown('kind:response');
    expect(responses.map(({ label }) => label)).toEqual(['307 Temporary Redirect', '401 Unauthorized']);
    expect(await app.engine.wholeText(responses[1].row)).toContain('"no"');
  });

  it('shows the answers on a shared stream without joining them', async () => {
    const app = await opened(`event: endpoint\ndata: /messages\n\n${stream([RESULT, { ...RESULT, id: 1 }])}`);
    expect([(await app.rows('kind:response')).length, outcomes(app)]).toEqual([2, []]);
  });

  it('keeps an event that the file ends in', async () => {
    const app = await opened(stream(answers(EVENTS)).slice(0, -20));
    expect((await app.shown('kind:invalid'))[0].summary).toContain('Unterminated');
  });
});
