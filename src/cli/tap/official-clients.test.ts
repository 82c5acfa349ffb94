/** The official SDKs' clients through the tap, on every transport. */
import { Message } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import { Client, SSEClientTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { WebSocketClientTransport } from '@modelcontextprotocol/sdk/client/websocket.js';
import { ClientFactory as OlderClientFactory } from 'a2a-sdk-v03/client';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import {
  startA2aAgent,
  startA2aV03Agent,
  startSessionMcp,
  startSocketMcp,
  startSseMcp,
  unusedAddress,
} from '../../../e2e/servers';
import { startRelay } from '../../../e2e/support/in-process/relay';
import { tapped } from '../../../e2e/support/tap/http-tap';

const latest = (engine) => engine.operations().at(-1);
const untilLatest = (engine, expected) => expect.poll(() => latest(engine)).toMatchObject(expected);
const notes = async (engine) =>
  (await engine.rows({ filter: 'kind:log' })).rows.map(({ text }) => text).join('\n');

function callSlow(client, signal) {
  const options = { signal, onprogress() {} };
  const call = { name: 'slow', arguments: { steps: 600, stepMs: 50 } };
  return client instanceof OlderClient
    ? client.callTool(call, undefined, options)
    : client.callTool(call, options);
}

it.each([
  ['streamable-http', startSessionMcp, Client, StreamableHTTPClientTransport],
  ['http+sse', () => startSseMcp({ absoluteEndpoint: true }), Client, SSEClientTransport],
  ['websocket', startSocketMcp, OlderClient, WebSocketClientTransport],
])(
  'shows an MCP client over %s, from before it was watched and live',
  async (transport, start, Sdk, Transport) => {
    // The SDK's client expects the global that Node has only from version 22.
    vi.stubGlobal('WebSocket', WebSocket);
    onTestFinished(() => void vi.unstubAllGlobals());
    const server = await start();
    const tap = await tapped(server);
    const client = new Sdk({ name: 'someone-else', version: '1' });
    await client.connect(new Transport(tap.url));
    await client.listTools();
    const { structuredContent } = await client.callTool({ name: 'add', arguments: { a: 2, b: 3 } });
    expect(structuredContent).toEqual({ sum: 5 });

    const engine = tap.watch();
    await untilLatest(engine, { state: 'completed' });
    const [{ id, identity }] = engine.connections();
    expect(identity.transport).toBe(transport);
    expect(engine.catalog(id).tools.map(({ name }) => name)).toContain('slow');

    const stop = new AbortController();
    const slow = callSlow(client, stop.signal);
    await expect.poll(() => engine.card(latest(engine).id).progress).toBeDefined();
    stop.abort();
    await expect(slow).rejects.toThrow(/abort/i);
    await untilLatest(engine, { state: 'canceled' });
    await expect.poll(() => server.stopped).toHaveLength(1);
    if (transport === 'http+sse')
      expect(await notes(engine)).toMatch(new RegExp(`${tap.server.host}.*${tap.url.host}`));
    await client.close();
  },
);

const current = (text) =>
  Message.fromJSON({ messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [{ text }] });
const older = (text) => ({
  kind: 'message',
  messageId: crypto.randomUUID(),
  role: 'user',
  parts: [{ kind: 'text', text }],
});

describe.each([
  ['1.0', startA2aAgent, ClientFactory, current],
  ['0.3', startA2aV03Agent, OlderClientFactory, older],
])('the tasks of an A2A %s client', (version, start, Factory, messageOf) => {
  it.each(['JSONRPC', 'HTTP+JSON'])('can be steered, canceled and answered over %s', async (binding) => {
    const tap = await tapped(start({ bindings: [binding] }));
    const client = await new Factory().createFromUrl(tap.url.href);
    async function eventsOf(text) {
      let seen = '';
      for await (const event of client.sendMessageStream({ message: messageOf(text) }))
        seen += JSON.stringify(event);
      return seen;
    }

    const slow = eventsOf('slow 600 20');
    const engine = tap.watch({ relay: await startRelay() });
    await untilLatest(engine, { state: 'working' });
    expect(engine.connections()).toMatchObject([{ identity: { protocol: 'a2a', version } }]);
    expect(await notes(engine)).toMatch(
      new RegExp(`card.* names ${tap.server.origin}/\\w+\\. The client was given ${tap.url.href}`),
    );
    engine.steer('op1', { type: 'text', text: 'go left' });
    await untilLatest(engine, {
      actions: [{ outcome: 'delivered' }],
      output: expect.stringContaining('go left'),
    });
    engine.cancel('op1');
    await untilLatest(engine, { state: 'canceled' });
    expect(await slow).toContain('steered: go left');

    await eventsOf('ask');
    await untilLatest(engine, { state: 'input-required' });
    engine.approve('op2');
    await untilLatest(engine, { output: expect.stringContaining('approved: yes') });
    expect(engine.operations()).toHaveLength(2);
  });
});

it('answers 502 for a server that is down, and says why in a row', async () => {
  const tap = await tapped({ url: await unusedAddress(), close() {} });
  expect((await fetch(tap.url)).status).toBe(502);
  expect(JSON.stringify(await (await tap.read()).rowWindow('', 0, 10))).toContain('ECONNREFUSED');
});
