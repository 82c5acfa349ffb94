import { deserializeMessage, type Transport } from '@modelcontextprotocol/server';
import type { PortOption } from '../http/listen';
import { startRecorder } from '../http/recorder';
import { acceptSockets, type Droppable, type Peer } from '../http/sockets';
import { buildServerFor, serveRevision, type Revision } from './revision';
import type { McpTestServer, Stopped } from './tools';

interface SocketMcpOptions extends PortOption {
  /** The only revision it speaks. 2025-11-25 by default. */
  version?: Revision;
  /** A handshake that does not offer it gets 400. With '', none is demanded or chosen. */
  subprotocol?: string;
}

interface SocketMcpServer extends McpTestServer, Droppable {}

/** The SDK's server over WebSocket, which no revision defines: one message per text frame. */
export async function startSocketMcp(options: SocketMcpOptions = {}): Promise<SocketMcpServer> {
  const { version = '2025-11-25', subprotocol = 'mcp', port } = options;
  const stopped: Stopped[] = [];
  const { onUpgrade, ...droppable } = acceptSockets('/mcp', subprotocol, (peer) =>
    serveRevision(version, transportOver(peer), () => buildServerFor(version, 'socket-test-server', stopped)),
  );
  const server = await startRecorder(({ res }) => res.writeHead(426, { Upgrade: 'websocket' }).end(), {
    cors: true,
    port,
    onUpgrade,
  });
  return { ...server, ...droppable, url: `${server.url.replace('http', 'ws')}/mcp`, stopped };
}

function transportOver(peer: Peer): Transport {
  const { socket } = peer;
  const transport: Transport = {
    async start() {
      socket.on('close', () => transport.onclose?.());
      peer.onText(({ text }) => {
        try {
          transport.onmessage?.(deserializeMessage(text));
        } catch (error) {
          // As on the SDK's stdio, what cannot be read gets no answer.
          transport.onerror?.(error as Error);
        }
      });
    },
    send: async (message) => socket.send(JSON.stringify(message)),
    close: async () => socket.close(1000),
  };
  return transport;
}
