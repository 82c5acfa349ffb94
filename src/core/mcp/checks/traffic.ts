import { sessionIn } from '../../capture/headers';
import type { Side } from '../../capture/records';
import { errorCodeOf, isResponse, METHOD_NOT_FOUND } from '../../framing/json-rpc';
import type { Json } from '../../json/json';
import { BoundedMap } from '../../model/bounded-map';
import type { Check } from '../../model/checks/check';
import { ALL_MESSAGES, type Need } from '../../model/checks/evidence';
import {
  carrierOf,
  isHttpError,
  type Call,
  type Exchange,
  type Message,
} from '../../model/exchanges/exchange';
import { IndexMap } from '../../model/index-map';
import { metaIn, metaOf } from '../meta';
import { isModernError, knownRevision, MODERN_REVISION, VERSION_HEADER } from '../revisions';
import {
  ACKNOWLEDGED,
  endpointOf,
  isInSession,
  isStatelessCall,
  isStreamablePost,
  MAX_REMEMBERED,
  requestHeader,
} from './facts';

/** One client's traffic with the server: a session, a channel, an HTTP+SSE stream, or all that has none of those. */
export interface Conversation {
  /** Its `initialize`, if that was seen. */
  handshake?: Call;
  handshakeResult?: Json;
  /** It was captured from its start and has a single client, so what was not seen did not happen. */
  isComplete: boolean;
}

const isModernResult = (result: Json): boolean =>
  result.get('resultType').exists ||
  metaIn(result, 'serverInfo').exists ||
  result.get('supportedVersions').strings.includes(MODERN_REVISION);

const hasModernHeader = (exchange: Exchange): boolean =>
  !isInSession(exchange) && requestHeader(exchange, VERSION_HEADER) === MODERN_REVISION;

type StateOf<State> = (exchange: Exchange) => State;

/** Returns a lookup that creates each exchange's state on first use, and keeps it as long as its owner lives. */
function statePer<State>(ownerOf: (exchange: Exchange) => object, create: () => State): StateOf<State> {
  const states = new WeakMap<object, State>();
  return (exchange) => {
    const owner = ownerOf(exchange);
    return states.get(owner) ?? states.set(owner, create()).get(owner)!;
  };
}

/**
 * What one connection's traffic has shown so far: the conversation and the revision that each exchange belongs to,
 * and whether the server speaks 2026-07-28. It reads each message before the checks do, and they all ask it.
 */
export class Traffic implements Check {
  readonly notifications = [ACKNOWLEDGED];
  /** By carrier, by session id, or under `undefined` for the latest that has neither. */
  readonly #byKey = new Map<Exchange | string | undefined, Conversation>();
  readonly #byExchange = new IndexMap<Conversation>();
  readonly #serverOf = this.perServer(() => ({ isModern: false, wasDiscovered: false }));
  /** The URLs at which Streamable HTTP has been served. */
  readonly #endpoints = new BoundedMap<true>(MAX_REMEMBERED);

  readonly WHOLE_CONVERSATION: Need = {
    isMet: (exchange) => this.conversationOf(exchange).isComplete,
    reason: 'The start of the session may be missing, or its requests may come from several clients.',
  };

  /** Wirelens knows its own requests, even those of a session that it did not see start. */
  readonly ALL_REQUESTS: Need = {
    isMet: (exchange) =>
      ALL_MESSAGES.isMet(exchange) &&
      (!exchange.request.isObserved || this.WHOLE_CONVERSATION.isMet(exchange)),
    reason: 'The source may lack the request in question.',
  };

  message(message: Message): void {
    const { envelope, from, call, exchange } = message;
    if (call?.method === 'initialize') this.#readHandshake(message, call);
    if (from !== 'server') return;
    // This is a subscription's acknowledgment, which exists only in 2026-07-28.
    if (envelope.type === 'notification') this.#serverOf(exchange).isModern = true;
    else if (call && isResponse(envelope)) this.#readResponse(message, call);
  }

  /** Returns a lookup of a check's own state, of which each conversation gets its own. */
  perConversation<State>(create: () => State): StateOf<State> {
    return statePer((exchange) => this.conversationOf(exchange), create);
  }

  /** Each side of a conversation chooses its own ids. */
  perSide<State>(create: () => State): StateOf<Record<Side, State>> {
    return this.perConversation(() => ({ client: create(), server: create() }));
  }

  /** Each carrier may lead to another process, so it counts as a server of its own. */
  perServer<State>(create: () => State): StateOf<State> {
    return statePer((exchange) => carrierOf(exchange) ?? this, create);
  }

  conversationOf(exchange: Exchange): Conversation {
    const carrier = carrierOf(exchange);
    const known = carrier ? this.#byKey.get(carrier) : this.#byExchange.get(exchange.request.exchange);
    if (known) return known;
    const key = carrier ?? sessionIn(exchange.request.headers);
    const isComplete = carrier !== undefined && ALL_MESSAGES.isMet(exchange);
    const conversation = this.#byKey.get(key) ?? { isComplete };
    // A GET may yet turn out to be a carrier.
    if (!carrier && exchange.request.method !== 'GET')
      this.#byExchange.set(exchange.request.exchange, conversation);
    this.#byKey.set(key, conversation);
    return conversation;
  }

  /** Absent if the traffic shows no revision that Wirelens knows. Rules that depend on the revision are then skipped. */
  revisionOf(exchange: Exchange, call: Call | undefined = exchange.call): string | undefined {
    const named =
      (call && metaOf(call, 'protocolVersion').string) ?? this.#revisionAround(call?.exchange ?? exchange);
    if (named !== undefined) return knownRevision(named);
    return this.isModernChannel(exchange) ? MODERN_REVISION : undefined;
  }

  /** Only the server's answers show this: an older server may well serve a request of 2026-07-28. */
  hasModernServer(exchange: Exchange): boolean {
    return this.#serverOf(exchange).isModern;
  }

  /** Whether this is a channel on which only 2026-07-28 has been spoken. */
  isModernChannel(exchange: Exchange): boolean {
    if (!carrierOf(exchange) || !this.hasModernServer(exchange)) return false;
    const { handshake, handshakeResult } = this.conversationOf(exchange);
    return !handshakeResult && handshake?.answered !== false;
  }

  /** Whether the client means this call to be of 2026-07-28, even if its `_meta` fails to say so. */
  asksModern(call: Call): boolean {
    const { method, exchange } = call;
    const declared = metaOf(call, 'protocolVersion').string;
    if (method === 'initialize') return false;
    if (declared !== undefined) return declared === MODERN_REVISION;
    // A ping may precede a handshake.
    return exchange.carrier ? method !== 'ping' && this.isModernChannel(exchange) : hasModernHeader(exchange);
  }

  /** Whether both sides are held to 2026-07-28 for this call. */
  isModern(call: Call): boolean {
    return this.hasModernServer(call.exchange) && this.asksModern(call);
  }

  /** Whether all that the server sends on this response's stream or channel is held to 2026-07-28. */
  isModernStream(exchange: Exchange): boolean {
    if (exchange.call) return this.isModern(exchange.call);
    return this.isModernChannel(exchange) || (this.hasModernServer(exchange) && hasModernHeader(exchange));
  }

  /** Whether the call may use a revision or a transport that this server lacks, in which case any refusal is fine. */
  isVersionProbe(call: Call): boolean {
    const isModern = this.hasModernServer(call.exchange);
    return call.method === 'initialize'
      ? !call.hasResult && (isModern || isHttpError(call.exchange))
      : isStatelessCall(call) && !isModern;
  }

  /** Whether it goes to a Streamable HTTP endpoint, and not to a page nearby or to HTTP+SSE whose stream was missed. */
  isAtEndpoint(exchange: Exchange): boolean {
    const { request } = exchange;
    if (carrierOf(exchange) || !['POST', 'GET', 'DELETE'].includes(request.method)) return false;
    return (request.isObserved && isInSession(exchange)) || this.#endpoints.has(endpointOf(exchange));
  }

  #readHandshake({ envelope, from, exchange }: Message, call: Call): void {
    const asking = call.exchange;
    if (envelope.type === 'request' && from === 'client') {
      if (!asking.carrier)
        this.#byExchange.set(asking.request.exchange, { handshake: call, isComplete: false });
      // A second initialize changes nothing unless the server accepts it.
      else if (!this.conversationOf(asking).handshakeResult) this.conversationOf(asking).handshake = call;
    } else if (envelope.type === 'result' && from === 'server') {
      const conversation = this.conversationOf(asking);
      conversation.handshake = call;
      conversation.handshakeResult = envelope.result;
      if (asking.carrier) return;
      const session = sessionIn(exchange.response?.headers);
      conversation.isComplete =
        ALL_MESSAGES.isMet(asking) && (session !== undefined || !asking.request.isObserved);
      this.#byKey.set(session, conversation);
      // After a redirect, the answer comes on another exchange.
      this.#byExchange.set(exchange.request.exchange, conversation);
    }
  }

  #readResponse({ envelope, exchange }: Message, call: Call): void {
    const code = errorCodeOf(envelope);
    if (isStreamablePost(exchange) && (envelope.type === 'result' || isModernError(code)))
      this.#endpoints.set(endpointOf(exchange), true);
    if (!isStatelessCall(call) && requestHeader(exchange, VERSION_HEADER) !== MODERN_REVISION) return;

    const server = this.#serverOf(exchange);
    server.isModern ||= envelope.type === 'result' ? isModernResult(envelope.result) : isModernError(code);
    if (call.method !== 'server/discover') return;
    if (envelope.type === 'result') server.wasDiscovered = true;
    // It refuses a server/discover that it answered before, so an older server has taken its place.
    else if (server.wasDiscovered && (code === METHOD_NOT_FOUND || code === -32000))
      server.isModern = server.wasDiscovered = false;
  }

  /** The revision that the handshake or the version header names. */
  #revisionAround(exchange: Exchange): string | undefined {
    const { handshake, handshakeResult } = this.conversationOf(exchange);
    const agreed = handshakeResult?.get('protocolVersion').string;
    const stated = requestHeader(exchange, VERSION_HEADER);
    // With no session, the latest handshake may be another client's, or from before the server was replaced.
    return isInSession(exchange) || handshake?.exchange === exchange
      ? (agreed ?? stated)
      : (stated ?? agreed);
  }
}
