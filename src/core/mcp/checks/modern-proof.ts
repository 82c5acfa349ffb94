import type { Exchange, Message } from '../../model/exchanges/exchange';
import { MODERN_REVISION } from '../revisions';
import type { Conversations } from './conversations';

export const ACKNOWLEDGED = 'notifications/subscriptions/acknowledged';

/** An older server may serve a request of 2026 all the same, so its rules wait until one is answered in kind. */
export class ModernProof {
  readonly #conversations: Conversations;
  /** By channel, or under `undefined` for plain HTTP. */
  readonly #proven = new Set<Exchange | undefined>();

  constructor(conversations: Conversations) {
    this.#conversations = conversations;
  }

  read({ envelope, from, call, exchange }: Message): void {
    const isProof =
      envelope.type === 'result'
        ? (envelope.result.get('resultType').exists || envelope.result.get('supportedVersions').exists) &&
          this.#conversations.revisionOf(exchange, call) === MODERN_REVISION
        : envelope.type === 'notification' && envelope.method === ACKNOWLEDGED;
    if (isProof && from === 'server') this.#proven.add(exchange.isCarrier ? exchange : undefined);
  }

  /** Of a response's stream, or of a channel, where a notification has no request to name its revision. */
  isModern(exchange: Exchange): boolean {
    return exchange.isCarrier
      ? this.#proven.has(exchange) && !this.#conversations.of(exchange).handshake
      : this.#proven.has(undefined) && this.#conversations.revisionOf(exchange) === MODERN_REVISION;
  }
}
