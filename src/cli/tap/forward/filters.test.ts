/** A rule's filter matches what the timeline shows for it, or is refused. */
import { Message } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import { Client, SSEClientTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, it, onTestFinished, vi } from 'vitest';
import { startA2aAgent, startSessionMcp, startSseMcp } from '../../../../e2e/servers';
import { tapped } from '../../../../e2e/support/tap/http-tap';
import { wirelens } from '../../../../e2e/support/in-process/command';
import { RuleBook } from '../../../core/intercept/rule-book';
import { checkRule, matcherOf, parseFault } from '../../../core/intercept/rule';

it.each([
  ['tool:a => drop', { filter: 'tool:a', action: 'drop', times: undefined }],
  ['=>delay  500 always', { filter: '', action: 'delay 500', times: undefined }],
  ['"a => b" => error -32000 once', { filter: '"a => b"', action: 'error -32000', times: 1 }],
  ['dir:in => status 503 3 times', { filter: 'dir:in', action: 'status 503', times: 3 }],
])('reads the fault %s', (text, rule) => expect(parseFault(text)).toEqual(rule));

it.each([
  'is:error',
  '-is:pending',
  'state:failed',
  'rule:mcp-*',
  'time:1..2',
  'kind:log',
  'conn:2',
  'task:op3',
  'task:op3,op4',
])('refuses %s, which a tap cannot know', (term) =>
  expect(() => checkRule(`tool:a ${term}`, 'hold')).toThrow(`A rule cannot use “${term.replace(/^-/, '')}”`),
);

it.each([
  ['tool:a', 'Write FILTER => FAULT'],
  ['tool:a => hold', 'is not a fault'],
  ['tool:a => delay 5s', 'is not a fault'],
  ['tool:a => status 101', 'is not a fault'],
  ['tool:a => drop 0 times', '1 or more'],
  ['tol:a => drop', 'is not a field'],
  ['/(/ => drop', '--fault “/(/ => drop”'],
])('ends the command with status 2 for --fault %s', async (fault, reason) => {
  const refusal = { status: 2, stderr: expect.stringContaining(reason) };
  expect(await wirelens('tap', '--fault', fault, '--', 'cat')).toMatchObject(refusal);
});

const mcpCalls = (Transport) => async (url) => {
  const client = new Client({ name: 'someone-else', version: '1' });
  await client.connect(new Transport(url));
  onTestFinished(() => client.close());
  await client.listTools();
  await client.callTool({ name: 'add', arguments: { a: 2, b: 3, note: 'Zürich' } });
  await client.callTool({ name: 'slow', arguments: { steps: 2, stepMs: 1 } }, { onprogress() {} });
  return [
    'tool:add',
    'tool:ADD dir:in',
    'tool:s* -kind:response',
    'method:tools/*',
    'method:initialize dir:received',
    'zürich',
    'task:slo',
  ];
};

async function a2aCalls(url) {
  const client = await new ClientFactory().createFromUrl(url.href);
  const message = (text) =>
    Message.fromJSON({ messageId: text, contextId: text[0], role: 'ROLE_USER', parts: [{ text }] });
  const { id } = await client.sendMessage({ message: message('echo') });
  await client.getTask({ id });
  for await (const event of client.sendMessageStream({ message: message('slow 2 1') }))
    expect(event).toBeDefined();
  return [
    'method:Send*',
    'method:status-update',
    'kind:event',
    'context:s',
    `task:${id} dir:in`,
    'task:"slow 2"',
    'method:GetTask',
    '/WORKING/ dir:in',
  ];
}

it.each([
  ['Streamable HTTP', startSessionMcp, mcpCalls(StreamableHTTPClientTransport)],
  ['HTTP+SSE', startSseMcp, mcpCalls(SSEClientTransport)],
  ['A2A JSON-RPC', () => startA2aAgent({ bindings: ['JSONRPC'] }), a2aCalls],
  ['A2A HTTP+JSON', () => startA2aAgent({ bindings: ['HTTP+JSON'] }), a2aCalls],
])('matches the messages that the timeline shows, over %s', async (_transport, start, makeCalls) => {
  const matching = vi.spyOn(RuleBook.prototype, 'matching');
  onTestFinished(() => matching.mockRestore());
  const tap = await tapped(start(), ['-method:* => drop']);
  const filters = await makeCalls(tap.url);
  const messages = matching.mock.calls.map(([message]) => message).filter(({ envelope }) => envelope);
  const engine = await tap.read();
  for (const filter of filters) {
    const { rows } = await engine.rows({ filter });
    const shown = rows.filter(
      ({ kind, method }) => method && /^(request|response|notification|event)$/.test(kind),
    );
    const matched = messages.filter((message) => matcherOf(filter).matches(message, []));
    const summary = (list) => list.map(({ kind, text }) => `${filter}: ${kind} ${text}`).sort();
    expect(summary(matched)).toEqual(summary(shown));
    expect(matched).not.toEqual([]);
  }
});
