import { randomUUID } from 'node:crypto';
import { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node';
import type { McpServer } from '@modelcontextprotocol/server';
import type { Exchange, TestServer } from '../http/recorder';
import { refuse, startEndpoint, type EndpointOptions } from './endpoint';
import { createEventStore } from './resumption';

export interface SessionHostOptions extends Pick<EndpointOptions, 'port'> {
  /** Reply in plain JSON. A call then has no stream for progress, or for the question of `confirm`. */
  json?: boolean;
  /** When false, a page cannot read Mcp-Session-Id. */
  exposeSession?: boolean;
  /** The bearer token to demand. */
  token?: string;
  /** Events get ids, and a GET with Last-Event-ID resumes their stream. */
  resumable?: boolean;
}

export interface SessionHost extends TestServer {
  /** Ends every session and its streams, as an expiry would. Their ids then get 404. */
  forgetSessions(): Promise<void>;
}

/** Legacy Streamable HTTP, with a server from `build` behind each session. */
export async function hostSessions(
  build: (transport: NodeStreamableHTTPServerTransport) => McpServer,
  options: SessionHostOptions & Pick<EndpointOptions, 'pages'>,
): Promise<SessionHost> {
  const { json = false, exposeSession = true, token, resumable, port, pages } = options;
  const sessions = new Map<string, NodeStreamableHTTPServerTransport>();

  async function openSession(): Promise<NodeStreamableHTTPServerTransport> {
    const transport: NodeStreamableHTTPServerTransport = new NodeStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      enableJsonResponse: json,
      onsessioninitialized: (id) => void sessions.set(id, transport),
      onsessionclosed: (id) => void sessions.delete(id),
      ...(resumable && { eventStore: createEventStore(), retryInterval: 50 }),
    });
    await build(transport).connect(transport);
    return transport;
  }

  async function forgetSessions(): Promise<void> {
    const transports = [...sessions.values()];
    sessions.clear();
    await Promise.all(transports.map((transport) => transport.close()));
  }

  async function respond({ req, res, received: { headers, body } }: Exchange): Promise<void> {
    if (token !== undefined && headers.authorization !== `Bearer ${token}`) {
      const problem = headers.authorization === undefined ? '' : ', error="invalid_token"';
      res.setHeader('WWW-Authenticate', `Bearer realm="session-test-server"${problem}`);
      return refuse(res, 401, -32000, 'Unauthorized');
    }
    const id = headers['mcp-session-id'];
    if (id === undefined && body?.method !== 'initialize') {
      return refuse(res, 400, -32000, 'Bad Request: Mcp-Session-Id header is required');
    }
    const transport = id === undefined ? await openSession() : sessions.get(id);
    if (!transport) return refuse(res, 404, -32001, 'Session not found');
    await transport.handleRequest(req, res, body);
  }

  const exposedHeaders = exposeSession ? 'WWW-Authenticate, Mcp-Session-Id' : 'WWW-Authenticate';
  const endpoint = await startEndpoint(respond, { cors: true, exposedHeaders, port, pages });
  return {
    ...endpoint,
    forgetSessions,
    async close() {
      await endpoint.close();
      await forgetSessions();
    },
  };
}
