import type { Cause } from '../capture/records';
import { awaitsCarrier, type Exchange, type Message } from '../model/exchanges/exchange';
import { HttpAttempt, type LegEnd } from './http-attempt';
import type { LiveConnection } from './live-connection';
import { sleep } from './ports';
import { sequelOf } from './sequels';
import { Transfer, type Outgoing } from './transfer';

/** A request with exchanges of its own: one, or more after a redirect, a new token or route, or a broken stream. */
export class HttpTransfer extends Transfer {
  readonly #line: LiveConnection;
  #leg: HttpAttempt | undefined;
  #earlier: Exchange | undefined;
  #isAwaitingCarrier = false;

  constructor(line: LiveConnection, outgoing: Outgoing) {
    super();
    this.#line = line;
    this.#begin(outgoing, 0);
  }

  get exchange(): Exchange | undefined {
    return this.#leg?.exchange ?? this.#earlier;
  }

  override answer(message: Message): void {
    super.answer(message);
    if (this.#isAwaitingCarrier) this.finish();
  }

  override write(bytes: Uint8Array): void {
    this.#leg?.response?.write?.(bytes);
  }

  override close(reason: string, cause: Cause = {}): void {
    this.#leg?.close({ by: 'client', reason, action: cause.action });
    super.close(reason);
  }

  #begin(outgoing: Outgoing, redirects: number): void {
    if (!this.#line.admits(outgoing)) return this.close('not sent');
    this.#earlier = this.exchange;
    const leg: HttpAttempt = new HttpAttempt(this.#line, outgoing, {
      progressed: () => this.progressed(),
      evicted: (reason) => this.close(reason),
      ended: (end) => void this.#goOn(leg, outgoing, end, redirects),
    });
    this.#leg = leg;
    leg.queue();
  }

  async #goOn(leg: HttpAttempt, outgoing: Outgoing, end: LegEnd, redirects: number): Promise<void> {
    const line = this.#line;
    const exchange = leg.exchange!;
    const sequel = await (leg.remedy?.(outgoing) ?? sequelOf(line, outgoing, exchange, redirects));
    if (!this.isOpen) return;
    try {
      leg.close({ ...end, isContinued: sequel && true });
    } finally {
      if (!sequel) this.#conclude(outgoing, exchange);
    }
    if (!sequel) return;
    line.note(sequel.title, sequel.text, outgoing.cause);
    if (sequel.delay) await sleep(line.clock, sequel.delay);
    const request = { ...sequel.request, follows: exchange.request.exchange };
    if (this.isOpen) this.#begin(request, request.url === outgoing.url && sequel.delay ? 0 : redirects + 1);
  }

  #conclude({ carrier }: Outgoing, exchange: Exchange): void {
    if (!awaitsCarrier(exchange)) return this.finish();
    this.#isAwaitingCarrier = true;
    void carrier!.ended.then(() => this.finish());
  }
}
