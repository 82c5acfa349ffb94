/** The side of a tap or a mock that faces a client of HTTP/2. Reach it through `divertHttp2`. */
import { request as requestInHttp1, type IncomingMessage } from 'node:http';
import { constants, createServer, type ServerHttp2Stream } from 'node:http2';
import type { Socket } from 'node:net';
import { forHttp2, headerValue, mediaType } from '../../core/capture/headers';
import type { Header } from '../../core/capture/records';
import { statusTrailers } from '../../core/grpc/status';
import { Json } from '../../core/json/json';
import { whyRefused, type AccessRules } from '../companion/guard';
import { headersOf, MAX_HEADER_BYTES } from './http1';
import { fieldsOf, SESSION_OPTIONS } from './http2';

const PERMISSION_DENIED = 7;

export const GRPC_HEADERS: Header[] = [['content-type', 'application/grpc']];

export const OK: Header[] = [['grpc-status', '0']];

export const withoutPseudo = (headers: Header[]): Header[] => headers.filter(([name]) => name[0] !== ':');

/** Trailers that end a call. */
export const statusOf = (code: number, message: string): Header[] =>
  statusTrailers(Json.parse(JSON.stringify({ code, message })));

/** A client's request, and the means to answer it. Once its stream has closed, these do nothing. */
export class ServedCall {
  readonly method: string;
  readonly path: string;
  /** The host by which the client knows this server. */
  readonly host: string;
  readonly headers: Header[];
  /** Resolves once all that was written has gone out, as fast as the client takes it. */
  written = Promise.resolve();

  constructor(
    readonly stream: ServerHttp2Stream,
    fields: Header[],
  ) {
    this.method = headerValue(fields, ':method')!;
    this.path = (headerValue(fields, ':path') ?? '').replace(/^(?!\/)/, '/');
    this.host = headerValue(fields, ':authority') ?? headerValue(fields, 'host') ?? '';
    this.headers = withoutPseudo(fields);
    stream.on('error', () => {});
  }

  get isOpen(): boolean {
    return !this.stream.closed && this.stream.writable;
  }

  /** With `endStream`, this is the whole response, which gRPC calls trailers-only. */
  respond(status: number, headers: Header[], endStream = false): void {
    if (!this.isOpen || this.stream.headersSent) return;
    const options = { endStream, waitForTrailers: !endStream, sendDate: false };
    this.stream.respond({ ...fieldsOf(headers), ':status': status }, options);
  }

  write(bytes: Uint8Array): void {
    if (this.isOpen) this.written = new Promise((resolve) => this.stream.write(bytes, () => resolve()));
  }

  /** Without a response so far, the trailers are all of it. */
  end(trailers: Header[]): void {
    const { stream } = this;
    if (!this.isOpen) return;
    if (!stream.headersSent) return this.respond(200, [...GRPC_HEADERS, ...trailers], true);
    stream.once('wantTrailers', () => {
      try {
        stream.sendTrailers(fieldsOf(trailers));
      } catch {
        stream.close(constants.NGHTTP2_INTERNAL_ERROR);
      }
    });
    stream.end();
  }

  /** Node drops what has not gone out yet, so this waits for that. */
  async reset(code: number): Promise<void> {
    await this.written;
    this.stream.close(code);
  }
}

/** Serves one connection. gRPC calls go to `onCall`, and other requests to whatever serves HTTP/1.1 on the same port. */
export function serveHttp2(socket: Socket, access: AccessRules, onCall: (call: ServedCall) => void): void {
  if (socket.destroyed) return;
  // HTTP/2 has no half-closed connection, and its streams would wait for the end of this one.
  socket.allowHalfOpen = false;
  const server = createServer(SESSION_OPTIONS);
  server.on('stream', (stream: ServerHttp2Stream, _fields, _flags, rawHeaders: string[] = []) => {
    const call = new ServedCall(stream, headersOf({ rawHeaders }));
    const { host, headers } = call;
    if (!/^application\/grpc(\+|$)/.test(mediaType(headers))) return passInHttp1(call, socket);
    const [origin, site] = [headerValue(headers, 'origin'), headerValue(headers, 'sec-fetch-site')];
    const refusal = whyRefused({ host, origin, 'sec-fetch-site': site }, access);
    if (refusal) call.respond(403, [...GRPC_HEADERS, ...statusOf(PERMISSION_DENIED, refusal)], true);
    else onCall(call);
  });
  server.emit('connection', socket);
}

/** The request meets the guard there, with its own Host. */
function passInHttp1(call: ServedCall, { localAddress, localPort }: Socket): void {
  const { stream, method, path, host } = call;
  const fail = (): void => void call.reset(constants.NGHTTP2_INTERNAL_ERROR);
  const isChunked = !stream.endAfterHeaders && !headerValue(call.headers, 'content-length');
  const headers = [['host', host], ...forHttp2(call.headers)];
  if (isChunked) headers.push(['transfer-encoding', 'chunked']);
  const options = { host: localAddress, port: localPort, agent: false, maxHeaderSize: MAX_HEADER_BYTES };
  try {
    const request = requestInHttp1({ ...options, method, path, headers: headers.flat() }, (response) => {
      pass(response).catch(fail);
    });
    stream.on('close', () => request.destroy()).pipe(request.on('error', fail));
  } catch {
    fail();
  }

  async function pass(response: IncomingMessage): Promise<void> {
    call.respond(response.statusCode!, headersOf(response));
    for await (const bytes of response) {
      call.write(bytes as Buffer);
      await call.written;
    }
    call.end(headersOf({ rawHeaders: response.rawTrailers }));
  }
}
