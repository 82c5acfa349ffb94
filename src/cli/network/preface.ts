import type { Server, Socket } from 'node:net';

/** How a client that knows its server to speak HTTP/2 begins. No request of HTTP/1.1 does. */
const PREFACE_START = 'PRI * ';

/** Takes the connections that begin in HTTP/2 away from a server of HTTP/1.1, so that one port serves both. */
export function divertHttp2<S extends Server>(server: S, serveHttp2: (socket: Socket) => Promise<void>): S {
  const listeners = server.listeners('connection');
  return server.removeAllListeners('connection').on('connection', (socket: Socket) => {
    let start: Buffer = Buffer.alloc(0);
    const hangUp = (): void => void socket.destroy();
    function read(bytes: Buffer): void {
      start = start.length > 0 ? Buffer.concat([start, bytes]) : bytes;
      const isHttp2 = PREFACE_START.startsWith(start.toString('latin1', 0, PREFACE_START.length));
      if (isHttp2 && start.length < PREFACE_START.length) return;
      socket.pause().off('data', read).off('end', hangUp).unshift(start);
      if (isHttp2) return void serveHttp2(socket).catch(hangUp);
      socket.off('error', hangUp);
      for (const listener of listeners) listener.call(server, socket);
      socket.resume();
    }
    socket.on('data', read).on('end', hangUp).on('error', hangUp);
  });
}
