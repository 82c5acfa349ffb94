import { pipeline } from 'node:stream';
import { version } from '../../../package.json';
import { headerValue } from '../../core/capture/headers';
import type { Header } from '../../core/capture/records';
import { concatBytes, toBytes } from '../../core/framing/bytes';
import type { Ending, HttpRequest, HttpResponse } from '../../core/net/ports';
import { PieceQueue } from '../../core/net/ports/piece-queue';
import { plainError } from '../errors';
import { decompressorsFor, uncompressError } from './content-coding';
import type { HttpClient } from './http-client';
import type { WireResponse } from './http1';

export const USER_AGENT: Header = ['User-Agent', `wirelens/${version}`];

export async function sendHttp(
  client: HttpClient,
  { method, url, headers, body }: HttpRequest,
  signal: AbortSignal,
): Promise<HttpResponse> {
  const added = headerValue(headers, 'user-agent') === undefined ? [USER_AGENT] : [];
  const request = {
    method,
    url: new URL(url),
    target: `/${url.replace(/^\w+:\/\/[^/?]*\/?|#.*/g, '')}`,
    headers: [...added, ...headers],
    body: body !== undefined || /^(POST|PUT|PATCH)$/.test(method) ? toBytes(body) : undefined,
  };
  const response = await client.send(request, signal);
  response.head.addedHeaders?.push(...added);
  return responseOf(response);
}

/** The body is decompressed, as a browser's `fetch` would do. */
export function responseOf({ head, body: received, trailers }: WireResponse): HttpResponse {
  const decoders = decompressorsFor(head.headers) ?? [];
  const body = decoders.at(-1) ?? received;
  const queue = new PieceQueue(body);
  // The SDKs write each event as an HTTP chunk. Those that arrive together make one piece, as in a browser.
  const arrived: Buffer[] = [];
  function pass(): void {
    if (arrived.length > 0) queue.push({ bytes: concatBytes(arrived.splice(0)) });
  }
  function end(ending: Ending | Error): void {
    pass();
    queue.end(ending);
  }
  body.on('data', (bytes: Buffer) => arrived.push(bytes) === 1 && process.nextTick(pass));
  body.on('end', () => end(trailers?.length ? { trailers } : {}));
  // An empty body, such as that of a 202, is not held to its encoding.
  const isEmpty = (): boolean => received.readableEnded && !received.readableDidRead;
  // The pipeline hands an error to every stream, so the first to report it has caused it.
  received.on('error', (error) => end(plainError(error)));
  for (const decoder of decoders)
    decoder.on('error', (error) => end(isEmpty() ? {} : uncompressError(head.headers, error)));
  if (decoders.length > 0) pipeline([received, ...decoders], () => {});
  return { head, read: queue.read };
}
