import { sessionIn } from '../../capture/headers';
import type { Side } from '../../capture/records';
import { errorCodeOf } from '../../framing/json-rpc';
import type { Check, FramePlace } from '../../model/checks/check';
import type { Place, Report } from '../../model/checks/rule';
import { isHttpError, type Exchange, type Message } from '../../model/exchanges/exchange';
import { isModernError, type Evidence } from './evidence';
import { stateBy } from './memory';
import { passageIn } from './passages';
import { isGatewayStatus, isNotificationMethod, isRequestMethod, statusOf } from './traffic';

const MAX_HELD = 100;
const GREETING_KEYS = ['protocolVersion', 'serverInfo', 'capabilities', 'supportedVersions'];
const RESULT_KEYS = ['protocolVersion', 'resultType', 'content', 'contents', 'tools', 'resources', 'prompts'];

function showsMcp({ envelope, call }: Message): boolean {
  if (envelope.type === 'error') return isModernError(errorCodeOf(envelope));
  if (envelope.type !== 'result') {
    // Other protocols on JSON-RPC have these two names as well.
    if (envelope.method === 'initialize') return envelope.params.get('protocolVersion').exists;
    return (
      envelope.method !== 'ping' &&
      (isRequestMethod(envelope.method) || isNotificationMethod(envelope.method))
    );
  }
  const has = (key: string): boolean => envelope.result.get(key).exists;
  if (!call || call.exchange.request.restMethod) return RESULT_KEYS.some(has);
  if (call.method === 'initialize' || call.method === 'server/discover') return GREETING_KEYS.some(has);
  return call.method !== 'ping' && isRequestMethod(call.method);
}

const isMessage = (place: Place): place is Message => 'envelope' in place;

/**
 * What every report passes through. It drops those about refusals that MCP has no say in, holds the others until the
 * side at fault has shown that it speaks MCP at all, and links each to the revision in use.
 */
export class Gate implements Check {
  readonly #evidence: Evidence;
  readonly #report: Report;
  /** A side has no entry once it has shown that. */
  readonly #heldFor = stateBy((): Record<Side, Parameters<Report>[] | undefined> => ({
    client: [],
    server: [],
  }));

  constructor(evidence: Evidence, report: Report) {
    this.#evidence = evidence;
    this.#report = report;
  }

  readonly report: Report = (rule, message, place, particulars) => {
    // A saved response has only a placeholder for a request, and an audit judges the answers to its own.
    const asked = (isMessage(place) && place.call?.exchange) || place.exchange;
    if (place.exchange.request.restMethod || asked.request.probe !== undefined) return;
    if (isMessage(place) && this.#isExcused(place)) return;
    const side = rule.side === 'sender' ? place.from : rule.side;
    const held = this.#heldFor(this.#evidence.serverOf(place.exchange))[side];
    if (!held) this.#pass(rule, message, place, particulars);
    else if (held.length < MAX_HELD) held.push([rule, message, place, particulars]);
  };

  request(exchange: Exchange): void {
    const { isDetection, request } = exchange;
    if (request.isObserved ? sessionIn(request.headers) === undefined : isDetection) return;
    this.#open(exchange, 'client');
    this.#open(exchange, 'server');
  }

  message(message: Message): void {
    const { exchange, from } = message;
    if (this.#heldFor(this.#evidence.serverOf(exchange))[from] && showsMcp(message))
      this.#open(exchange, from);
  }

  frame({ frame, exchange }: FramePlace): void {
    if (frame.sse?.event === 'endpoint') this.#open(exchange, 'server');
  }

  #open(exchange: Exchange, side: Side): void {
    const held = this.#heldFor(this.#evidence.serverOf(exchange));
    for (const report of held[side] ?? []) this.#pass(...report);
    held[side] = undefined;
  }

  #pass(...[rule, message, place, particulars]: Parameters<Report>): void {
    const revision = this.#evidence.revisionOf(place.exchange, isMessage(place) ? place.call : undefined);
    const spec = passageIn(revision, particulars?.spec ?? rule.spec);
    this.#report(rule, message, place, { ...particulars, spec });
  }

  #isExcused({ envelope, from, exchange, call }: Message): boolean {
    if (from === 'client') return false;
    const isErrorPage = isHttpError(exchange) && !envelope.json.get('jsonrpc').exists;
    if (isErrorPage || isGatewayStatus(statusOf(exchange))) return true;
    return envelope.type === 'error' && call !== undefined && this.#evidence.isEraProbe(call);
  }
}
