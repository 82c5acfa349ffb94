import { expect, it } from 'vitest';
import {
  CONTROL,
  startA2aAgent,
  startA2aV03Agent,
  startHostileAgent,
  startHostileMcp,
  startMock,
  startModernMcp,
  startSessionMcp,
  everythingStdio,
} from '../../../e2e/servers';
import { dashes, toolCall } from '../../../e2e/support/command-line';
import { chunk, heldStream, update } from '../../../e2e/support/in-process/a2a';
import { scratchFolder, wirelens } from '../../../e2e/support/in-process/command';
import { serve } from '../../../e2e/support/in-process/engine';
import {
  agentMock,
  answering,
  mcpMock,
  modernMock,
  openStream,
  requestsFor,
  sendError,
  sendResult,
  task,
  textResult,
} from '../../../e2e/support/wire';

const call = (...args) => wirelens('call', ...args);

it('calls server-everything over stdio, with params from a file as PowerShell saves it', async () => {
  const params = '\ufeff{"name":"echo","arguments":{"message":"é"}}\r\n';
  const file = scratchFolder().write('params.json', Buffer.from(params, 'utf16le'));
  const { status, stdout } = await call('tools/call', `@${file}`, ...dashes(everythingStdio()));
  expect([status, JSON.parse(stdout)]).toEqual([0, textResult('Echo: é')]);
});

it('prints a tool’s error, and exits 1', async () => {
  const failure = { ...textResult('no stock'), isError: true };
  const server = await serve(startMock(mcpMock({ 'tools/call': answering(failure) })));
  const { status, stdout } = await call(server.url, ...toolCall('probe'));
  expect([status, JSON.parse(stdout)]).toEqual([1, failure]);
});

it('keeps the escapes of an error off the terminal', async () => {
  const bad = (got, res) => sendError(res, got, 1, '\x1b]0;owned\x07');
  expect(await call((await serve(startMock(mcpMock({ bad })))).url, 'bad')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('failed: \\u001b]0;owned\\u0007'),
  });
});

it.each([
  ['an input round', startModernMcp],
  ['an elicitation', startSessionMcp],
])('prints %s and exits 1, unless a flag answers it', async (_, start) => {
  const { url } = await serve(start());
  const confirm = (...flags) => call(url, ...toolCall('confirm'), ...flags);
  expect(await confirm()).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/Approve this step\?\n.*--answer/),
  });
  expect(await confirm('--answer', '{"value":"go"}')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('approved: go'),
  });
  expect(await confirm('--decline')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('not approved: decline'),
  });
});

it('does not repeat an answer that is refused', async () => {
  const params = { message: 'Sure?', requestedSchema: { type: 'object', properties: {} } };
  const round = {
    resultType: 'input_required',
    inputRequests: { q: { method: 'elicitation/create', params } },
  };
  const refuseAnswers = (got, res) =>
    got.body.params.inputResponses ? res.writeHead(503).end() : sendResult(res, got, round);
  const server = await serve(startMock(modernMock({ 'tools/call': refuseAnswers })));
  expect(await call(`${server.url}/mcp`, ...toolCall('probe'), '--decline')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Decline refused: HTTP 503'),
  });
  expect(requestsFor(server, 'tools/call')).toHaveLength(2);
});

it('follows an agent’s task to its end, and prints it whole', async () => {
  const { url } = await serve(startA2aAgent());
  const message = { messageId: 'm1', role: 'ROLE_USER', parts: [{ text: 'slow 3 1' }] };
  const { stdout } = await call(url, 'SendStreamingMessage', JSON.stringify({ message }));
  const { status, artifacts } = JSON.parse(stdout).task;
  expect([status.state, artifacts[0].parts.length]).toEqual(['TASK_STATE_COMPLETED', 3]);
});

it('reads a stream to its end, though that comes a moment after the task’s', async () => {
  const stream = heldStream({ task: task('WORKING') }, update('COMPLETED'));
  const lingering = (got, res) => (stream(got, res), setTimeout(stream.end, 50, chunk('late')));
  const { url } = await serve(startMock(agentMock({ SendStreamingMessage: lingering })));
  const file = scratchFolder().path('call.wirelens');
  await call(url, 'message', 'hi', '--save', file);
  expect((await wirelens('rows', file, '--filter', 'method:artifactUpdate')).stdout).toContain('late');
});

it('prints an agent’s question and exits 1, unless a flag answers it', async () => {
  const { url } = await serve(startA2aV03Agent());
  expect(await call(url, 'message', 'ask')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('May I go ahead?'),
  });
  expect(await call(url, 'message', 'ask', '--answer', '"fine"')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('approved: fine'),
  });
});

async function callHostile(starting, ...args) {
  const server = await serve(starting);
  const outcome = await call(server.url, ...args);
  expect(outcome.stdout + outcome.stderr).not.toMatch(CONTROL);
  expect(outcome.stdout + outcome.stderr).not.toMatch(/^forged line/m);
  expect(server.bait.received).toEqual([]);
  return { ...outcome, server };
}

it('prints a hostile result with no control character, as JSON that holds all of it', async () => {
  const { stdout, server } = await callHostile(startHostileMcp(), ...toolCall('show'));
  expect(JSON.parse(stdout).content[0].text).toBe(server.text);
  expect(Object.keys(JSON.parse(stdout))).toContain('__proto__');
});

it.each([
  ['question', () => startHostileMcp(), toolCall('ask'), 1],
  ['error', () => startHostileMcp(), toolCall('fail'), 1],
  ['task', () => startHostileAgent(), ['message', 'go'], 1],
  ['refusal', () => startHostileMcp('/locked'), ['tools/list'], 2],
])('prints a hostile %s with no control character and no forged line', async (_, start, args, status) => {
  expect(await callHostile(start(), ...args)).toMatchObject({
    status,
    stderr: expect.stringContaining('<img data-hostile'),
  });
});

it('names an answer that it cannot read, and exits 1', async () => {
  const source = `require('readline').createInterface(process.stdin).on('line', (line) => {
    const { id, method } = JSON.parse(line);
    const result = method === 'tools/call' ? '{"ratio":NaN}' : '{"capabilities":{},"tools":[]}';
    if (id) console.log('{"jsonrpc":"2.0","id":' + id + ',"result":' + result + '}');
  })`;
  expect(await call(...toolCall('probe'), '--', process.execPath, '-e', source)).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('unknown: The answer cannot be read: “ratio” is NaN'),
  });
});

it('lists the tools again when a call is refused for its headers, and prints the retry’s result', async () => {
  const headers = [undefined, 'Region'];
  const tools = () => [
    { name: 'probe', inputSchema: { properties: { region: { 'x-mcp-header': headers.shift() } } } },
  ];
  const mock = modernMock({
    'tools/list': (got, res) => sendResult(res, got, { tools: tools() }),
    'tools/call': (got, res) =>
      got.headers['mcp-param-region']
        ? sendResult(res, got, textResult('ran'))
        : sendError(res, got, -32020, 'No header', 400),
  });
  const { status, stdout, stderr } = await call(
    (await serve(startMock(mock))).url,
    ...toolCall('probe', { region: 'eu' }),
  );
  expect([status, JSON.parse(stdout)]).toEqual([0, textResult('ran')]);
  expect(stderr).toContain('listing the tools again');
});

it('says once why an answer cannot be read', async () => {
  const garbled = ({ body }, res) =>
    openStream(res).end(`data: {"jsonrpc":"2.0","id":${body.id},"result":{"n":NaN}}\n\n`);
  const server = await serve(startMock(mcpMock({ 'tools/call': garbled })));
  const { stderr } = await call(server.url, ...toolCall('probe'));
  expect(stderr.match(/“n” is NaN/g)).toHaveLength(1);
  expect(stderr).toContain('{"n":NaN}');
});
