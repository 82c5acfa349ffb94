import { Agent, request, type ClientRequestArgs, type IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { headerValue } from '../../core/capture/headers';
import type { Header } from '../../core/capture/records';
import type { Head } from '../../core/net/ports';

/** Idle connections are dropped before a server's usual 5 s, so that none is closed under a request. */
export const IDLE_MS = 4000;
/** What Chromium accepts. Node's default is less than some gateways' cookies. */
export const MAX_HEADER_BYTES = 256 * 1024;

export interface WireRequest {
  method: string;
  url: URL;
  /** The path and query as they were written, which `URL` would normalise. */
  target: string;
  headers: Header[];
  body: Uint8Array | undefined;
}

/** Its body is as it came, compressed or not. */
export interface WireResponse {
  head: Head;
  body: Readable;
  /** Filled in by the time that the body ends. Only HTTP/2 gives them. */
  trailers?: Header[];
}

export type Dial = () => Promise<Socket>;

/** Keeps the idle sockets to one origin. Each request says how to open a new one. */
export class SocketPool extends Agent {
  constructor() {
    super({ keepAlive: true, timeout: IDLE_MS });
  }

  override createConnection(
    options: ClientRequestArgs,
    done?: (error: Error | null, socket: Socket) => void,
  ): undefined {
    (options as { dial: Dial }).dial().then((socket) => done!(null, socket), done as (error: Error) => void);
  }
}

/** Sends the headers in their order and spelling. */
export function sendHttp1(
  { method, url, target, headers, body }: WireRequest,
  agent: SocketPool,
  dial: Dial,
  signal: AbortSignal,
): Promise<WireResponse> {
  const needed: Header[] = [
    ['Host', url.host],
    ['Connection', 'keep-alive'],
  ];
  if (body && !headerValue(headers, 'transfer-encoding'))
    needed.push(['Content-Length', String(body.length)]);
  const added = needed.filter(([name]) => headerValue(headers, name) === undefined);
  const options = { method, path: target, headers: [...added, ...headers].flat(), agent, dial, signal };
  return new Promise((resolve, reject) => {
    // TLS is the dialer's, and Node takes 3 ms to work out a server name.
    request({ ...options, servername: '', maxHeaderSize: MAX_HEADER_BYTES } as ClientRequestArgs)
      .on('response', (message) => resolve({ head: headOf(message, added), body: message }))
      .on('upgrade', (_message, socket) => {
        socket.destroy();
        reject(new Error('the server switched to another protocol'));
      })
      .on('error', reject)
      .end(body);
  });
}

export const headersOf = ({ rawHeaders }: { rawHeaders: string[] }): Header[] =>
  rawHeaders.flatMap((name, index): Header[] => (index % 2 === 0 ? [[name, rawHeaders[index + 1]!]] : []));

export const headOf = (message: IncomingMessage, addedHeaders: Header[]): Head => ({
  status: message.statusCode ?? 0,
  statusText: message.statusMessage ?? '',
  headers: headersOf(message),
  addedHeaders,
  ...(message.httpVersion === '1.0' && { isHttp10: true }),
});
