import { constants, type ClientHttp2Session, type ClientHttp2Stream } from 'node:http2';
import { PassThrough, type Writable } from 'node:stream';
import { verbOf } from '../../../core/a2a/methods';
import { forHttp2, headerValue, isGrpc } from '../../../core/capture/headers';
import { rpcAt } from '../../../core/grpc/services';
import type { Intervention, MessageDirection } from '../../../core/intercept/api';
import type { InterceptedExchange } from '../../../core/intercept/exchange';
import type { Wire } from '../../../core/intercept/wire';
import { Json } from '../../../core/json/json';
import { explainTlsOrProxy } from '../../../core/model/causes/tls-and-proxy';
import { messageBytes } from '../../../core/model/exchanges/grpc-frames';
import { UsageError } from '../../../core/net/usage-error';
import { plainError, plainReason } from '../../errors';
import { fieldsOf } from '../../network/http2';
import type { ServedCall } from '../../network/http2-server';
import { addressRewriter, rewriteCard } from '../address-rewriting';
import { forwardBody } from '../forward/body';
import { send } from '../forward/flow';
import type { Surroundings } from '../forward/http-exchange';
import { NotHttp } from '../http-reader';
import type { ExchangeLog } from '../log';
import type { TappedRequest } from '../log-decoder';
import { piecesOf, queueOf, type WirePiece } from '../wire-piece';
import { GrpcOutlet } from './outlet';
import { grpcRequest } from './request-format';
import { GrpcResponse } from './response';

/** One gRPC call: a stream of the client's, and one of the tap's own to the agent. */
export class GrpcExchange implements Wire {
  readonly isGrpc = true;
  readonly request: TappedRequest;
  readonly #call: ServedCall;
  readonly #agent: URL;
  readonly #tap: Surroundings;
  readonly #dial: () => Promise<ClientHttp2Session>;
  readonly #log: ExchangeLog;
  readonly #rules: InterceptedExchange;
  readonly #outlet: GrpcOutlet;
  readonly #response: GrpcResponse;
  #upstream: ClientHttp2Stream | undefined;
  #afterClose: (() => void) | undefined;
  #isEdited = false;

  constructor(call: ServedCall, agent: URL, tap: Surroundings, dial: () => Promise<ClientHttp2Session>) {
    [this.#call, this.#agent, this.#tap, this.#dial] = [call, agent, tap, dial];
    const kept = forHttp2(call.headers).filter(([name]) => headerValue(tap.headers, name) === undefined);
    const url = agent.origin + call.path;
    this.request = { method: call.method, url, headers: [...kept, ...tap.headers] };
    tap.log.grpcOrigins.add(agent.origin);
    this.#log = tap.log.begin(this.request);
    this.#rules = tap.interceptor.open(this);
    this.#outlet = new GrpcOutlet(call, this.#log, tap.http.dialer.passageTo(agent));
    const rewrite =
      verbOf(rpcAt(url)?.method ?? '') === 'card'
        ? (card: string) => rewriteCard(card, addressRewriter(tap, call.host))
        : undefined;
    this.#response = new GrpcResponse(this.#outlet, this.#rules, rewrite);
    call.stream.on('close', () => this.#close());
  }

  get id(): number {
    return this.#log.id;
  }

  async pass(): Promise<void> {
    const [log, rules] = [this.#log, this.#rules];
    const pieces = this.#requestPieces();
    let isWhole = false;
    const onWhole = (): void => log.endRequest((isWhole = true));
    try {
      if (!isGrpc(this.request.headers) || !rpcAt(this.request.url))
        return await this.#passOtherService(pieces, onWhole);
      const flow = { dir: 'out' as const, format: grpcRequest(this.request), log, rules };
      let to: Writable | undefined;
      const verdict = await forwardBody(flow, pieces, { open: () => (to = this.#open()), onWhole });
      if (verdict) this.#outlet.answer(verdict);
      to?.end();
    } catch (error) {
      if (error instanceof NotHttp)
        this.#outlet.refuse(`The Wirelens tap cannot pass this call on: ${error.message}.`);
    } finally {
      if (!isWhole) log.endRequest(false);
    }
  }

  report(intervention: Intervention): void {
    this.#isEdited ||= intervention.action === 'edit';
    this.#log.intervene(intervention);
  }

  note(title: string, text: string): void {
    this.#tap.log.note(title, text);
  }

  /** A call has one request and its own answers, so this is only ever the copy of a request. */
  send(_dir: MessageDirection, text: string): void {
    const { method, url, headers } = this.request;
    const body = messageBytes({ url, from: 'client' }, text);
    const copy = { method, url: new URL(url), target: this.#call.path, headers, body };
    this.#afterClose = () =>
      void this.#tap.http.send(copy, new AbortController().signal).then(
        (response) => response.body.on('error', () => {}).resume(),
        (error: unknown) => this.note('a message could not be sent', `${plainReason(error)}.`),
      );
  }

  /** Only MCP calls are ended so. An A2A task has a method to cancel it. */
  finish(_text: string, intervention: string): void {
    this.cut(intervention);
  }

  cut(intervention: string): void {
    this.#response.inTurn(() => this.#outlet.cut(intervention));
  }

  requireSendable(dir: MessageDirection, text: string, isError: boolean): void {
    if (isError && !Number.isInteger(Json.tryParse(text)?.get('code').number))
      throw new UsageError(
        'A gRPC error is JSON with a “code”, such as {"code":5,"message":"No such task"}.',
      );
    try {
      if (!isError) messageBytes({ url: this.request.url, from: dir === 'out' ? 'client' : 'server' }, text);
    } catch (error) {
      throw new UsageError(`gRPC carries only what its schema allows: ${plainReason(error)}.`);
    }
  }

  async *#requestPieces(): AsyncGenerator<WirePiece> {
    const { stream } = this.#call;
    yield* piecesOf(queueOf(stream));
    // Node ends a stream that was reset as if it were whole.
    if (stream.rstCode) throw new Error('the client reset its stream');
  }

  /** Reflection, for one, has a stream each way, so its bytes must not wait for the request's end. */
  async #passOtherService(pieces: AsyncIterable<WirePiece>, onWhole: () => void): Promise<void> {
    const to = this.#open();
    let isFirst = true;
    for await (const { data } of pieces) {
      this.#log.record('client', data);
      const why = 'it is not framed as gRPC is';
      if (isFirst && data[0]! > 1 && this.#rules.blocksUnread('out', why)) throw new NotHttp(why);
      isFirst = false;
      await send(to, data);
    }
    onWhole();
    to.end();
  }

  /** The way to the agent, which can be written to at once. */
  #open(): Writable {
    const body = new PassThrough();
    this.#forward(body).catch((error: unknown) => {
      const { message } = plainError(error);
      const advice = explainTlsOrProxy(message, this.#agent)?.action ?? '';
      const failure = `The Wirelens tap got no answer from ${this.#agent.origin}: ${message}. ${advice}`;
      this.#response.inTurn(() => this.#outlet.fail(message, failure.trim()));
    });
    this.#call.stream.on('close', () => body.destroy());
    return body;
  }

  async #forward(body: PassThrough): Promise<void> {
    const { method, headers } = this.request;
    const drain = (): void => void body.unpipe().resume();
    const session = await this.#dial().catch((error: unknown) => {
      drain();
      throw error;
    });
    if (!this.#call.isOpen) return;
    const authority = headerValue(headers, 'host') ?? this.#agent.host;
    const sent = headers.filter(([name]) => !(this.#isEdited && name === 'content-length'));
    const fields = {
      ...fieldsOf(sent),
      ':method': method,
      ':path': this.#call.path,
      ':authority': authority,
    };
    // Waiting for trailers keeps Node from ending a request in good order before it resets it.
    const upstream = (this.#upstream = session.request(fields, { waitForTrailers: true }));
    upstream.on('wantTrailers', () => upstream.sendTrailers({})).on('close', drain);
    body.pipe(upstream);
    await this.#response.pass(upstream, session);
  }

  #close(): void {
    this.#outlet.leave();
    this.#rules.leave();
    this.#rules.close();
    this.#upstream?.close(this.#outlet.resetByClient ?? constants.NGHTTP2_CANCEL);
    this.#afterClose?.();
  }
}
