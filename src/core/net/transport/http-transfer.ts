import type { Cause } from '../../capture/records';
import { awaitsCarrier, type Exchange, type Message } from '../../model/exchanges/exchange';
import { sleep } from '../ports';
import { followUpOf } from './follow-ups';
import { HttpAttempt, type AttemptEnd } from './http-attempt';
import type { Sender } from './sender';
import { Transfer, type Outgoing } from './transfer';

/** An HTTP request. It takes more than one attempt after a redirect, a new token or route, or a broken stream. */
export class HttpTransfer extends Transfer {
  readonly #live: Sender;
  #attempt: HttpAttempt | undefined;
  #earlier: Exchange | undefined;
  #isAwaitingCarrier = false;

  constructor(live: Sender, outgoing: Outgoing) {
    super();
    this.#live = live;
    this.#begin(outgoing, 0);
  }

  get exchange(): Exchange | undefined {
    return this.#attempt?.exchange ?? this.#earlier;
  }

  override get isUnterminated(): boolean {
    return this.#attempt?.isUnterminated === true || super.isUnterminated;
  }

  override answer(message: Message): void {
    super.answer(message);
    if (this.#isAwaitingCarrier) this.finish();
  }

  override write(bytes: Uint8Array): void {
    this.#attempt?.response?.write?.(bytes);
  }

  override close(reason: string, cause: Cause = {}): void {
    this.#attempt?.close({ by: 'client', reason, action: cause.action });
    super.close(reason);
  }

  #begin(outgoing: Outgoing, redirects: number): void {
    if (!this.#live.maySend(outgoing)) return this.close('not sent');
    this.#earlier = this.exchange;
    const attempt: HttpAttempt = new HttpAttempt(this.#live, outgoing, {
      progressed: () => this.progressed(),
      evicted: (reason) => this.close(reason),
      ended: (end) => void this.#continueOrEnd(attempt, outgoing, end, redirects),
    });
    this.#attempt = attempt;
    attempt.queue();
  }

  async #continueOrEnd(
    attempt: HttpAttempt,
    outgoing: Outgoing,
    end: AttemptEnd,
    redirects: number,
  ): Promise<void> {
    const live = this.#live;
    const exchange = attempt.exchange!;
    const sent = { ...outgoing, reusesPreflight: attempt.reusesPreflight };
    const followUp = await (attempt.authRetry?.(outgoing) ?? followUpOf(live, sent, exchange, redirects));
    if (!this.isOpen) return;
    try {
      attempt.close({ ...end, isContinued: followUp && true });
    } finally {
      if (!followUp) this.#conclude(outgoing, exchange);
    }
    if (!followUp) return;
    live.note(followUp.title, followUp.text, outgoing.cause);
    if (followUp.delay) await sleep(live.clock, followUp.delay);
    const request = { ...followUp.request, follows: exchange.request.exchange };
    if (this.isOpen) this.#begin(request, request.url === outgoing.url && followUp.delay ? 0 : redirects + 1);
  }

  #conclude({ carrier }: Outgoing, exchange: Exchange): void {
    if (!awaitsCarrier(exchange)) return this.finish();
    this.#isAwaitingCarrier = true;
    void carrier!.ended.then(() => this.finish());
  }
}
