import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';

export interface PortOption {
  /** A free one by default. */
  port?: number;
}

export interface Listener {
  /** The origin. */
  url: string;
  /** Drops open sockets too. Calling it again does no harm. */
  close(): Promise<void>;
}

export async function listen(
  onRequest: RequestListener,
  port = 0,
  onUpgrade?: (req: IncomingMessage, head: Buffer) => void,
): Promise<Listener> {
  const server = createServer(onRequest).listen(port, '127.0.0.1');
  // closeAllConnections does not know these.
  const upgraded: Duplex[] = [];
  if (onUpgrade) {
    server.on('upgrade', (req, socket, head) => {
      upgraded.push(socket);
      onUpgrade(req, head);
    });
  }
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
        for (const socket of upgraded) socket.destroy();
      }),
  };
}

/** A free port below the range that systems assign from, so that it stays free while nothing listens on it. */
export async function unassignedPort(): Promise<number> {
  const port = randomInt(20_000, 32_000);
  const listener = await listen((_req, res) => res.end(), port).catch(() => undefined);
  await listener?.close();
  return listener ? port : unassignedPort();
}

/** The origin of a loopback port that was ours a moment ago and now refuses connections. */
export const unusedAddress = async (): Promise<string> => `http://127.0.0.1:${await unassignedPort()}`;
