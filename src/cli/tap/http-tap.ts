import { createServer, type Server, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { headerValue } from '../../core/capture/headers';
import type { Header } from '../../core/capture/records';
import type { TapInterceptor } from '../../core/intercept/interceptor';
import { explainTlsOrProxy } from '../../core/model/causes/tls-and-proxy';
import { whyRefused, type AccessRules } from '../companion/guard';
import { refuse } from '../companion/listen';
import { plainError } from '../errors';
import type { Dialer } from '../network/dial/dialer';
import { HttpClient } from '../network/http-client';
import { nodeNetwork } from '../network/node-network';
import { divertHttp2 } from '../network/preface';
import { send } from './forward/flow';
import { HttpExchange, type Surroundings } from './forward/http-exchange';
import { GrpcPorts } from './grpc/ports';
import { HttpReader, NotHttp, RESPONSE_START, type MessageHead } from './http-reader';
import { interceptorFor } from './interceptor-for';
import type { TapLog } from './log';
import type { Close } from './log-decoder';
import { isForTap, isSignInNavigation, TapOAuth } from './oauth/tap-oauth';
import { resetSocket, Upstream } from './upstream';

export interface HttpTapOptions {
  server: URL;
  /** Given with --header. */
  headers: Header[];
  access: AccessRules;
  log: TapLog;
  dialer: Dialer;
  /** Given with --no-oauth. */
  leavesOAuth?: boolean;
  /** Without one, there are no rules. */
  interceptor?: TapInterceptor | undefined;
}

/** What all connections of one tap have in common. */
type Shared = HttpTapOptions & Surroundings;

const REQUEST_START = /^[\w-]/;
/** How long the bytes that came before a reset may take to be passed on. */
const RESET_GRACE_MS = 1000;

export function createHttpTap(options: HttpTapOptions): Server {
  const oauth = options.leavesOAuth
    ? undefined
    : new TapOAuth({ ...options, network: nodeNetwork({ dialer: options.dialer }) });
  const interceptor = options.interceptor ?? interceptorFor(options.log);
  const http = new HttpClient(options.dialer);
  const shared = { ...options, oauth, interceptor, http, grpcPorts: new GrpcPorts({ ...options, http }) };
  const join = (client: Socket): unknown => new TappedConnection(client, shared);
  return divertHttp2(createServer({ allowHalfOpen: true, noDelay: true }, join), async (client) =>
    (await import('./grpc/connection')).tapHttp2(client, shared),
  );
}

/** Joins one connection of the client's to one of its own to the server. Bytes, ends and resets pass as they come. */
class TappedConnection {
  readonly #client: Socket;
  readonly #options: Shared;
  /** Dialled for the first request that is let in. */
  #server: Upstream | undefined;
  #hasClientEnded = false;
  /** Why no more responses will be read, once that is so. */
  #serverEnd: Close | undefined;
  /** The requests whose responses have not ended, oldest first. */
  readonly #pending: HttpExchange[] = [];
  /** The latest request, unless the server has been given it or the tap has answered it. */
  #unsent: HttpExchange | undefined;
  /** The request that the server has answered with 101. All later bytes are of another protocol. */
  #upgraded: HttpExchange | undefined;
  #responsesPassed = Promise.resolve();

  constructor(client: Socket, options: Shared) {
    this.#client = client;
    this.#options = options;
    const requestsPassed = this.#passRequests(new HttpReader(client));
    const leave = (): void => {
      this.#hasClientEnded = true;
      for (const exchange of [...this.#pending, this.#unsent]) exchange?.leave();
    };
    client.on('end', leave).on('close', leave);
    client.on('error', () => {
      leave();
      if (this.#server) void reset(this.#server, requestsPassed);
    });
  }

  async #passRequests(reader: HttpReader): Promise<void> {
    try {
      for (let answered; await reader.hasMore();) {
        // Only the answer to an upgrade tells what the next bytes are.
        if (answered) await answered;
        if (this.#upgraded) await this.#upgraded.passUpgraded(reader);
        else {
          const head = await reader.head(REQUEST_START);
          const refusal = whyRefused(guardedHeaders(head, this.#options), this.#options.access);
          if (refusal) return this.#refuse(403, refusal);
          if (this.#options.oauth && isForTap(head)) {
            const response = await this.#options.oauth.respond(head, reader);
            return this.#answerLast(() => this.#client.end(response));
          }
          const request = await this.#passRequest(head, reader);
          const isUpgrade = headerValue(request.hopHeaders, 'upgrade') && this.#pending.includes(request);
          answered =
            isUpgrade && !this.#upgraded && new Promise<void>((resolve) => (request.onAnswer = resolve));
        }
      }
    } catch (error) {
      // The guard could not check what follows such a request, so it is not passed on.
      if (error instanceof NotHttp)
        return this.#refuse(400, `The Wirelens tap cannot pass this request on: ${error.message}.`);
    }
    if (!this.#client.errored) (this.#server ?? this.#client).end();
  }

  async #passRequest(received: MessageHead, reader: HttpReader): Promise<HttpExchange> {
    let isPassed = false;
    const exchange: HttpExchange = new HttpExchange(received, this.#options, {
      client: this.#client,
      awaitTurn: () => this.#awaitTurn(),
      join: () => {
        this.#unsent = undefined;
        this.#pending.push(exchange);
        const server = (this.#server ??= this.#dial(exchange.request.url));
        if (this.#serverEnd) this.#closePending(this.#serverEnd);
        return server;
      },
      withdraw: () => {
        if (!this.#withdraw(exchange)) return false;
        if (!isPassed) this.#unsent = exchange;
        return true;
      },
    });
    this.#unsent = exchange;
    if (this.#hasClientEnded) exchange.leave();
    try {
      await exchange.passRequest(reader);
    } finally {
      isPassed = true;
      this.#unsent = undefined;
    }
    return exchange;
  }

  #withdraw(exchange: HttpExchange): boolean {
    if (this.#pending.some((other) => other !== exchange)) return false;
    const upstream = this.#pending.pop() && this.#server;
    if (upstream) this.#server = undefined;
    upstream?.destroy();
    return true;
  }

  /** Waits for the responses to earlier requests. False if one of them has ended the connection. */
  async #awaitTurn(): Promise<boolean> {
    const last = this.#pending.findLast(({ isSent }) => isSent);
    return !last || new Promise<boolean>((resolve) => (last.onEnd = resolve));
  }

  #refuse(status: number, reason: string): Promise<void> {
    return this.#answerLast(() => refuse(this.#client, status, reason));
  }

  /** Requests that were pipelined before the one that the tap answers get theirs first, which may end the connection. */
  async #answerLast(answer: () => void): Promise<void> {
    const canAnswer = await this.#awaitTurn();
    this.#client.removeAllListeners('data').resume();
    if (!canAnswer) return void this.#server!.end();
    this.#server?.destroy();
    answer();
  }

  #dial(url: string): Upstream {
    const server = new Upstream(this.#options.http, new URL(url));
    this.#responsesPassed = this.#passResponses(server, new HttpReader(server));
    server.on('error', () => {
      if (server.isConnected && this.#server === server && !this.#isServerIdle)
        void reset(this.#client, this.#responsesPassed);
    });
    return server;
  }

  /** The client waits on a request that the server knows nothing of. */
  get #isServerIdle(): boolean {
    return this.#unsent !== undefined && this.#pending.length === 0;
  }

  async #passResponses(upstream: Upstream, reader: HttpReader): Promise<void> {
    let end: Close = { by: 'network', reason: 'the server closed the connection' };
    try {
      while ((await reader.hasMore()) && this.#server === upstream) await this.#passResponse(reader);
    } catch (error) {
      const { message } = plainError(error);
      end = { by: 'network', reason: message, isCut: error instanceof NotHttp || undefined };
    }
    if (this.#server !== upstream) return;
    // A server closes an idle connection within seconds, and a hold may last far longer.
    if (this.#isServerIdle) {
      this.#server = undefined;
      return void upstream.destroy();
    }
    this.#serverEnd = end;
    const { isConnected } = upstream;
    this.#closePending(this.#hasClientEnded && isConnected && !end.isCut ? { by: 'client' } : end);
    if (!isConnected) {
      const { server } = this.#options;
      const advice = explainTlsOrProxy(end.reason!, server)?.action;
      const failure = `The Wirelens tap got no answer from ${server.origin}: ${end.reason}`;
      return refuse(this.#client, 502, advice ? `${failure}. ${advice}` : failure);
    }
    // What the tap cannot read is still the client's to judge.
    try {
      for await (const { wire } of reader.body(Infinity)) await send(this.#client, wire);
    } catch {
      // The error reaches the client as a reset.
    }
    if (!upstream.errored) this.#client.end();
  }

  async #passResponse(reader: HttpReader): Promise<void> {
    const pending = this.#pending[0];
    if (!pending) throw new NotHttp('the server sent bytes that answer no request');
    const head = await reader.head(RESPONSE_START);
    const isUsable = await pending.passResponse(head, reader, () => (this.#upgraded = pending));
    if (isUsable === undefined || this.#pending[0] !== pending) return;
    this.#pending.shift();
    pending.onEnd?.(isUsable);
  }

  #closePending(close: Close): void {
    for (const exchange of this.#pending.splice(0)) {
      exchange.close(close);
      exchange.onAnswer?.();
      exchange.onEnd?.(false);
    }
  }
}

const guardedHeaders = (head: MessageHead, { oauth }: Shared): Parameters<typeof whyRefused>[0] => ({
  host: headerValue(head.headers, 'host'),
  origin: headerValue(head.headers, 'origin'),
  'sec-fetch-site':
    oauth && isSignInNavigation(head) ? undefined : headerValue(head.headers, 'sec-fetch-site'),
});

async function reset(socket: Duplex, passing: Promise<void>): Promise<void> {
  const flushed = passing.then(() => socket.writable && new Promise((resolve) => socket.write('', resolve)));
  await Promise.race([flushed, sleep(RESET_GRACE_MS)]);
  resetSocket(socket);
}
