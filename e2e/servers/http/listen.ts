import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';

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

export async function listen(onRequest: RequestListener, port = 0): Promise<Listener> {
  const server = createServer(onRequest).listen(port, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

/** The origin of a loopback port that was ours a moment ago and now refuses connections. */
export async function unusedAddress(): Promise<string> {
  const listener = await listen((_req, res) => res.end());
  await listener.close();
  return listener.url;
}
