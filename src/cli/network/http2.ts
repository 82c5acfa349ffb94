import { once } from 'node:events';
import { STATUS_CODES } from 'node:http';
import { connect, constants, type ClientHttp2Session, type ClientHttp2Stream } from 'node:http2';
import { Readable } from 'node:stream';
import { forHttp2, headerValue } from '../../core/capture/headers';
import type { Header } from '../../core/capture/records';
import { plainError } from '../errors';
import {
  headersOf,
  IDLE_MS,
  MAX_HEADER_BYTES,
  type Dial,
  type WireRequest,
  type WireResponse,
} from './http1';

/** The default, 64 KiB for each round trip, makes a large result from a far server slow. */
const WINDOW_BYTES = 1 << 20;

/** Node's own limits would refuse large metadata, and any new stream while a large message is being sent. */
export const SESSION_OPTIONS = {
  maxSessionMemory: 4096,
  maxSendHeaderBlockLength: MAX_HEADER_BYTES,
  maxHeaderListPairs: 2000,
};

/**
 * The HTTP/2 connections to one origin. Each carries one request at a time, so that neither a flood nor the server's
 * limit on streams can hold up a cancel.
 */
export class Http2Pool {
  readonly #idle = new Set<ClientHttp2Session>();

  /** Resolves once the server has shown that it speaks HTTP/2. No request is sent. */
  async connect(url: URL, dial: Dial, signal: AbortSignal): Promise<ClientHttp2Session> {
    const socket = await dial();
    // After a TLS alert, such as for a missing client certificate, Node's session would wait for ever for its socket to close.
    socket.on('error', () => socket.destroy());
    const session = connect(url.origin, {
      ...SESSION_OPTIONS,
      createConnection: () => socket,
      settings: { enablePush: false, initialWindowSize: WINDOW_BYTES },
    });
    session.on('error', () => {}).on('close', () => this.#idle.delete(session));
    const closed = once(session, 'close').then(() => Promise.reject(hangUp()));
    try {
      await Promise.race([once(session, 'remoteSettings', { signal }), closed]);
    } catch (error) {
      session.destroy();
      throw signal.aborted
        ? error
        : new Error(`the server did not answer in HTTP/2: ${plainError(error).message}`);
    }
    session.setLocalWindowSize(WINDOW_BYTES);
    session.setTimeout(IDLE_MS, () => this.#idle.has(session) && session.close());
    return session;
  }

  release(session: ClientHttp2Session): void {
    if (session.closed || session.destroyed) return;
    session.unref();
    this.#idle.add(session);
  }

  async send(request: WireRequest, dial: Dial, signal: AbortSignal): Promise<WireResponse> {
    const { method, url, target, headers, body } = request;
    const addedHeaders: Header[] = [[':authority', headerValue(headers, 'host') ?? url.host]];
    if (body && !headerValue(headers, 'content-length'))
      addedHeaders.push(['content-length', String(body.length)]);
    const fields = fieldsOf([[':method', method], [':path', target], ...addedHeaders, ...headers]);
    const idle = [...this.#idle].find(({ closed, destroyed }) => !closed && !destroyed);
    const session = idle ?? (await this.connect(url, dial, signal));
    this.#idle.delete(session);
    session.ref();

    let stream: ClientHttp2Stream;
    try {
      stream = session.request(fields, { endStream: !body, signal });
    } catch (error) {
      this.release(session);
      throw error;
    }
    return new Promise((resolve, reject) => {
      const trailers: Header[] = [];
      stream.on('trailers', (_fields, _flags, rawHeaders: string[] = []) =>
        trailers.push(...headersOf({ rawHeaders })),
      );
      stream.on('error', reject).on('close', () => {
        this.release(session);
        reject(hangUp());
      });
      stream.on('response', ({ ':status': status = 0 }, _flags, rawHeaders: string[] = []) => {
        const received = headersOf({ rawHeaders }).filter(([name]) => name !== ':status');
        const head = { status, statusText: STATUS_CODES[status] ?? '', headers: received, addedHeaders };
        resolve({ head: { ...head, isHttp2: true }, body: Readable.from(bodyOf(stream)), trailers });
      });
      if (body) stream.end(body);
    });
  }
}

const hangUp = (): Error => new Error('socket hang up (ECONNRESET)');

export function fieldsOf(headers: Header[]): Record<string, string | string[]> {
  const fields = new Map<string, string | string[]>();
  for (const [name, value] of forHttp2(headers)) {
    const earlier = fields.get(name.toLowerCase());
    fields.set(name.toLowerCase(), earlier === undefined ? value : [earlier, value].flat());
  }
  return Object.fromEntries(fields);
}

/** Node ends a stream that was cancelled, or whose connection broke, as if it were whole. */
async function* bodyOf(stream: ClientHttp2Stream): AsyncGenerator<Buffer> {
  yield* stream;
  if (stream.rstCode === constants.NGHTTP2_CANCEL) throw new Error('aborted (ECONNRESET)');
}
