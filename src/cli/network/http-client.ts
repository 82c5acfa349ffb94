import type { GivenSecret } from '../../core/capture/masking/known/given-secrets';
import { headerValue, isGrpc } from '../../core/capture/headers';
import type { Header } from '../../core/capture/records';
import { asHttp } from '../../core/net/address';
import { plainError } from '../errors';
import type { Dialer } from './dial/dialer';
import { basicCredentials, proxyError, type Proxy } from './dial/proxies';
import { sendHttp1, SocketPool, type WireRequest, type WireResponse } from './http1';
import type { Http2Pool } from './http2';

/** How HTTP/1.1 fails with a server that speaks only HTTP/2. Some just hang up, as one that has crashed does. */
const REFUSED = /^HPE_INVALID_CONSTANT$|^505$|NO_APPLICATION_PROTOCOL/;
const mayWantHttp2 = (code = ''): boolean => REFUSED.test(code) || /^(ECONNRESET|EPIPE)$/.test(code);
const VERSION_TEST_MS = 3000;

interface Origin {
  sockets: SocketPool;
  /** Set while the origin is known to speak nothing else. */
  http2?: Http2Pool | undefined;
  /** gRPC is HTTP/2, whatever else the origin speaks. */
  grpc?: Http2Pool;
  /** When it last answered in HTTP/1.1: to the last request, or to an earlier one. */
  http1Answer?: 'last' | 'earlier';
}

/**
 * Sends requests, follows no redirect, and has no time limit. It speaks HTTP/1.1 wherever it can, as the official SDKs
 * do, and since only that shows headers as the server spelled them.
 */
export class HttpClient {
  readonly #origins = new Map<string, Origin>();

  constructor(readonly dialer: Dialer) {}

  async send(request: WireRequest, signal: AbortSignal): Promise<WireResponse> {
    const forwarder = this.dialer.forwarderTo(request.url);
    const response = await (isGrpc(request.headers)
      ? this.#sendGrpc(request, signal)
      : forwarder
        ? this.#sendThrough(forwarder, request, signal)
        : this.#sendDirectly(request, signal));
    return { ...response, head: { ...response.head, ...this.dialer.passageTo(request.url) } };
  }

  /** Whether bytes of HTTP/1.1, written to a socket from the dialer, are the way to this address. */
  takesHttp1(url: URL): boolean {
    return !this.dialer.forwarderTo(url) && !this.#origin(url).http2;
  }

  noteHttp1Answer(url: URL): void {
    this.#origin(url).http1Answer = 'last';
  }

  /**
   * After HTTP/1.1 has failed with this error code or status. True only if the server speaks HTTP/2 and fails at a harmless
   * request in HTTP/1.1 too. It cannot then have acted on the first request, so that is safe to send again.
   */
  async mayRepeatInHttp2(url: URL, code: string | undefined, given: AbortSignal): Promise<boolean> {
    const origin = this.#origin(url);
    const { http1Answer } = origin;
    origin.http1Answer &&= 'earlier';
    const isRefusal = REFUSED.test(code ?? '');
    if (given.aborted || !mayWantHttp2(code) || (http1Answer === 'last' && !isRefusal)) return false;
    const limit = AbortSignal.timeout(VERSION_TEST_MS);
    const signal = AbortSignal.any([given, limit]);
    const pool = new (await import('./http2')).Http2Pool();
    const session = await pool
      .connect(url, () => this.dialer.open(url, signal, 'h2'), signal)
      .catch(() => {});
    if (!session) return false;
    pool.release(session);
    const test: WireRequest = { method: 'OPTIONS', url, target: '*', headers: [], body: undefined };
    const outcome = await this.#sendHttp1(test, signal).then(
      ({ head, body }) => body.destroy() && String(head.status),
      (error: NodeJS.ErrnoException) => error.code,
    );
    if (limit.aborted || !mayWantHttp2(outcome)) return false;
    origin.http2 ??= pool;
    // A server that once spoke HTTP/1.1 may have acted on the request before it hung up, so only later ones change.
    return isRefusal || !http1Answer;
  }

  async #sendDirectly(request: WireRequest, signal: AbortSignal): Promise<WireResponse> {
    const { url } = request;
    const origin = this.#origin(url);
    if (!origin.http2) {
      try {
        const response = await this.#sendHttp1(request, signal);
        if (!(await this.mayRepeatInHttp2(url, String(response.head.status), signal))) {
          this.noteHttp1Answer(url);
          return response;
        }
        response.body.destroy();
      } catch (error) {
        if (!(await this.mayRepeatInHttp2(url, (error as NodeJS.ErrnoException).code, signal))) throw error;
      }
    }
    try {
      return await origin.http2!.send(request, () => this.dialer.open(url, signal, 'h2'), signal);
    } catch (error) {
      // Another server may have taken the port, unless this is about one request.
      const { code = '' } = error as NodeJS.ErrnoException;
      if (!signal.aborted && !/^ERR_HTTP2_(STREAM_ERROR|.*HEADER)/.test(code)) origin.http2 = undefined;
      throw error;
    }
  }

  async #sendGrpc(request: WireRequest, signal: AbortSignal): Promise<WireResponse> {
    const { url } = request;
    const { Http2Pool } = await import('./http2');
    const pool = (this.#origin(url).grpc ??= new Http2Pool());
    return pool.send(request, () => this.dialer.open(url, signal, 'h2'), signal);
  }

  #sendHttp1(request: WireRequest, signal: AbortSignal): Promise<WireResponse> {
    const { url } = request;
    return sendHttp1(request, this.#origin(url).sockets, () => this.dialer.open(url, signal), signal);
  }

  async #sendThrough(proxy: Proxy, request: WireRequest, signal: AbortSignal): Promise<WireResponse> {
    const { url, target, headers } = request;
    const credentials = basicCredentials(proxy);
    // Some proxies close after each answer without saying so, which would break the next request on that socket.
    const needed: Header[] = [['Connection', 'close']];
    if (credentials) needed.push(['Proxy-Authorization', credentials]);
    const added = needed.filter(([name]) => headerValue(headers, name) === undefined);
    const { head, body } = await sendHttp1(
      { ...request, target: url.origin + target, headers: [...added, ...headers] },
      new SocketPool(),
      () => this.dialer.openProxy(proxy, signal),
      signal,
    ).catch((error: NodeJS.ErrnoException) => {
      // A failure to dial already names the proxy, and has no code.
      const isProxys = /^(ECONNRESET|EPIPE|HPE_)/.test(error.code ?? '');
      throw isProxys ? proxyError(proxy, 'gave no answer', plainError(error)) : error;
    });
    const secrets: GivenSecret[] = proxy.password ? [[proxy.password, proxy.variable]] : [];
    return { head: { ...head, addedHeaders: [...head.addedHeaders!, ...added], secrets }, body };
  }

  #origin(url: URL): Origin {
    const { origin: key } = asHttp(url);
    const origin = this.#origins.get(key) ?? { sockets: new SocketPool() };
    this.#origins.set(key, origin);
    return origin;
  }
}
