import { STATUS_CODES } from 'node:http';
import { constants } from 'node:http2';
import type { Header, Passage } from '../../../core/capture/records';
import { statusTrailers } from '../../../core/grpc/status';
import type { Verdict } from '../../../core/intercept/wire';
import { Json } from '../../../core/json/json';
import { messageBytes } from '../../../core/model/exchanges/grpc-frames';
import { GRPC_HEADERS, OK, statusOf, type ServedCall } from '../../network/http2-server';
import { CUT } from '../forward/flow';
import type { ExchangeLog } from '../log';
import type { Close } from '../log-decoder';

export interface GrpcHead {
  status: number;
  headers: Header[];
}

const [UNKNOWN, INVALID_ARGUMENT, UNAVAILABLE] = [2, 3, 14];
/** What clients make of an HTTP status: https://grpc.github.io/grpc/core/md_doc_http-grpc-status-mapping.html */
const CODES: Record<number, number> = {
  400: 13,
  401: 16,
  403: 7,
  404: 12,
  429: 14,
  502: 14,
  503: 14,
  504: 14,
};

/** What the client is given for one call, which is also what is recorded. After the call's end, nothing is. */
export class GrpcOutlet {
  /** The agent's head, while it waits to go out with what follows it. */
  head: GrpcHead | undefined;
  readonly #call: ServedCall;
  readonly #log: ExchangeLog;
  readonly #passage: Passage;
  #hasResponded = false;
  /** The head was the tap's own, which marks all that follows it. */
  #isOwn = false;
  #closedBy: Close['by'] | undefined;

  constructor(call: ServedCall, log: ExchangeLog, passage: Passage) {
    [this.#call, this.#log, this.#passage] = [call, log, passage];
  }

  get url(): string {
    return this.#log.request.url;
  }

  get isOpen(): boolean {
    return this.#closedBy === undefined && this.#call.isOpen;
  }

  get written(): Promise<void> {
    return this.#call.written;
  }

  /** The code with which the client reset its stream, if it did. */
  get resetByClient(): number | undefined {
    return (this.#closedBy === 'client' && this.#call.stream.rstCode) || undefined;
  }

  sendHead(intervention?: string): void {
    if (this.head) this.#respond(this.head, false);
    else this.#respond({ status: 200, headers: GRPC_HEADERS }, false, intervention);
  }

  /** `recorded` differs from `bytes` only by the tap's own rewriting. */
  pass(bytes: Uint8Array, intervention?: string, recorded = bytes): void {
    this.sendHead(intervention);
    if (!this.isOpen) return;
    this.#log.deliver(recorded, intervention);
    this.#call.write(bytes);
  }

  /** A message of the tap's own, given as ProtoJSON. */
  deliver(text: string, intervention: string): void {
    this.pass(messageBytes({ url: this.url, from: 'server' }, text), intervention);
  }

  end(trailers: Header[], intervention?: string): void {
    if (!this.head && !this.#hasResponded)
      return this.endWithHead({ status: 200, headers: [...GRPC_HEADERS, ...trailers] }, intervention);
    this.sendHead();
    if (
      this.#close({
        by: 'server',
        intervention: this.#isOwn ? undefined : intervention,
        ...(trailers.length > 0 && { trailers }),
      })
    )
      this.#call.end(trailers);
  }

  endWithHead(head: GrpcHead, intervention?: string): void {
    this.#respond(head, true, intervention);
    this.#close({ by: 'server' });
  }

  /** `error` is the JSON of a google.rpc.Status. */
  endWithError(error: string, intervention: string): void {
    this.end(statusTrailers(Json.parse(error)), intervention);
  }

  /** Ends the call in the agent's place, if the verdict has an answer or a status. Otherwise the client hears nothing. */
  answer({ answer, response, intervention }: Verdict): void {
    if (answer?.event === 'error') return this.endWithError(answer.texts[0]!, intervention);
    if (answer) {
      this.deliver(answer.texts[0]!, intervention);
      return this.end(OK, intervention);
    }
    if (!response) return;
    const { status } = response;
    if (!this.#hasResponded) return this.endWithHead({ status, headers: [] }, intervention);
    const message = `HTTP status ${status}, a fault injected by Wirelens`;
    this.end(statusOf(CODES[status] ?? UNKNOWN, message), intervention);
  }

  /** Passes on the agent's reset. */
  reset(code: number): void {
    if (this.head) this.sendHead();
    const name = Object.entries(constants).find(([key, value]) => value === code && RESET.test(key))?.[0];
    const reason = `the server reset the stream (${name?.replace('NGHTTP2_', '') ?? code})`;
    if (this.#close({ by: 'network', reason })) void this.#call.reset(code);
  }

  /** The client's other calls share its connection, so this one gets the status that a broken connection would give. */
  cut(intervention: string): void {
    if (this.#close({ by: 'network', reason: CUT, intervention }))
      this.#call.end(statusOf(UNAVAILABLE, 'Connection dropped, a fault injected by Wirelens'));
  }

  /** The agent's connection has failed. The client gets the status that it would have made of that itself. */
  fail(reason: string, message: string): void {
    this.#giveUp(reason, statusOf(UNAVAILABLE, message));
  }

  refuse(message: string): void {
    this.#giveUp(message, statusOf(INVALID_ARGUMENT, message));
  }

  /** The client's stream has closed. */
  leave(): void {
    this.#close({ by: 'client' });
  }

  /** This status is not the agent's, so it is not recorded as an answer. */
  #giveUp(reason: string, status: Header[]): void {
    if (this.#close({ by: 'network', reason })) this.#call.end(status);
  }

  #respond({ status, headers }: GrpcHead, isWhole: boolean, intervention?: string): void {
    if (this.#hasResponded || !this.isOpen) return;
    this.#call.respond(status, headers, isWhole);
    this.#hasResponded = true;
    this.#isOwn = intervention !== undefined;
    this.#log.respond({
      status,
      statusText: STATUS_CODES[status] ?? '',
      headers,
      isHttp2: true,
      ...(intervention ? { intervention } : this.#passage),
    });
  }

  #close(close: Close): boolean {
    if (this.#closedBy) return false;
    this.#closedBy = close.by;
    this.#log.close(close);
    return true;
  }
}

const RESET = /^NGHTTP2_(\w+_ERROR|CANCEL|REFUSED_STREAM|ENHANCE_YOUR_CALM|STREAM_CLOSED)$/;
