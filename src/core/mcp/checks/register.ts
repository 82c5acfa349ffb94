import type { Side } from '../../capture/records';
import type { Exchange } from '../../model/exchanges/exchange';
import type { Conversation, Conversations } from './conversations';

/** What each side of each conversation has named. */
export class Register<Key, Value> {
  readonly #conversations: Conversations;
  readonly #tables = new WeakMap<Conversation, Record<Side, Map<Key, Value>>>();

  constructor(conversations: Conversations) {
    this.#conversations = conversations;
  }

  of(exchange: Exchange, side: Side): Map<Key, Value> {
    const conversation = this.#conversations.of(exchange);
    if (!this.#tables.has(conversation))
      this.#tables.set(conversation, { client: new Map(), server: new Map() });
    return this.#tables.get(conversation)![side];
  }
}
