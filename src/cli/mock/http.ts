import { toNodeHandler } from '@modelcontextprotocol/node';
import { setMaxListeners } from 'node:events';
import { addAbortSignal } from 'node:stream';
import { WebSocketServer } from 'ws';
import { addressOf, byOrigin, fetchFrom, serverAt, type MockServer } from '../../core/mock';
import { LIMITS } from '../../core/model/limits';
import { answerPreflight, listen, refuse, type Listeners } from '../companion/listen';

export interface ServedMocks {
  addresses: Map<MockServer, string>;
  close: () => void;
}

function listenersFor(servers: MockServer[]): Listeners {
  const handle = toNodeHandler(
    { fetch: (request) => fetchFrom(servers, request) },
    { maxRequestBodySize: LIMITS.frameBytes },
  );
  return {
    request: (request, response) => answerPreflight(request, response) || void handle(request, response),
    upgrade(request, socket, head) {
      const origin = `http://${request.headers.host}`;
      const endpoint =
        URL.canParse(origin + request.url) && serverAt(servers, origin + request.url)?.endpoint;
      if (!endpoint) return refuse(socket, 404, 'Nothing was recorded at this path.');
      const sockets = new WebSocketServer({
        noServer: true,
        maxPayload: LIMITS.frameBytes,
        handleProtocols: (offers) =>
          offers.has(endpoint.subprotocol) ? endpoint.subprotocol : [...offers][0]!,
      });
      sockets.handleUpgrade(request, socket, head, (peer) => {
        const channel = endpoint.openChannel((text) => peer.send(text), origin);
        peer.on('message', (data: Buffer) => channel.receive(data.toString()));
        peer.on('close', () => channel.close()).on('error', () => {});
      });
    },
  };
}

/** Servers whose recorded paths clash get the ports that follow. */
export async function serveHttp(
  servers: MockServer[],
  port: number | undefined,
  pageOrigins: string[],
): Promise<ServedMocks> {
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const origins = new Map<MockServer, string>();
  for (const [index, sharing] of byOrigin(servers).entries()) {
    const access = { pageOrigins, admitsLocalPages: true };
    const origin = await listen(port && port + index, access, {
      ...listenersFor(sharing),
      async http2(socket) {
        addAbortSignal(closing.signal, socket);
        await (await import('./grpc')).serveGrpc(socket, sharing, access);
      },
      signal: closing.signal,
    });
    for (const server of sharing) origins.set(server, origin);
  }
  return {
    addresses: new Map(servers.map((server) => [server, addressOf(server, origins.get(server)!)])),
    close: () => closing.abort(),
  };
}
