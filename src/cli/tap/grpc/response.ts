import type { ClientHttp2Session, ClientHttp2Stream } from 'node:http2';
import { constants } from 'node:http2';
import { isGrpc } from '../../../core/capture/headers';
import type { Header } from '../../../core/capture/records';
import type { Frame } from '../../../core/framing/frame';
import { MessageCutter } from '../../../core/grpc/messages';
import { rpcAt, type Rpc } from '../../../core/grpc/services';
import { statusCodeIn, statusText } from '../../../core/grpc/status';
import type { InterceptedExchange } from '../../../core/intercept/exchange';
import type { Verdict } from '../../../core/intercept/wire';
import { messageBytes, messageFrame } from '../../../core/model/exchanges/grpc-frames';
import { headersOf } from '../../network/http1';
import { withoutPseudo } from '../../network/http2-server';
import { READ_LIMITS, tooLarge } from '../forward/flow';
import { piecesOf, queueOf } from '../wire-piece';
import type { GrpcHead, GrpcOutlet } from './outlet';

/**
 * Takes the agent's side of one call to the rules: each message as ProtoJSON, and a status other than OK as an error.
 * While no rule could act, bytes pass as they come.
 */
export class GrpcResponse {
  readonly #outlet: GrpcOutlet;
  readonly #rules: InterceptedExchange;
  readonly #rewrite: ((text: string) => string) | undefined;
  readonly #cutter = new MessageCutter((bytes, start) => this.#takeMessage(bytes, start));
  /** Set while the response can be read as this method's. */
  #rpc: Rpc | undefined;
  #head: GrpcHead | undefined;
  /** Offsets in the body: of its end so far, of what has been passed on or offered, and of the last message's end. */
  #received = 0;
  #taken = 0;
  #lastEnd = 0;
  /** The last of the steps that wait for a verdict, or behind one. */
  #waiting: Promise<void> | undefined;
  /** The call's one answer was dropped, so its status must not tell the client either. */
  #isLost = false;
  /** The latest messages of one read that no rule concerns. They go out together. */
  readonly #ignored: Uint8Array[] = [];

  constructor(outlet: GrpcOutlet, rules: InterceptedExchange, rewrite?: (text: string) => string) {
    [this.#outlet, this.#rules, this.#rewrite] = [outlet, rules, rewrite];
  }

  /** Throws if the connection is lost. */
  async pass(upstream: ClientHttp2Stream, session: ClientHttp2Session): Promise<void> {
    const outlet = this.#outlet;
    let trailers: Header[] | undefined;
    let isTrailersOnly = false;
    upstream.on('response', ({ ':status': status = 0 }, flags, rawHeaders: string[] = []) => {
      isTrailersOnly = (flags & constants.NGHTTP2_FLAG_END_STREAM) !== 0;
      this.#begin({ status, headers: withoutPseudo(headersOf({ rawHeaders })) }, isTrailersOnly);
    });
    upstream.on('trailers', (_fields, _flags, rawHeaders: string[] = []) => {
      trailers = headersOf({ rawHeaders });
    });
    let failure: unknown;
    try {
      for await (const { data } of piecesOf(queueOf(upstream))) {
        this.#take(data);
        await outlet.written;
        if (this.#rules.isFull('in')) await this.#waiting;
      }
    } catch (error) {
      failure = error;
    }
    this.#cutter.end();
    const [head, ending, { rstCode }] = [this.#head, trailers, upstream];
    if (isTrailersOnly) return this.#end(head!.headers, () => outlet.endWithHead(head!));
    if (ending) return this.#end(ending, () => outlet.end(ending));
    const isLost = session.destroyed || (session.closed && rstCode === constants.NGHTTP2_CANCEL);
    if (isLost && (rstCode || failure || !head)) throw failure ?? new Error('the connection was closed');
    this.inTurn(() => (rstCode || !head ? outlet.reset(rstCode) : outlet.end([])));
  }

  /** Takes a step once all that came before it has gone out, and its own verdict is known. */
  inTurn(step: (verdict?: Verdict) => void, verdict?: Verdict | Promise<Verdict | undefined>): void {
    this.#passIgnored();
    const take = (decided: Verdict | undefined): void => {
      try {
        if (this.#outlet.isOpen) step(decided);
      } catch (error) {
        // Node refuses to send some headers that it has read, such as two of `content-type`.
        const { message } = error as Error;
        this.#outlet.fail(message, `The Wirelens tap cannot pass the response on: ${message}.`);
      }
    };
    if (!this.#waiting && !(verdict instanceof Promise)) return take(verdict);
    const waiting = Promise.all([verdict, this.#waiting]).then(([decided]) => {
      take(decided);
      if (this.#waiting === waiting) this.#waiting = undefined;
    });
    this.#waiting = waiting;
  }

  get #mustCollect(): boolean {
    return this.#rpc !== undefined && (this.#rewrite !== undefined || this.#rules.waits('in'));
  }

  #begin(head: GrpcHead, isTrailersOnly: boolean): void {
    const outlet = this.#outlet;
    this.#head = head;
    this.#rules.respond(head.status);
    if (head.status === 200 && isGrpc(head.headers)) this.#rpc = rpcAt(outlet.url);
    if (isTrailersOnly) return;
    outlet.head = head;
    // As with any body, a rule may yet put another status in the place of a single answer.
    if (this.#rpc?.isStreaming || !this.#mustCollect) this.inTurn(() => outlet.sendHead());
  }

  #take(chunk: Buffer): void {
    const isCollecting = this.#taken < this.#received || this.#mustCollect;
    this.#received += chunk.length;
    if (!isCollecting) {
      this.#taken = this.#received;
      this.inTurn(() => this.#outlet.pass(chunk));
    }
    if (!this.#rpc) return;
    this.#cutter.push(chunk);
    this.#passIgnored();
    if (this.#received - this.#lastEnd <= READ_LIMITS.acted) return;
    this.#rules.blocksUnread('in', tooLarge());
    this.#rpc = undefined;
    this.#cutter.end();
  }

  #takeMessage(bytes: Uint8Array, start: number): void {
    const [outlet, rules] = [this.#outlet, this.#rules];
    const rest = bytes.subarray(this.#taken - start);
    this.#lastEnd = start + bytes.length;
    this.#taken = Math.max(this.#taken, this.#lastEnd);
    const isWhole = rest.length === bytes.length;
    const frame = isWhole || !rules.ignores(undefined) ? this.#frameOf(bytes) : undefined;
    if (frame?.type === 'event' && isWhole && rules.ignores(frame.text))
      return void this.#ignored.push(bytes);
    if (frame && isWhole) return this.#offer(frame, bytes);
    if (frame) rules.see('in', frame);
    if (rest.length > 0) this.inTurn(() => outlet.pass(rest));
  }

  #passIgnored(): void {
    if (this.#ignored.length === 0) return;
    const bytes = Buffer.concat(this.#ignored.splice(0));
    this.inTurn(() => this.#outlet.pass(bytes));
  }

  /** What cannot be read is the client's to judge. */
  #frameOf(bytes: Uint8Array): Frame | undefined {
    if (!this.#rpc) return undefined;
    const frame = messageFrame({ url: this.#rpc.path, from: 'server', headers: this.#head!.headers }, bytes);
    if (!frame.problem) return Object.assign(frame, { type: this.#rpc.isStreaming ? 'event' : 'body' });
    this.#rules.blocksUnread('in', `it is not a ${this.#rpc.response.typeName}`);
    return undefined;
  }

  #offer(frame: Frame, original: Uint8Array): void {
    const outlet = this.#outlet;
    // What the rules do is recorded after the messages before it.
    this.#passIgnored();
    if (!outlet.isOpen) return;
    const text = this.#rewrite?.(frame.text!) ?? frame.text!;
    const bytes = text === frame.text ? original : messageBytes({ url: outlet.url, from: 'server' }, text);
    const carryOut = (verdict: Verdict | undefined): void => {
      if (!verdict) return outlet.pass(bytes, undefined, original);
      const { answer, response, intervention } = verdict;
      if (answer ? answer.event === 'error' : response) return outlet.answer(verdict);
      const texts = answer?.texts ?? verdict.texts;
      this.#isLost = texts.length === 0 && frame.type === 'body';
      for (const [index, sent] of texts.entries()) {
        if (sent !== text) outlet.deliver(sent, intervention);
        else outlet.pass(bytes, index > 0 ? intervention : undefined, original);
      }
    };
    this.inTurn(carryOut, this.#rules.offer('in', { ...frame, text }));
  }

  #end(metadata: Header[], passOn: () => void): void {
    const outlet = this.#outlet;
    if (!this.#rpc || !statusCodeIn(metadata) || !outlet.isOpen)
      return this.inTurn(() => this.#isLost || passOn());
    const text = statusText(metadata);
    const carryOut = (verdict: Verdict | undefined): void => {
      const [sent] = verdict?.texts ?? [text];
      if (sent === text) passOn();
      else if (sent === undefined) outlet.answer(verdict!);
      else outlet.endWithError(sent, verdict!.intervention);
    };
    const frame: Frame = { type: 'body', start: 0, end: text.length, text, sse: { event: 'error' } };
    this.inTurn(carryOut, this.#rules.offer('in', frame));
  }
}
