import { startRecorder, type Received, type TestServer } from '../http/recorder';
import { acceptSockets, type Peer } from '../http/sockets';

/** `send` adds the `jsonrpc` member. */
type Handler = (received: Received, send: (message: object) => void, socket: Peer['socket']) => unknown;

const answering =
  (result: object): Handler =>
  ({ body }, send) =>
    send({ id: body.id, result });

const LEGACY: Record<string, Handler> = {
  'server/discover': ({ body }, send) => send({ id: body.id, error: { code: -32601, message: 'Unknown' } }),
  initialize: answering({
    protocolVersion: '2025-11-25',
    capabilities: { tools: {} },
    serverInfo: { name: 'socket mock', version: '1' },
  }),
  'tools/list': answering({ tools: [{ name: 'probe', inputSchema: { type: 'object' } }] }),
};

/** A legacy MCP server on a WebSocket, for hand-made faults. `handlers` take over methods by name. */
export async function startSocketMock(
  handlers: Record<string, Handler> = {},
  onOpen?: (socket: Peer['socket']) => void,
): Promise<TestServer> {
  const methods = { ...LEGACY, ...handlers };
  const { onUpgrade } = acceptSockets('/mcp', 'mcp', (peer) => {
    const { socket } = peer;
    const send = (message: object): void => socket.send(JSON.stringify({ jsonrpc: '2.0', ...message }));
    peer.onText((received) => methods[received.body?.method]?.(received, send, socket));
    onOpen?.(socket);
  });
  const server = await startRecorder(({ res }) => res.writeHead(404).end(), { cors: true, onUpgrade });
  return { ...server, url: `${server.url.replace('http', 'ws')}/mcp` };
}
