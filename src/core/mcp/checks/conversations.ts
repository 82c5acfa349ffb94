import { headerValue, sessionIn } from '../../capture/headers';
import type { Json } from '../../json/json';
import type { Check, CheckContext } from '../../model/checks/check';
import { hasGaps } from '../../model/checks/race';
import { carrierOf, type Call, type Exchange, type Message } from '../../model/exchanges/exchange';
import { LEGACY_REVISIONS, metaKey, MODERN_REVISION } from '../revisions';

/** One client's dealings with the server: a session, a channel, an HTTP+SSE stream, or all that has none of those. */
export interface Conversation {
  /** Its `initialize`, if that was seen. */
  handshake?: Call;
  /** The result of that. */
  greeting?: Json;
  /** Nothing of it was missed, and it is one client's alone, so what was not seen did not happen. */
  isWhole: boolean;
}

export interface McpCheckContext extends CheckContext {
  conversations: Conversations;
}

const KNOWN = new Set<string | undefined>([...LEGACY_REVISIONS, MODERN_REVISION]);

/** A session id or a carrier says which conversation it is part of. */
export const isInSession = (exchange: Exchange): boolean =>
  carrierOf(exchange) !== undefined || sessionIn(exchange.request.headers) !== undefined;

/** It may come from any of several clients, so the latest handshake need not be its own. */
export const isAnonymous = (exchange: Exchange): boolean =>
  exchange.request.isObserved === true && !isInSession(exchange);

/** Says which conversation and which revision a message belongs to. It runs before every other check. */
export class Conversations implements Check {
  readonly notifications = [];
  /** By carrier, by session id, or under `undefined` for the latest that has neither. */
  readonly #byKey = new Map<Exchange | string | undefined, Conversation>();
  readonly #byExchange = new WeakMap<Exchange, Conversation>();

  message({ envelope, from, call, exchange }: Message): void {
    if (call?.method !== 'initialize') return;
    const asking = call.exchange;
    if (envelope.type === 'request' && from === 'client') {
      if (!asking.carrier) this.#byExchange.set(asking, { handshake: call, isWhole: false });
      // A second one changes nothing unless the server accepts it.
      else if (!this.of(asking).greeting) this.of(asking).handshake = call;
    } else if (envelope.type === 'result' && from === 'server') {
      const conversation = this.of(asking);
      conversation.handshake = call;
      conversation.greeting = envelope.result;
      if (asking.carrier) return;
      const session = sessionIn(exchange.response?.headers);
      conversation.isWhole = !hasGaps(asking) && (session !== undefined || !asking.request.isObserved);
      this.#byKey.set(session, conversation);
      // After a redirect, the answer comes on another exchange.
      this.#byExchange.set(exchange, conversation);
    }
  }

  of(exchange: Exchange): Conversation {
    const carrier = carrierOf(exchange);
    const known = carrier ? this.#byKey.get(carrier) : this.#byExchange.get(exchange);
    if (known) return known;
    const key = carrier ?? sessionIn(exchange.request.headers);
    const isWhole = carrier !== undefined && !hasGaps(exchange);
    const conversation = this.#byKey.get(key) ?? { isWhole };
    // A GET may yet turn out to be a carrier.
    if (carrier || exchange.request.method !== 'GET') this.#byExchange.set(exchange, conversation);
    this.#byKey.set(key, conversation);
    return conversation;
  }

  /** Absent where nothing shows it, or it is none that Wirelens knows. No rule then applies that depends on it. */
  revisionOf(exchange: Exchange, call: Call | undefined = exchange.call): string | undefined {
    const revision =
      call?.params.get('_meta').get(metaKey('protocolVersion')).string ??
      this.#revisionAround(call?.exchange ?? exchange);
    return KNOWN.has(revision) ? revision : undefined;
  }

  #revisionAround(exchange: Exchange): string | undefined {
    const { handshake, greeting } = this.of(exchange);
    const agreed = greeting?.get('protocolVersion').string;
    const stated = headerValue(exchange.request.headers, 'mcp-protocol-version');
    // With no session, the latest handshake may be another client's, or from before a change of era.
    return isInSession(exchange) || handshake?.exchange === exchange
      ? (agreed ?? stated)
      : (stated ?? agreed);
  }
}
