import type { ServerResponse } from 'node:http';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import type { Transport } from '@modelcontextprotocol/server';
import type { PortOption } from '../http/listen';
import { startRecorder, type Exchange } from '../http/recorder';
import { buildServerFor, type LegacyRevision } from './revision';
import type { McpTestServer, Stopped } from './tools';

interface SseMcpOptions extends PortOption {
  /** The only revision it speaks. 2024-11-05 by default. */
  version?: LegacyRevision;
  /** The endpoint event holds a full URL instead of a path. */
  absoluteEndpoint?: boolean;
}

interface SseMcpServer extends McpTestServer {
  /** Cuts every stream, and with it its session. */
  dropStreams(): void;
}

/** The deprecated HTTP+SSE transport, which only SDK 1 has. The stream is at /sse, and POSTs go to /messages. */
export async function startSseMcp(options: SseMcpOptions = {}): Promise<SseMcpServer> {
  const { version = '2024-11-05', absoluteEndpoint = false, port } = options;
  const stopped: Stopped[] = [];
  const sessions = new Map<string, { transport: SSEServerTransport; stream: ServerResponse }>();

  async function openSession(stream: ServerResponse): Promise<void> {
    const transport = new SSEServerTransport('/messages', stream);
    sessions.set(transport.sessionId, { transport, stream });
    stream.on('close', () => sessions.delete(transport.sessionId));
    if (absoluteEndpoint) addOriginToEndpoint(stream, server.url);
    await buildServerFor(version, 'sse-test-server', stopped).connect(transport as Transport);
  }

  function respond({ req, res, received }: Exchange): unknown {
    const { pathname, searchParams } = new URL(received.path, server.url);
    if (pathname === '/sse') return req.method === 'GET' ? openSession(res) : res.writeHead(405).end();
    const session = sessions.get(searchParams.get('sessionId') ?? '');
    if (pathname !== '/messages' || !session) return res.writeHead(404).end();
    return session.transport.handlePostMessage(req, res, received.text);
  }

  const server = await startRecorder(respond, { cors: true, port });
  return {
    ...server,
    url: `${server.url}/sse`,
    stopped,
    dropStreams: () => sessions.forEach(({ stream }) => stream.destroy()),
  };
}

/** The SDK cuts the origin off any endpoint it is given, so its first write is edited. */
function addOriginToEndpoint(stream: ServerResponse, origin: string): void {
  const write = stream.write.bind(stream);
  stream.write = (event: string) => {
    stream.write = write;
    return write(event.replace('data: ', `data: ${origin}`));
  };
}
