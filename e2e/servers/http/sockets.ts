import { WebSocketServer, type WebSocket } from 'ws';
import type { Received, Upgrade } from './recorder';

export interface Peer {
  socket: WebSocket;
  handshake: Received;
  /** Text messages only: a binary one closes the socket. */
  onText(listener: (message: Received) => void): void;
}

export interface Droppable {
  /** Cuts every socket with no close frame, which a client sees as code 1006. New ones are still accepted. */
  dropSockets(): void;
}

/** Accepts WebSockets on one path, for a recorder. An empty `subprotocol` demands none. */
export function acceptSockets(
  path: string,
  subprotocol: string,
  onPeer: (peer: Peer) => unknown,
): Droppable & { onUpgrade: (upgrade: Upgrade) => void } {
  const server = new WebSocketServer({
    noServer: true,
    path,
    verifyClient({ req }, decide) {
      const offered = req.headers['sec-websocket-protocol']?.split(/\s*,\s*/) ?? [];
      decide(
        subprotocol === '' || offered.includes(subprotocol),
        400,
        `Offer the subprotocol ${subprotocol}.`,
      );
    },
    handleProtocols: () => subprotocol || false,
  });

  function onUpgrade({ req, head, received, record }: Upgrade): void {
    server.handleUpgrade(req, req.socket, head, (socket) => {
      let listener: ((message: Received) => void) | undefined;
      // ws closes the socket itself after a fault; unheard, the event would end the test process.
      socket.on('error', () => {});
      socket.on('message', (data: Buffer, isBinary) => {
        const message = record(data.toString());
        if (isBinary) socket.close(1003, 'Text only');
        else listener?.(message);
      });
      onPeer({ socket, handshake: received, onText: (next) => void (listener = next) });
    });
  }

  return { onUpgrade, dropSockets: () => server.clients.forEach((socket) => socket.terminate()) };
}
