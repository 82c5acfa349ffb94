import { randomUUID } from 'node:crypto';
import { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node';
import type { PortOption } from '../http/listen';
import type { Exchange } from '../http/recorder';
import { refuse, startEndpoint } from './endpoint';
import { buildSessionServer } from './session-tools';
import type { McpTestServer, Stopped } from './tools';

export interface SessionMcpOptions extends PortOption {
  /** The only revision it speaks, whatever the client offers. 2025-11-25 by default. */
  version?: '2025-03-26' | '2025-06-18' | '2025-11-25';
  /** Reply in plain JSON. A call then has no stream for progress, or for the question of `confirm`. */
  json?: boolean;
  /** When false, a page cannot read Mcp-Session-Id. */
  exposeSession?: boolean;
  /** The bearer token to demand. */
  token?: string;
  /** Tools per page of tools/list. */
  pageSize?: number;
}

/** A legacy-only MCP server with sessions, on the official SDK. Tools: add, slow, confirm, confirm_aside. */
export async function startSessionMcp(options: SessionMcpOptions = {}): Promise<McpTestServer> {
  const { version = '2025-11-25', json = false, exposeSession = true, token, pageSize, port } = options;
  const stopped: Stopped[] = [];
  const sessions = new Map<string, NodeStreamableHTTPServerTransport>();

  async function openSession(): Promise<NodeStreamableHTTPServerTransport> {
    const transport: NodeStreamableHTTPServerTransport = new NodeStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      enableJsonResponse: json,
      onsessioninitialized: (id) => void sessions.set(id, transport),
      onsessionclosed: (id) => void sessions.delete(id),
    });
    await buildSessionServer({ version, pageSize, stopped }).connect(transport);
    return transport;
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
  const endpoint = await startEndpoint(respond, { cors: true, exposedHeaders, port });
  return {
    ...endpoint,
    stopped,
    async close() {
      await endpoint.close();
      await Promise.all([...sessions.values()].map((transport) => transport.close()));
    },
  };
}
