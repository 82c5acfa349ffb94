/** The HTTP messages that the tap itself writes, for a rule. */
import { STATUS_CODES } from 'node:http';
import { headerValue, mergeHeaders } from '../../../core/capture/headers';
import type { Header } from '../../../core/capture/records';
import type { OwnResponse, Verdict } from '../../../core/intercept/wire';
import type { HttpClient } from '../../network/http-client';
import {
  bytesOf,
  editHead,
  HttpReader,
  lengthOfResponse,
  RESPONSE_START,
  statusOf,
  type MessageHead,
} from '../http-reader';
import { Upstream } from '../upstream';

const BODY_HEADERS = /^(content-(length|encoding|type)|transfer-encoding|trailer|expect|etag)$/i;

/** In place of the server's `replaced`, whose other headers it keeps, such as a session's id. */
export function ownResponseHead(
  { status, headers, body }: OwnResponse,
  request: MessageHead,
  replaced: MessageHead | undefined,
): MessageHead {
  // The guard has let this origin in, and its page could not read the answer without this.
  const origin = headerValue(request.headers, 'origin');
  const inherited: Header[] =
    replaced?.headers.filter(([name]) => !BODY_HEADERS.test(name)) ??
    (origin ? [['Access-Control-Allow-Origin', origin]] : []);
  const hasLength = status !== 204 && status !== 304;
  const all = mergeHeaders(
    inherited,
    hasLength ? [...headers, ['Content-Length', `${Buffer.byteLength(body)}`]] : headers,
  );
  return editHead(
    { lines: [`HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ''}\r\n`, '\r\n'], headers: [] },
    () => undefined,
    all,
  );
}

/** Whether the client's connection is to end after the response to this request. */
export const wantsClose = (request: MessageHead, hopHeaders: Header[]): boolean =>
  /\bclose\b/i.test(headerValue(hopHeaders, 'connection') ?? '') || request.lines[0]!.includes('HTTP/1.0');

/** With other values for the headers in `changes`, which are named in lower case. */
export function withHeaders(
  head: MessageHead,
  changes: Map<string, string | undefined> = new Map(),
): MessageHead {
  const added = [...changes].filter(
    (change): change is Header =>
      change[1] !== undefined && headerValue(head.headers, change[0]) === undefined,
  );
  return editHead(
    head,
    ([name, value]) => (changes.has(name.toLowerCase()) ? changes.get(name.toLowerCase()) : value),
    added,
  );
}

/**
 * Sends a request with the client's headers on a connection of its own: a POST to `url`, or else the same request with
 * this body. Resolves to the status once the response, which is discarded, has ended.
 */
export async function sendAside(
  http: HttpClient,
  server: URL,
  head: MessageHead,
  text: string,
  url: string | undefined,
  headers: Verdict['headers'],
): Promise<number> {
  const body = Buffer.from(text);
  const changes = new Map<string, string | undefined>([
    ...['content-encoding', 'transfer-encoding', 'trailer', 'expect'].map(
      (name) => [name, undefined] as const,
    ),
    ['content-length', `${body.length}`],
    ...(headers ?? []),
  ]);
  if (url)
    changes
      .set('content-type', 'application/json')
      .set('accept', 'application/json, text/event-stream')
      .set('last-event-id', undefined);
  const own = withHeaders(head, changes);
  if (url) own.lines[0] = `POST ${url.replace(/^\w+:\/\/[^/]*/, '')} HTTP/1.1\r\n`;
  const upstream = new Upstream(http, server);
  const reader = new HttpReader(upstream);
  try {
    upstream.write(Buffer.concat([bytesOf(own), body]));
    let answer = await reader.head(RESPONSE_START);
    while (statusOf(answer).status < 200) answer = await reader.head(RESPONSE_START);
    const pieces = reader.body(lengthOfResponse(answer, own.lines[0]!.split(' ')[0]!));
    // To close early would cancel the call.
    while (!(await pieces.next()).done);
    return statusOf(answer).status;
  } finally {
    upstream.destroy();
  }
}
