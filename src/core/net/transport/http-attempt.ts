import { headerValue } from '../../capture/headers';
import type { CloseRecord, Header } from '../../capture/records';
import { parseJson } from '../../json/parse';
import { isStream, type Exchange } from '../../model/exchanges/exchange';
import { capacityText } from '../../model/limits';
import { isFinal } from '../../model/operations/states';
import { withCredentials } from '../credentials';
import type { Cookies } from '../credentials/cookies';
import type { HttpResponse, Network } from '../ports';
import { WORK_SLICE_MS } from '../ports/time-slices';
import { authRetryFor, mayStillRefuse, type AuthRetry } from './follow-ups';
import type { Sender } from './sender';
import type { Priority, Slots, SlotRequest } from './slots';
import type { Outgoing } from './transfer';

export type AttemptEnd = Omit<CloseRecord, 'type' | 'exchange'>;

interface AttemptEvents {
  progressed(): void;
  /** The server or the network ended it. The end is recorded only when `close` is called. */
  ended(end: AttemptEnd): void;
  evicted(reason: string): void;
}

/** How long a complete message may wait for the blank line that ends its SSE event. */
const UNTERMINATED_MS = 1000;
/** How much of a response is still read when the capture is full, so that cancels, polls and lists keep working. */
const BYTES_WHEN_FULL = 1e6;
/** Every exchange ends with an abort, which would otherwise make an error and collect its stack. */
const CLOSED = new DOMException('The exchange was closed', 'AbortError');

/** Carries out one exchange, recording every part of it as it happens. */
export class HttpAttempt implements SlotRequest {
  /** Absent while it waits for a slot. */
  exchange: Exchange | undefined;
  response: HttpResponse | undefined;
  authRetry: AuthRetry | undefined;
  /** The model learns this only when the stream ends, which it may never do. */
  isUnterminated = false;
  /** Only a POST, which no cache answers, and only from a queue, where a preflight each would double the wait. */
  reusesPreflight = false;
  readonly #outgoing: Outgoing;
  readonly #cookies: Cookies | undefined;
  readonly #live: Sender;
  readonly #network: Network;
  readonly #events: AttemptEvents;
  readonly #slots: Slots;
  readonly #abort = new AbortController();
  #chunks = 0;
  #isWatching = false;
  #isOpen = true;

  constructor(live: Sender, outgoing: Outgoing, events: AttemptEvents) {
    this.#live = live;
    this.#network = live.router.networkFor(outgoing);
    // A page can neither read nor set cookies, and those of a tap's client are its own business.
    const keepsCookies = !this.#network.pageOrigin && !live.connection.record.isObserved;
    this.#cookies = keepsCookies ? (outgoing.cookies ?? live.cookies) : undefined;
    const signed = withCredentials(live, outgoing, this.#network);
    const hasOwnCookies = outgoing.isRaw && headerValue(outgoing.headers, 'cookie') !== undefined;
    const headers = hasOwnCookies ? undefined : this.#cookies?.addTo(signed.headers, signed.url);
    this.#outgoing = headers ? { ...signed, headers } : signed;
    this.#events = events;
    this.#slots = live.recorder.slotsFor(this.#network, outgoing.url);
  }

  get priority(): Priority {
    return this.#outgoing.priority;
  }

  queue(): void {
    const { priority, cause, method } = this.#outgoing;
    const mustWait = !this.#slots.hasRoomFor(priority);
    this.reusesPreflight = mustWait && method === 'POST';
    if (priority === 'lasting' && mustWait) {
      const text = `A browser opens ${this.#slots.capacity} connections to a host, and one is kept for Cancel. This goes out when a stream ends.`;
      this.#live.note('waiting for a connection', text, cause);
    }
    this.#slots.acquire(this);
  }

  start(): void {
    this.exchange = this.#live.recordRequest(this.#outgoing);
    this.#pump(this.exchange.request.exchange).then(
      (end) => this.#isOpen && this.#events.ended(end),
      (error: unknown) => {
        const reason = error instanceof Error ? error.message : String(error);
        if (this.#isOpen) this.#events.ended({ by: 'network', reason });
      },
    );
  }

  isIdle(): boolean {
    if (!this.exchange) return false;
    const { call, operation, request } = this.exchange;
    if (this.#outgoing.hasManyAnswers) return !!operation && isFinal(operation.state);
    if (call) return call.answered;
    // A notification or a response is owed only its status, so a stream that it opens will bring nothing.
    return request.method === 'POST' && this.priority !== 'lasting' && isStream(this.exchange);
  }

  evict(reason: string): void {
    this.#events.evicted(reason);
  }

  close(end: AttemptEnd): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    this.#abort.abort(CLOSED);
    const exchange = this.exchange?.request.exchange;
    try {
      if (exchange !== undefined) this.#live.recorder.record({ type: 'close', exchange, ...end });
    } finally {
      this.#slots.release(this);
    }
  }

  /** Handles a complete message that lacks only its blank line: reads it if the user allows that, or else asks. */
  #checkUnterminated(): void {
    const { recorder } = this.#live;
    const exchange = this.exchange?.request.exchange;
    const text = exchange === undefined ? undefined : recorder.model.exchanges.pendingText(exchange);
    if (!text || !parseJson(text).ok) return;
    this.isUnterminated = !this.#live.pins.acceptsUnterminated;
    if (this.isUnterminated)
      this.#live.noticeUnterminated(this.exchange!, text, () => this.#checkUnterminated());
    else recorder.record({ type: 'accept', exchange: exchange! });
    this.#events.progressed();
  }

  async #pump(exchange: number): Promise<AttemptEnd> {
    const { recorder, router } = this.#live;
    const request = { ...this.#outgoing, tap: router.tap, reusesPreflight: this.reusesPreflight };
    const arrived = await this.#network.send(request, this.#abort.signal);
    await this.#cookies?.keep(this.#outgoing.url, arrived.head.headers);
    if (!this.#isOpen) return { by: 'client' };
    const response = (this.response = this.#outgoing.intercept?.(arrived) ?? arrived);
    const retryAfter = (trailers?: Header[]): AuthRetry | undefined =>
      authRetryFor(this.#live, this.#outgoing, response.head, this.#network, trailers);
    const isUndecided = mayStillRefuse(response.head);
    if (!isUndecided) this.authRetry = retryAfter();
    recorder.record({ type: 'response', exchange, ...response.head, isProvisional: this.authRetry && true });
    this.#events.progressed();

    for (let worked = 0, bytesOverFull = 0; ;) {
      const piece = await response.read();
      if (!this.#isOpen) return { by: 'client' };
      if (isUndecided && this.#chunks === 0)
        this.authRetry = retryAfter('bytes' in piece ? [] : piece.trailers);
      if (!('bytes' in piece)) {
        this.#checkUnterminated();
        return { by: 'server', ...piece };
      }
      const before = recorder.now();
      const { bytes, ...about } = piece;
      recorder.record({ type: 'chunk', exchange, ...about }, bytes);
      this.#chunks++;
      this.#events.progressed();
      // The rest will not be parsed and the stream never ends, so requests that rely on it would wait for ever.
      if (this.exchange?.isPartlyRead && (this.exchange.isCarrier || this.priority === 'listening'))
        return { by: 'client', reason: 'a frame that was too large' };
      if (recorder.isFull && (bytesOverFull += bytes.length) > BYTES_WHEN_FULL) this.#stopAsCaptureIsFull();
      if (!this.#isWatching) this.#watchForUnterminated();
      // A fast stream never makes the reader wait, so without a break a Cancel could not get through.
      worked += recorder.now() - before;
      if (worked < WORK_SLICE_MS) continue;
      worked = 0;
      await recorder.takeBreak();
    }
  }

  #stopAsCaptureIsFull(): void {
    this.#live.note(
      'capture full',
      `${capacityText()} Start a new one under Captures.`,
      this.#outgoing.cause,
      'operation-lost',
    );
    this.evict('the capture is full');
  }

  #watchForUnterminated(): void {
    const seen = this.#chunks;
    this.#isWatching = true;
    this.#live.clock.after(UNTERMINATED_MS, () => {
      this.#isWatching = false;
      if (!this.#isOpen) return;
      if (this.#chunks === seen) this.#checkUnterminated();
      else this.#watchForUnterminated();
    });
  }
}
