import type { Json } from '../json/json';
import { isStream, statusLine } from '../model/exchange';
import type { Transfer } from '../net/transfer';
import { LISTS } from './lists';
import type { Session } from './session';

const STALL_MS = 3000;

/** Keeps open the stream on which a server says what belongs to no call: a GET, or in 2026 a subscription. */
export class Listener {
  readonly #session: Session;
  #capabilities: Json | undefined;
  #transfer: Transfer | undefined;
  isOn = true;

  constructor(session: Session) {
    this.#session = session;
  }

  /** Elsewhere such messages come unasked. */
  get isNeeded(): boolean {
    return this.#session.isModern ? this.#changes.length > 0 : !this.#session.link.carrier;
  }

  start(capabilities: Json): void {
    this.#capabilities = capabilities;
    if (this.isOn && this.isNeeded && !this.#transfer?.isOpen)
      this.#transfer = this.#session.isModern ? this.#subscribe() : this.#get();
  }

  turn(isOn: boolean): void {
    this.isOn = isOn;
    if (isOn) return this.#capabilities && this.start(this.#capabilities);
    const requestId = this.#transfer?.exchange?.call?.id.text;
    if (this.#transfer?.isOpen && this.#session.link.carrier && requestId) {
      this.#session.notify('notifications/cancelled', `{"requestId":${requestId}}`, {}, 'brief');
    }
    this.#transfer?.close('you turned listening off');
  }

  /** A server that handles one request at a time never gets past an open GET. */
  watchForStall(): void {
    const { line, isModern } = this.#session;
    const get = this.#transfer?.exchange;
    if (isModern || !get || get.close) return;
    line.clock.after(STALL_MS, () => {
      const later = [...line.recorder.model.exchanges.values()].filter(
        ({ request }) =>
          request.connection === get.request.connection && request.exchange > get.request.exchange,
      );
      if (get.close || later.length === 0 || later.some(({ response, close }) => response ?? close)) return;
      const text =
        'No request has had a response since the GET stream opened. The server may handle one request at a time.';
      line.note('stalled behind the GET stream?', text);
      line.notices.set('listener', {
        text,
        choices: [{ label: 'Turn the GET stream off', take: () => this.turn(false) }],
      });
    });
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
    const transfer = session.send(request, {}, 'listening');
    void transfer.ended.then((exchange) => {
      if (!exchange || transfer.wasClosed || exchange.response?.status === 405) return;
      const what = isStream(exchange)
        ? 'It keeps ending'
        : `It got ${statusLine(exchange)}, where a stream or 405 is due`;
      session.line.note('no GET stream', `${what}. Going on with POST alone.`);
    });
    return transfer;
  }
}
