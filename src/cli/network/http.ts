import * as http from 'node:http';
import * as https from 'node:https';
import { pipeline, type Readable } from 'node:stream';
import { version } from '../../../package.json';
import { headerValue } from '../../core/capture/headers';
import type { Header } from '../../core/capture/records';
import { toBytes } from '../../core/framing/bytes';
import type { Head, HttpRequest, HttpResponse } from '../../core/net/ports';
import { PieceQueue } from '../../core/net/ports/piece-queue';
import { codingOf, DECOMPRESSORS } from './content-coding';

/** Idle sockets are dropped before a server's usual 5 s, so that none is closed under a request. */
const KEEP_ALIVE = { keepAlive: true, timeout: 4000 };
const CLIENTS = {
  http: { request: http.request, agent: new http.Agent(KEEP_ALIVE) },
  https: { request: https.request, agent: new https.Agent(KEEP_ALIVE) },
};

export const USER_AGENT: Header = ['User-Agent', `wirelens/${version}`];

/** Sends the headers in their order and spelling, follows no redirect, and has no time limit. */
export function sendHttp(
  { method, url, headers, body }: HttpRequest,
  signal: AbortSignal,
): Promise<HttpResponse> {
  const { protocol, host } = new URL(url);
  const { request, agent } = protocol === 'https:' ? CLIENTS.https : CLIENTS.http;
  const bytes = toBytes(body);
  const needed: Header[] = [['Host', host], ['Connection', 'keep-alive'], USER_AGENT];
  const hasLength = body !== undefined || /^(POST|PUT|PATCH)$/.test(method);
  if (hasLength && !headerValue(headers, 'transfer-encoding'))
    needed.push(['Content-Length', String(bytes.length)]);
  const addedHeaders = needed.filter(([name]) => headerValue(headers, name) === undefined);

  return new Promise((resolve, reject) => {
    // The path is sent as it was written, since `URL` would normalise it.
    const path = url.replace(/^\w+:\/\/[^/?]*\/?|#.*/g, '');
    request(url, { method, path: `/${path}`, headers: [...addedHeaders, ...headers].flat(), agent, signal })
      .on('response', (message) => resolve(responseOf(message, addedHeaders)))
      .on('upgrade', (_message, socket) => {
        socket.destroy();
        reject(new Error('the server switched to another protocol'));
      })
      .on('error', (error) => reject(plainError(error)))
      .end(bytes);
  });
}

export function responseOf(message: http.IncomingMessage, addedHeaders: Header[]): HttpResponse {
  // The body is decompressed, as a browser's `fetch` would do.
  const decoder = DECOMPRESSORS.get(codingOf(headersOf(message)))?.();
  const body: Readable = decoder ? pipeline(message, decoder, () => {}) : message;
  const queue = new PieceQueue(body);
  body.on('data', (bytes: Buffer) => queue.push({ bytes }));
  body.on('end', () => queue.end({}));
  body.on('error', (error) => queue.end(plainError(error)));
  return { head: headOf(message, addedHeaders), read: queue.read };
}

export const headersOf = ({ rawHeaders }: http.IncomingMessage): Header[] =>
  rawHeaders.flatMap((name, index): Header[] => (index % 2 === 0 ? [[name, rawHeaders[index + 1]!]] : []));

export const headOf = (message: http.IncomingMessage, addedHeaders: Header[]): Head => ({
  status: message.statusCode ?? 0,
  statusText: message.statusMessage ?? '',
  headers: headersOf(message),
  addedHeaders,
});

/** Gives a network error a one-line message. An AggregateError, from a host with several addresses, has none. */
export function plainError(error: NodeJS.ErrnoException): Error {
  const { message, code = '' } =
    error instanceof AggregateError ? (error.errors.at(-1) as NodeJS.ErrnoException) : error;
  const text = /wrong version number|packet length too long/.test(message)
    ? 'the server does not speak TLS, so try http://'
    : message.split('\n')[0]!;
  return new Error(text.includes(code) ? text : `${text} (${code})`);
}
