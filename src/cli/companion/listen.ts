import { once } from 'node:events';
import {
  createServer,
  STATUS_CODES,
  type IncomingMessage,
  type RequestListener,
  type ServerResponse,
} from 'node:http';
import type { AddressInfo, Server, Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { UsageError } from '../../core/net/usage-error';
import { plainReason } from '../errors';
import { headersOf } from '../network/http1';
import { divertHttp2 } from '../network/preface';
import { whyRefused, type AccessRules } from './guard';

type UpgradeListener = (request: IncomingMessage, socket: Duplex, head: Buffer) => void;

export interface Listeners {
  request: RequestListener;
  upgrade?: UpgradeListener;
  /** Takes a connection in HTTP/2, and must guard its requests. */
  http2?: (socket: Socket) => Promise<void>;
  /** Stops the listening. */
  signal?: AbortSignal;
}

const PLAIN_TEXT = { 'Content-Type': 'text/plain; charset=utf-8' };

/** Answers on a bare socket, and closes it. */
export function refuse(socket: Duplex, status: number, reason: string): void {
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'Connection: close',
    `Content-Type: ${PLAIN_TEXT['Content-Type']}`,
    `Content-Length: ${Buffer.byteLength(reason)}`,
  ];
  if (socket.writable) socket.end(`${head.join('\r\n')}\r\n\r\n${reason}`);
}

const NO_TIME_LIMIT = { requestTimeout: 0 };

function headBytes(request: IncomingMessage): Buffer {
  const lines = [
    `${request.method} ${request.url} HTTP/1.1`,
    ...headersOf(request).map((header) => header.join(': ')),
  ];
  return Buffer.from(`${lines.join('\r\n')}\r\n\r\n`, 'latin1');
}

/** Listens on loopback alone, with every request and upgrade passing the guard first. Resolves to the origin. */
export async function listen(
  port: number | undefined,
  access: AccessRules,
  listeners: Listeners,
): Promise<string> {
  const guarded: RequestListener = (request, response) => {
    const refusal = whyRefused(request.headers, access);
    if (refusal) response.writeHead(403, PLAIN_TEXT).end(refusal);
    else listeners.request(request, response);
  };
  const server = createServer(NO_TIME_LIMIT, guarded);
  const withoutUpgrades = createServer(NO_TIME_LIMIT, guarded);
  server.on('upgrade', (request, socket, head) => {
    // Java's client offers an upgrade to h2c with every request. It is replayed to a server that ignores upgrades.
    if (!listeners.upgrade || request.headers.upgrade?.toLowerCase() !== 'websocket') {
      socket.unshift(Buffer.concat([headBytes(request), head]));
      withoutUpgrades.emit('connection', socket);
      return;
    }
    socket.on('error', () => {});
    const refusal = whyRefused(request.headers, access);
    if (refusal) refuse(socket, 403, refusal);
    else listeners.upgrade(request, socket, head);
  });
  if (listeners.http2) divertHttp2(server, listeners.http2);
  listeners.signal?.addEventListener('abort', () => server.close().closeAllConnections());
  return bind(server, port);
}

/** Binds a server to loopback only, and resolves to its origin. */
export async function bind(server: Server, port: number | undefined): Promise<string> {
  try {
    await once(server.listen(port ?? 0, '127.0.0.1'), 'listening');
  } catch (error) {
    const isTaken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    throw new UsageError(
      `Port ${port} ${isTaken ? 'is already in use' : `cannot be used (${plainReason(error)})`}. Choose another, or leave the option out to get a free one.`,
    );
  }
  const bound = server.address() as AddressInfo;
  return `http://${bound.address}:${bound.port}`;
}

/** Returns a function that frees the server's port, and ends its connections. */
export function closerOf(server: Server): () => void {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
  return () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
}

/** Any page that the guard has let in may read the answers. Returns whether this was a preflight. */
export function answerPreflight({ method, headers }: IncomingMessage, response: ServerResponse): boolean {
  response.setHeader('Access-Control-Allow-Origin', '*').setHeader('Access-Control-Expose-Headers', '*');
  if (method !== 'OPTIONS') return false;
  const allowed = headers['access-control-request-headers'] ?? '*';
  response
    .writeHead(204, { 'Access-Control-Allow-Headers': allowed, 'Access-Control-Allow-Methods': '*' })
    .end();
  return true;
}
