import { sessionIn } from '../../capture/headers';
import type { Side } from '../../capture/records';
import { errorCodeOf } from '../../framing/json-rpc';
import type { Check, FramePlace } from '../../model/checks/check';
import type { Place, Report } from '../../model/checks/rule';
import { isHttpError, type Exchange, type Message } from '../../model/exchanges/exchange';
import { isModernError } from '../revisions';
import { isGatewayStatus, isNotificationMethod, isRequestMethod, statusOf } from './facts';
import type { McpCheckContext } from './rule-set';

const MAX_HELD = 100;
const HANDSHAKE_KEYS = ['protocolVersion', 'serverInfo', 'capabilities', 'supportedVersions'];
const RESULT_KEYS = ['protocolVersion', 'resultType', 'content', 'contents', 'tools', 'resources', 'prompts'];

function showsMcp({ envelope, call }: Message): boolean {
  if (envelope.type === 'error') return isModernError(errorCodeOf(envelope));
  if (envelope.type !== 'result') {
    const { method, params } = envelope;
    // Other protocols on JSON-RPC have an initialize and a ping as well.
    if (method === 'initialize') return params.get('protocolVersion').exists;
    return method !== 'ping' && (isRequestMethod(method) || isNotificationMethod(method));
  }
  const has = (key: string): boolean => envelope.result.get(key).exists;
  if (!call || call.exchange.request.restMethod) return RESULT_KEYS.some(has);
  if (call.method === 'initialize' || call.method === 'server/discover') return HANDSHAKE_KEYS.some(has);
  return call.method !== 'ping' && isRequestMethod(call.method);
}

const isMessage = (place: Place): place is Message => 'envelope' in place;

/**
 * Keeps the base protocol's rules from blaming what is not MCP. It drops reports about a gateway's errors and about
 * refused probes, and holds the others until the side at fault has shown that it speaks MCP.
 */
export class ReportFilter implements Check {
  readonly #context: McpCheckContext;
  /** A side has no entry once it has shown that it speaks MCP. */
  readonly #held: (exchange: Exchange) => Partial<Record<Side, Parameters<Report>[]>>;

  constructor(context: McpCheckContext) {
    this.#context = context;
    this.#held = context.traffic.perServer(() => ({ client: [], server: [] }));
  }

  readonly report: Report = (rule, message, place, details) => {
    if (!this.#context.canCheck(rule, place.exchange, details?.needs)) return;
    // A saved response has only a placeholder for a request, and an audit checks the answers to its own probes.
    const asked = (isMessage(place) && place.call?.exchange) || place.exchange;
    if (place.exchange.request.restMethod || asked.request.probe !== undefined) return;
    if (isMessage(place) && this.#isExcused(place)) return;
    const held = this.#held(place.exchange)[rule.side === 'sender' ? place.from : rule.side];
    if (!held) this.#context.report(rule, message, place, details);
    else if (held.length < MAX_HELD) held.push([rule, message, place, details]);
  };

  request(exchange: Exchange): void {
    const { isDetection, request } = exchange;
    if (request.isObserved ? sessionIn(request.headers) === undefined : isDetection) return;
    this.#release(exchange, 'client');
    this.#release(exchange, 'server');
  }

  message(message: Message): void {
    const { exchange, from } = message;
    if (this.#held(exchange)[from] && showsMcp(message)) this.#release(exchange, from);
  }

  frame({ frame, exchange }: FramePlace): void {
    if (frame.sse?.event === 'endpoint') this.#release(exchange, 'server');
  }

  #release(exchange: Exchange, side: Side): void {
    const held = this.#held(exchange);
    for (const report of held[side] ?? []) this.#context.report(...report);
    held[side] = undefined;
  }

  #isExcused({ envelope, from, exchange, call }: Message): boolean {
    if (from === 'client') return false;
    const isErrorPage = isHttpError(exchange) && !envelope.json.get('jsonrpc').exists;
    if (isErrorPage || isGatewayStatus(statusOf(exchange))) return true;
    return envelope.type === 'error' && call !== undefined && this.#context.traffic.isVersionProbe(call);
  }
}
