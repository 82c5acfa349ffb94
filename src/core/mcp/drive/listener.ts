import type { Json } from '../../json/json';
import { isStream, statusLine, type Exchange } from '../../model/exchanges/exchange';
import { frameLimitText } from '../../model/limits';
import { sleep } from '../../net/ports/index';
import type { Transfer } from '../../net/transport/transfer';
import { LISTS } from '../lists';
import { DEFAULT_RETRY_MS, MAX_TRIES, refusesStream, STABLE_MS } from '../transports/resumption';
import type { Session } from './session';
import { watchForStall } from './stall-watch';

/** Keeps open the stream on which a server says what belongs to no call: a GET, or in 2026 a subscription. */
export class Listener {
  readonly #session: Session;
  readonly #onGap: () => void;
  #capabilities: Json | undefined;
  #transfer: Transfer | undefined;
  #tries = 0;
  isOn = true;

  /** `onGap` is called when listening starts again, since changes may have gone unheard. */
  constructor(session: Session, onGap: () => void) {
    this.#session = session;
    this.#onGap = onGap;
  }

  /** Elsewhere such messages come unasked. */
  get isNeeded(): boolean {
    return this.#session.isModern ? this.#changes.length > 0 : !this.#session.link.carrier;
  }

  start(capabilities: Json): void {
    this.#capabilities = capabilities;
    this.#tries = 0;
    this.#listen();
  }

  turn(isOn: boolean): void {
    this.isOn = isOn;
    if (isOn) return this.#capabilities && this.start(this.#capabilities);
    const requestId = this.#transfer?.exchange?.call?.id.text;
    if (this.#transfer?.isOpen && this.#session.link.carrier && requestId) {
      this.#session.notify('notifications/cancelled', `{"requestId":${requestId}}`, {}, 'brief');
    }
    this.stop('you turned listening off');
  }

  stop(reason: string): void {
    const transfer = this.#transfer;
    this.#transfer = undefined;
    transfer?.close(reason);
  }

  watchForStall(): void {
    const get = this.#transfer?.exchange;
    if (get && !get.close && !this.#session.isModern)
      watchForStall(this.#session.live, get, () => this.turn(false));
  }

  get #changes(): string[] {
    const names = new Set(LISTS.map(({ capability }) => capability));
    return [...names].filter((name) => this.#capabilities?.get(name).get('listChanged').value === true);
  }

  #subscribe(): Transfer {
    const notifications = Object.fromEntries(this.#changes.map((name) => [`${name}ListChanged`, true]));
    return this.#session.request('subscriptions/listen', JSON.stringify({ notifications }), {}, 'listening');
  }

  #get(): Transfer {
    const session = this.#session;
    const request = {
      ...session.http('GET', [['Accept', 'text/event-stream']]),
      purpose: 'listen for server messages',
    };
    return session.send(request, {}, 'listening');
  }

  #listen(): void {
    if (!this.isOn || !this.isNeeded || this.#transfer?.isOpen) return;
    const transfer = (this.#transfer = this.#session.isModern ? this.#subscribe() : this.#get());
    void transfer.ended.then((exchange) => exchange && this.#goOnAfter(transfer, exchange));
  }

  async #goOnAfter(transfer: Transfer, exchange: Exchange): Promise<void> {
    const { live, isModern } = this.#session;
    const isWanted = (): boolean =>
      this.#transfer === transfer && live.connection.phase === 'connected' && !live.isClosed;
    if (!isWanted()) return;
    if (exchange.isPartlyRead) return live.note('not listening', frameLimitText());
    // If we closed it, that was to make room for a call, and the next one waits until there is some.
    if (!transfer.wasClosed) {
      if (!isModern) return this.#noteMissingStream(exchange);
      if (live.recorder.now() - exchange.request.at > STABLE_MS) this.#tries = 0;
      const isRefused = refusesStream(exchange);
      if (isRefused || this.#tries++ >= MAX_TRIES) {
        const why = isRefused ? `got ${statusLine(exchange)} and no stream` : 'keeps ending';
        return live.note('not listening for list changes', `The subscription ${why}.`);
      }
      await sleep(live.clock, DEFAULT_RETRY_MS);
      if (!isWanted()) return;
      live.note('subscribing again', `The subscription ended. Try ${this.#tries} of ${MAX_TRIES}.`);
    }
    this.#listen();
    const next = this.#transfer;
    await next?.when(isStream);
    if (next?.isOpen) this.#onGap();
  }

  #noteMissingStream(exchange: Exchange): void {
    if (exchange.response?.status === 405) return;
    const what = isStream(exchange)
      ? 'It keeps ending'
      : `It got ${statusLine(exchange)}, where a stream or 405 is due`;
    this.#session.live.note('no GET stream', `${what}. Going on with POST alone.`);
  }
}
