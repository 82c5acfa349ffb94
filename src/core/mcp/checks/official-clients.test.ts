/** The official SDKs' clients and servers, seen through the tap. Their ordinary traffic must draw no finding. */
import { Client, SSEClientTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as OlderTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, it, onTestFinished } from 'vitest';
import {
  startEverything,
  startFullMcp,
  startModernMcp,
  startSessionMcp,
  startSseMcp,
} from '../../../../e2e/servers';
import { tapped } from '../../../../e2e/support/tap/http-tap';
import { INFO, mcpFindings, unobservedPayloadRules } from '../../../../e2e/support/transcripts/mcp-traffic';
import { MODERN_REVISION as MODERN } from '../revisions';

const QUICK = { steps: 2, stepMs: 1 };
const BASIC_CALLS = { add: { a: 1, b: 2 }, slow: QUICK };
const CALLS = {
  ...BASIC_CALLS,
  regional: { region: 'Zürich' },
  hang_up: {},
  'get-sum': { a: 1, b: 2 },
};
const FEATURE_CALLS = {
  ...BASIC_CALLS,
  confirm: {},
  log: {},
  media: {},
  roots: {},
  sample: {},
  visit: {},
  touch: {},
};
const NEGOTIATING = { versionNegotiation: { mode: 'auto' } };

async function join(client, transport) {
  await client.connect(transport);
  onTestFinished(() => client.close());
  return client;
}

/** A client of SDK 2 that answers every kind of question. */
function answering(url, elicited) {
  const capabilities = { elicitation: { form: {}, url: {} }, sampling: {}, roots: {} };
  const client = new Client(INFO, { capabilities, ...NEGOTIATING });
  client.setRequestHandler('roots/list', () => ({ roots: [{ uri: 'file:///work' }] }));
  client.setRequestHandler('elicitation/create', () => elicited);
  client.setRequestHandler('sampling/createMessage', () => ({
    role: 'assistant',
    model: 'm',
    content: { type: 'text', text: 'Paris' },
  }));
  return join(client, new StreamableHTTPClientTransport(url));
}

const CLIENTS = {
  negotiating: (url) => join(new Client(INFO, NEGOTIATING), new StreamableHTTPClientTransport(url)),
  legacy: (url) => join(new Client(INFO), new StreamableHTTPClientTransport(url)),
  sse: (url) => join(new Client(INFO), new SSEClientTransport(url)),
  'SDK 1': (url) => join(new OlderClient(INFO), new OlderTransport(url)),
  declining: (url) => answering(url, { action: 'decline' }),
};

async function runTask(client) {
  const research = { name: 'simulate-research-query', arguments: { topic: 'owls' } };
  const stream = client.experimental.tasks.callToolStream(research, undefined, { task: {}, onprogress() {} });
  const types = [];
  for await (const { type } of stream) types.push(type);
  expect(types).toEqual(expect.arrayContaining(['taskCreated', 'result']));
}

it.each([
  ['2026-07-28', ['negotiating', 'SDK 1'], () => startModernMcp()],
  ['2026-07-28 alone', ['negotiating', 'negotiating'], () => startModernMcp({ modernOnly: true })],
  ['a resumable session', ['negotiating', 'SDK 1'], () => startSessionMcp({ resumable: true })],
  [
    'a session in plain JSON',
    ['legacy', 'SDK 1'],
    () => startSessionMcp({ version: '2025-06-18', json: true }),
  ],
  ['2025-03-26', ['negotiating', 'SDK 1'], () => startSessionMcp({ version: '2025-03-26' })],
  ['HTTP+SSE', ['sse', 'sse'], () => startSseMcp()],
  [
    'the reference server, with a task,',
    ['negotiating', 'SDK 1'],
    () => startEverything({ hurried: true }),
    runTask,
  ],
])('%s draws no finding from the clients %j at once', async (_, kinds, start, more?) => {
  const tap = await tapped(start());
  async function work(kind) {
    const client = await CLIENTS[kind](tap.url);
    const { tools } = await client.listTools();
    for (const { name } of tools) if (name in CALLS) await client.callTool({ name, arguments: CALLS[name] });
    // Some servers answer this with a tool error, and others refuse it.
    await client.callTool({ name: 'no-such-tool', arguments: {} }).catch(() => {});
    if (kind === 'SDK 1') await more?.(client);
    await client.transport.terminateSession?.();
    await client.close();
  }
  await Promise.all(kinds.map(work));
  const engine = await tap.read();
  expect(engine.operations().filter(({ state }) => state === 'completed').length).toBeGreaterThanOrEqual(2);
  expect(mcpFindings(engine)).toEqual([]);
});

it.each([MODERN, '2025-11-25'])(
  'two clients that cancel, approve and listen draw no finding: %s',
  async (version) => {
    const tap = await tapped(startFullMcp({ version }));
    async function work() {
      const client = await answering(tap.url, { action: 'accept', content: { value: 'go' } });
      if (version === MODERN) await client.listen({ toolsListChanged: true });
      await client.callTool({ name: 'slow', arguments: QUICK }, { onprogress() {} });
      const stop = new AbortController();
      const stopped = client.callTool(
        { name: 'slow', arguments: { steps: 600, stepMs: 20 } },
        { signal: stop.signal, onprogress: () => stop.abort() },
      );
      await expect(stopped).rejects.toThrow();
      for (const name of ['confirm', 'log', 'grow']) await client.callTool({ name, arguments: {} });
    }
    await Promise.all([work(), work()]);
    const engine = await tap.read();
    expect(engine.connections()).toMatchObject([{ identity: { version } }]);
    expect(mcpFindings(engine)).toEqual([]);
  },
);

it.each([
  ['SDK 2 in 2026-07-28', 'declining', () => startFullMcp(), FEATURE_CALLS],
  [
    'SDK 2 falling back to 2025-11-25',
    'declining',
    () => startFullMcp({ version: '2025-11-25' }),
    FEATURE_CALLS,
  ],
  ['SDK 1 with no session', 'SDK 1', () => startModernMcp(), BASIC_CALLS],
])('every payload of %s is checked, and draws no finding', async (_, kind, start, calls) => {
  const tap = await tapped(start());
  const client = await CLIENTS[kind](tap.url);
  await client.listTools();
  for (const [name, values] of Object.entries(calls)) await client.callTool({ name, arguments: values });
  await client.close();
  const engine = await tap.read();
  expect(engine.operations()).toHaveLength(Object.keys(calls).length);
  expect(mcpFindings(engine)).toEqual([]);
  expect(unobservedPayloadRules(engine)).toEqual([]);
});
