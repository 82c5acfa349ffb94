import { headerValue } from '../../capture/headers';
import type { Json } from '../../json/json';
import type { Check, CheckContext } from '../../model/check';
import type { Call, Exchange, Message } from '../../model/exchange';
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

const sessionIn = (headers: Exchange['request']['headers'] | undefined): string | undefined =>
  headerValue(headers, 'mcp-session-id');

/** Says which conversation and which revision a message belongs to. It runs before every other check. */
export class Conversations implements Check {
  /** By carrier, by session id, or under `undefined` for the latest that has neither. */
  readonly #byKey = new Map<Exchange | string | undefined, Conversation>();
  readonly #byExchange = new WeakMap<Exchange, Conversation>();

  message({ envelope, from, call, exchange }: Message): void {
    if (call?.method !== 'initialize') return;
    const asking = call.exchange;
    if (envelope.type === 'request' && from === 'client') {
      if (asking.carrier) this.of(asking).handshake = call;
      else this.#byExchange.set(asking, { handshake: call, isWhole: false });
    } else if (envelope.type === 'result' && from === 'server') {
      const conversation = this.of(asking);
      conversation.greeting = envelope.result;
      if (asking.carrier) return;
      const session = sessionIn(exchange.response?.headers);
      const { vantage, request } = asking;
      conversation.isWhole =
        !vantage.blindSpots.includes('gaps') && (session !== undefined || !request.isObserved);
      this.#byKey.set(session, conversation);
      // After a redirect, the answer comes on another exchange.
      this.#byExchange.set(exchange, conversation);
    }
  }

  of(exchange: Exchange): Conversation {
    const carrier = exchange.carrier ?? (exchange.isCarrier ? exchange : undefined);
    const known = carrier ? this.#byKey.get(carrier) : this.#byExchange.get(exchange);
    if (known) return known;
    const key = carrier ?? sessionIn(exchange.request.headers);
    const isWhole = carrier !== undefined && !exchange.vantage.blindSpots.includes('gaps');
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
      this.of(call?.exchange ?? exchange).greeting?.get('protocolVersion').string ??
      headerValue(exchange.request.headers, 'mcp-protocol-version');
    return KNOWN.has(revision) ? revision : undefined;
  }
}
