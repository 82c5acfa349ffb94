import type { Socket } from 'node:net';
import { headerValue } from '../../../core/capture/headers';
import type { Header } from '../../../core/capture/records';
import { jsonResponse } from '../../../core/intercept/answers';
import type { Intervention, MessageDirection } from '../../../core/intercept/api';
import type { InterceptedExchange } from '../../../core/intercept/exchange';
import type { TapInterceptor } from '../../../core/intercept/interceptor';
import type { Verdict, Wire } from '../../../core/intercept/wire';
import { plainReason } from '../../errors';
import type { HttpClient } from '../../network/http-client';
import { addressFrameRewriter, addressRewriter, rewriteLocation } from '../address-rewriting';
import { forwarded } from '../forwarded-request';
import type { GrpcPorts } from '../grpc/ports';
import {
  bodyLength,
  bytesOf,
  lengthOfResponse,
  statusOf,
  type BodyLength,
  type HttpReader,
  type MessageHead,
} from '../http-reader';
import type { ExchangeLog, TapLog } from '../log';
import type { Close, TappedRequest } from '../log-decoder';
import type { TapOAuth } from '../oauth/tap-oauth';
import type { Upstream } from '../upstream';
import { httpBody, httpResponse, upgradedFormat } from '../wire-formats';
import { forwardBody } from './body';
import { CUT, send } from './flow';
import { ownResponseHead, sendAside, wantsClose, withHeaders } from './own-messages';
import { FrameStream } from './stream';

/** What all exchanges of one tap have in common. */
export interface Surroundings {
  server: URL;
  headers: Header[];
  log: TapLog;
  oauth: TapOAuth | undefined;
  http: HttpClient;
  interceptor: TapInterceptor;
  grpcPorts: GrpcPorts;
}

/** The client's connection, as one of its exchanges sees it. */
interface Connection {
  client: Socket;
  /** Waits for the responses to earlier requests. False if one of them has ended the connection. */
  awaitTurn(): Promise<boolean>;
  /** Gives the way to the server, whose next response is then this exchange's. */
  join(): Upstream;
  /** Closes the way to the server, and keeps the client's connection. False if other requests depend on it. */
  withdraw(): boolean;
}

/** A longer request does not ask for a card. */
const CARD_REQUEST_CHARACTERS = 4096;

/** One request and its response, or the WebSocket that it opens. */
export class HttpExchange implements Wire {
  readonly request: TappedRequest;
  readonly hopHeaders: Header[];
  /** The whole request has been passed on. */
  isSent = false;
  onAnswer: (() => void) | undefined;
  /** Is told whether another response could follow this one. */
  onEnd: ((isConnectionUsable: boolean) => void) | undefined;
  readonly #tap: Surroundings;
  readonly #connection: Connection;
  readonly #head: MessageHead;
  readonly #length: BodyLength;
  /** The host by which the client knows the tap. */
  readonly #host: string;
  readonly #log: ExchangeLog;
  readonly #rules: InterceptedExchange;
  readonly #streams: Partial<Record<MessageDirection, FrameStream>> = {};
  #server: Upstream | undefined;
  #requestText = '';
  /** The server gets the head a second time, and must not ask again for a body that has come. */
  #isRetracted = false;
  #isAnswered = false;
  #hasClientLeft = false;
  #onLeave: (() => void) | undefined;
  #afterClose: (() => void) | undefined;
  #isCut = false;
  /** The tap has given the client its whole response, so nothing of the server's may follow. */
  #isFinished = false;
  /** The length of the response, once its head has gone to the client. */
  #sentLength: BodyLength | undefined;

  constructor(received: MessageHead, tap: Surroundings, connection: Connection) {
    this.#length = bodyLength(received, 0);
    ({ head: this.#head, request: this.request, hopHeaders: this.hopHeaders } = forwarded(received, tap));
    this.#tap = tap;
    this.#connection = connection;
    this.#host = headerValue(received.headers, 'host')!;
    this.#log = tap.log.begin(this.request);
    this.#rules = tap.interceptor.open(this);
  }

  async passRequest(reader: HttpReader): Promise<void> {
    const [log, rules, connection] = [this.#log, this.#rules, this.#connection];
    const expects = headerValue(this.hopHeaders, 'expect')?.toLowerCase() === '100-continue';
    const retract = (): boolean => {
      this.#isRetracted = !this.#isAnswered && connection.withdraw();
      if (this.#isRetracted) this.#server = undefined;
      return this.#isRetracted;
    };
    let isWhole = false;
    try {
      const format = httpBody(this.#head, this.#length);
      const flow = { dir: 'out' as const, format, log, rules, rewriter: undefined };
      const verdict = await forwardBody(flow, reader.body(this.#length), {
        open: () => (this.#server = connection.join()),
        retract: expects && this.#length !== 0 ? retract : undefined,
        onWhole: (text = '') => {
          if (text.length <= CARD_REQUEST_CHARACTERS) this.#requestText = text;
          log.endRequest((isWhole = true));
        },
        formatFor: ({ headers }) => httpBody(withHeaders(this.#head, headers), this.#length),
      });
      this.isSent = !verdict;
      if (verdict && (await connection.awaitTurn())) await this.#answerItself(verdict, undefined);
    } finally {
      if (!isWhole) log.endRequest(false);
      if (!this.#server) this.close({ by: this.#hasClientLeft ? 'client' : 'network' });
    }
  }

  /** Resolves to whether another response could follow, or to `undefined` if this one was only informational. */
  async passResponse(
    head: MessageHead,
    reader: HttpReader,
    onUpgrade: () => void,
  ): Promise<boolean | undefined> {
    const { client } = this.#connection;
    const { status } = statusOf(head);
    if (status >= 100 && status < 200 && status !== 101) {
      if (status !== 100 || !this.#isRetracted) await send(client, bytesOf(head));
      return undefined;
    }

    const [log, rules] = [this.#log, this.#rules];
    const { server, log: tapLog, oauth } = this.#tap;
    if (this.#hasClientLeft)
      tapLog.note(
        'the client had closed its side',
        'It may have left, and not have read the answer that follows.',
      );
    this.#isAnswered = true;
    rules.respond(status);
    const length = lengthOfResponse(head, this.request.method);
    const rewrite = addressRewriter(this.#tap, this.#host);
    const tap = `http://${this.#host}`;
    const located = rewriteLocation(head, rewrite);
    const delivered = oauth?.challenge(located, tap) ?? located;
    const format =
      status === 101
        ? upgradedFormat(this.request, 'server', head, delivered)
        : httpResponse(delivered, length, rules.mayChangeResponse);
    const rewriter =
      oauth?.frameRewriter(this.request, status, tap) ??
      addressFrameRewriter({ format, log }, { status, requestText: this.#requestText, server }, rewrite);
    const flow = { dir: 'in' as const, format, log, rules, rewriter };
    const open = (): Socket => {
      if (this.#isFinished) throw new Error('the call was cancelled');
      this.#sentLength = length;
      this.#recordHead(head);
      return client;
    };
    const isStream = status === 101 || format.framing !== 'body';
    if (isStream) this.#streams.in = new FrameStream(flow, open());
    if (status === 101) {
      this.#streams.out = new FrameStream(
        { dir: 'out', format: upgradedFormat(this.request, 'client', head), log, rules },
        this.#server!,
      );
      onUpgrade();
    }
    this.onAnswer?.();
    if (isStream) await this.#streams.in!.pass(reader.body(length));
    else {
      const verdict = await forwardBody(flow, reader.body(length), { open });
      if (verdict) await this.#answerItself(verdict, delivered);
    }
    // A server may end a stream in good order just because its client has left.
    this.close({ by: isStream && this.#hasClientLeft ? 'client' : 'server' });
    return length !== Infinity;
  }

  /** Passes all that the client sends after a 101. */
  passUpgraded(reader: HttpReader): Promise<void> {
    return this.#streams.out!.pass(reader.body(Infinity));
  }

  /** The client has ended its side of the connection. */
  leave(): void {
    this.#hasClientLeft = true;
    this.#rules.leave();
    this.#onLeave?.();
  }

  close(close: Close): void {
    this.#rules.close();
    if (!this.#isCut) this.#log.close(close);
    this.#afterClose?.();
    this.#afterClose = undefined;
  }

  report(intervention: Intervention): void {
    this.#log.intervene(intervention);
  }

  note(title: string, text: string): void {
    this.#tap.log.note(title, text);
  }

  send(
    dir: MessageDirection,
    text: string,
    intervention: string,
    url?: string,
    headers?: Verdict['headers'],
  ): void {
    const stream = this.#streams[dir];
    if (stream) return void stream.inject(text, intervention);
    const fail = (why: string): void => this.note('a message could not be sent', why);
    if (dir === 'in') return fail('The response is not an open stream.');
    const post = (): void =>
      void sendAside(this.#tap.http, new URL(this.request.url), this.#head, text, url, headers).then(
        (status) => url && status >= 300 && fail(`The server answered ${status}.`),
        (error: unknown) => fail(`${plainReason(error)}.`),
      );
    // A server that has two requests with one id may answer both on the copy's connection.
    if (url) post();
    else this.#afterClose = post;
  }

  get id(): number {
    return this.#log.id;
  }

  finish(text: string, intervention: string): void {
    this.#finish(text, intervention).catch(() => this.cut(intervention));
  }

  cut(intervention: string): void {
    this.#isCut = true;
    void Promise.all(Object.values(this.#streams).map((stream) => stream.flush())).then(() => {
      this.#log.close({ by: 'network', reason: CUT, intervention });
      this.#connection.client.destroySoon();
      this.#server?.destroy();
    });
  }

  async #finish(text: string, intervention: string): Promise<void> {
    const stream = this.#streams.in;
    const canEnd = stream ? await stream.finish(text, intervention) : this.#sentLength === undefined;
    if (!canEnd || !this.#connection.withdraw()) return this.cut(intervention);
    const verdict = { intervention, texts: [], response: jsonResponse(200, text) };
    const answered = stream
      ? this.close({ by: 'server', intervention })
      : this.#answerItself(verdict, undefined);
    this.#isFinished = true;
    this.#onLeave?.();
    await answered;
    if (this.#sentLength === Infinity) this.#connection.client.end();
    this.onEnd?.(this.#sentLength !== Infinity);
  }

  #recordHead(head: MessageHead, intervention?: string): void {
    const { status, statusText } = statusOf(head);
    const isHttp10 = head.lines[0]!.startsWith('HTTP/1.0') || undefined;
    const recorded = { status, statusText, headers: head.headers, addedHeaders: this.hopHeaders, isHttp10 };
    this.#log.respond(Object.assign(recorded, intervention ? { intervention } : this.#server!.passage));
  }

  /** For a body that was not passed on. With no response, the client hears nothing until it gives up. */
  async #answerItself({ response, intervention }: Verdict, replaced: MessageHead | undefined): Promise<void> {
    const { client } = this.#connection;
    if (this.#isFinished) return;
    if (!response) {
      if (!this.#hasClientLeft) await new Promise<void>((resolve) => (this.#onLeave = resolve));
      return this.close({ by: 'client' });
    }
    if (this.#hasClientLeft && response.body === '' && response.status === 200)
      return this.close({ by: 'client' });
    const head = ownResponseHead(response, this.#head, replaced);
    const body = Buffer.from(response.body);
    this.#recordHead(head, intervention);
    this.#log.deliver(body, intervention);
    this.close({ by: 'server' });
    await send(client, Buffer.concat([bytesOf(head), body]));
    if (wantsClose(this.#head, this.hopHeaders)) client.end();
  }
}
