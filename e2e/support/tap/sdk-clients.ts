/** The official SDKs' clients behind a tap in the test's own process. */
import { Message } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import { Client, SSEClientTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { WebSocketClientTransport } from '@modelcontextprotocol/sdk/client/websocket.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { ClientFactory as OlderClientFactory } from 'a2a-sdk-v03/client';
import { onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import {
  startA2aAgent,
  startA2aV03Agent,
  startModernMcp,
  startSessionMcp,
  startSocketMcp,
  startSseMcp,
  stdioMcp,
} from '../../servers';
import { tapped } from './http-tap';
import { rulesOf, tappedProcess } from './rules';

export const overHttp = (start, Transport) => async () => {
  const server = await start();
  const tap = await tapped(server);
  return { tap, server, transport: new Transport(tap.url) };
};

export const overStdio = (options?) => async () => {
  const tap = await tappedProcess(stdioMcp(options));
  // This transport takes any two streams, and is the same at both ends.
  const transport = new StdioServerTransport(tap.stdout, tap.stdin);
  void tap.ended.then(() => transport.close());
  return { tap, transport };
};

export const TRANSPORTS = {
  'Streamable HTTP': overHttp(startSessionMcp, StreamableHTTPClientTransport),
  '2026-07-28': overHttp(startModernMcp, StreamableHTTPClientTransport),
  'HTTP+SSE': overHttp(() => startSseMcp({ absoluteEndpoint: true }), SSEClientTransport),
  WebSocket: overHttp(startSocketMcp, WebSocketClientTransport),
  stdio: overStdio(),
};

/** An MCP client that has listed its server's tools through a tap. */
export async function connect(name, open = TRANSPORTS[name]) {
  // The SDK's client expects the global that Node has only from version 22.
  vi.stubGlobal('WebSocket', WebSocket);
  onTestFinished(() => void vi.unstubAllGlobals());
  const { tap, server, transport } = await open();
  const negotiation = name.startsWith('2026-07-28') && { versionNegotiation: { mode: 'auto' } };
  const client = new Client(
    { name: 'someone-else', version: '1' },
    { capabilities: { elicitation: { form: {} } }, ...negotiation },
  );
  client.setRequestHandler('elicitation/create', () => ({
    action: 'accept',
    content: { value: 'by the client' },
  }));
  await client.connect(transport);
  onTestFinished(() => client.close());
  await client.listTools();
  const errors = [];
  client.onerror = ({ message }) => errors.push(message);
  const call = async (tool, input, options) =>
    (await client.callTool({ name: tool, arguments: input }, options)).content[0].text;
  return {
    tap,
    server,
    client,
    errors,
    call,
    sum: (a, options) => call('add', { a, b: 1 }, options),
    ...rulesOf(tap),
  };
}

const current = (text) =>
  Message.fromJSON({ messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [{ text }] });
export const older = (text) => ({
  kind: 'message',
  messageId: crypto.randomUUID(),
  role: 'user',
  parts: [{ kind: 'text', text }],
});

export const A2A_CLIENTS = [
  ['1.0', startA2aAgent, ClientFactory, current],
  ['0.3', startA2aV03Agent, OlderClientFactory, older],
];
