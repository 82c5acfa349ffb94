import { sessionIn } from '../../capture/headers';
import { errorCodeOf, isResponse, METHOD_NOT_FOUND } from '../../framing/json-rpc';
import type { Json } from '../../json/json';
import type { Check } from '../../model/checks/check';
import {
  carrierOf,
  isHttpError,
  type Call,
  type Exchange,
  type Message,
} from '../../model/exchanges/exchange';
import { metaOf } from '../meta';
import {
  HEADER_MISMATCH,
  metaKey,
  MISSING_CAPABILITY,
  MODERN_REVISION,
  UNSUPPORTED_VERSION,
} from '../revisions';
import type { Conversations } from './conversations';
import { Generations, stateBy } from './memory';
import { isPlainPost, isStatelessCall, placeOf, requestHeader, VERSION_HEADER_NAME } from './traffic';

export const isModernError = (code: number | undefined): boolean =>
  code === HEADER_MISMATCH || code === MISSING_CAPABILITY || code === UNSUPPORTED_VERSION;

const isModernResult = (result: Json): boolean =>
  result.get('resultType').exists ||
  result.get('_meta').get(metaKey('serverInfo')).exists ||
  result.get('supportedVersions').strings.includes(MODERN_REVISION);

/** What a server has shown of itself. Asking in a revision proves nothing: an older server may answer all the same. */
export class Evidence implements Check {
  readonly notifications = [];
  readonly #conversations: Conversations;
  readonly #stateOf = stateBy(() => ({ isModern: false, wasDiscovered: false }));
  readonly #endpoints = new Generations<string, true>();

  constructor(conversations: Conversations) {
    this.#conversations = conversations;
  }

  message({ envelope, from, call, exchange }: Message): void {
    if (from !== 'server' || !call || !isResponse(envelope)) return;
    const code = errorCodeOf(envelope);
    if (isPlainPost(exchange) && (envelope.type === 'result' || isModernError(code)))
      this.#endpoints.set(placeOf(exchange), true);
    if (!isStatelessCall(call) && requestHeader(exchange, VERSION_HEADER_NAME) !== MODERN_REVISION) return;

    const state = this.#stateOf(this.serverOf(exchange));
    state.isModern ||= envelope.type === 'result' ? isModernResult(envelope.result) : isModernError(code);
    if (call.method !== 'server/discover') return;
    if (envelope.type === 'result') state.wasDiscovered = true;
    // What it answered before it now refuses, so an older server has taken its place.
    else if (state.wasDiscovered && (code === METHOD_NOT_FOUND || code === -32000))
      state.isModern = state.wasDiscovered = false;
  }

  /** Stands for whatever is at the other end: each carrier may lead to another process. */
  serverOf(exchange: Exchange): object {
    return carrierOf(exchange) ?? this;
  }

  hasModernServer(exchange: Exchange): boolean {
    return this.#stateOf(this.serverOf(exchange)).isModern;
  }

  /** A channel on which nothing but 2026-07-28 has been spoken. */
  isModernChannel(exchange: Exchange): boolean {
    if (!carrierOf(exchange) || !this.hasModernServer(exchange)) return false;
    const { handshake, greeting } = this.#conversations.of(exchange);
    return !greeting && handshake?.answered !== false;
  }

  /** The client means this call to be of 2026-07-28, even if its `_meta` fails to say so. */
  asksModern(call: Call): boolean {
    const { method, exchange } = call;
    const declared = metaOf(call, 'protocolVersion').string;
    if (method === 'initialize') return false;
    if (declared !== undefined) return declared === MODERN_REVISION;
    // A ping may precede a handshake.
    if (exchange.carrier) return method !== 'ping' && this.isModernChannel(exchange);
    const hasSession = sessionIn(exchange.request.headers) !== undefined;
    return !hasSession && requestHeader(exchange, VERSION_HEADER_NAME) === MODERN_REVISION;
  }

  /** Both sides are held to 2026-07-28 for this call. */
  isModern(call: Call): boolean {
    return this.hasModernServer(call.exchange) && this.asksModern(call);
  }

  /** It may be asked in an era or on a transport that this server does not have, so any refusal is fair. */
  isEraProbe(call: Call): boolean {
    const isModern = this.hasModernServer(call.exchange);
    return call.method === 'initialize'
      ? !call.hasResult && (isModern || isHttpError(call.exchange))
      : isStatelessCall(call) && !isModern;
  }

  /** It goes to where Streamable HTTP is served, and not to a page nearby or to HTTP+SSE whose stream was missed. */
  isAtEndpoint(exchange: Exchange): boolean {
    const { request } = exchange;
    if (carrierOf(exchange) || !['POST', 'GET', 'DELETE'].includes(request.method)) return false;
    if (request.isObserved && sessionIn(request.headers) !== undefined) return true;
    return this.#endpoints.get(placeOf(exchange)) === true;
  }

  revisionOf(exchange: Exchange, call?: Call): string | undefined {
    const revision = this.#conversations.revisionOf(exchange, call);
    return revision ?? (this.isModernChannel(exchange) ? MODERN_REVISION : undefined);
  }
}
