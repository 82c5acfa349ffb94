import type { Json } from '../../../json/json';
import type { Check, RuleSet } from '../../../model/checks/check';
import { RACE_MS } from '../../../model/checks/race';
import type { Rule } from '../../../model/checks/rule';
import { isOnChannel, type Exchange, type Message } from '../../../model/exchanges/exchange';
import { patternLink } from '../../spec-links';
import { isAnonymous, type McpCheckContext } from '../conversations';
import { ModernProof } from '../modern-proof';
import { MAY_BE_MISSING, sawEveryRequest, spelled } from '../ordering';

const REQUIREMENTS = 'cancellation#behavior-requirements';

const UNKNOWN_REQUEST: Rule = {
  id: 'mcp-cancel-unknown-request',
  number: 34,
  level: 'error',
  side: 'sender',
  scope: 'Any',
  summary: 'A cancel names a request that the same side sent.',
  fix: 'Put the id of your own request in requestId. To refuse the other side’s request, answer it with an error.',
  spec: patternLink(REQUIREMENTS),
};

const OF_INITIALIZE: Rule = {
  id: 'mcp-cancel-initialize',
  number: 34,
  level: 'error',
  side: 'client',
  scope: '2024-11-05 to 2025-11-25',
  summary: 'A client never cancels initialize.',
  fix: 'To give up on a handshake, close the connection.',
  spec: patternLink(REQUIREMENTS, '2025-11-25'),
};

const BY_SERVER: Rule = {
  id: 'mcp-cancel-by-server',
  number: 34,
  level: 'error',
  side: 'server',
  scope: '2026-07-28',
  summary: 'A server cancels nothing but a subscriptions/listen.',
  fix: 'To give up on any other request, answer it with an error.',
  spec: patternLink(REQUIREMENTS),
};

class CancelTargetCheck implements Check {
  readonly #context: McpCheckContext;
  readonly #proof: ModernProof;
  /** Cancels that may have overtaken their requests, oldest first. */
  readonly #early: { message: Message; id: Json }[] = [];

  constructor(context: McpCheckContext) {
    this.#context = context;
    this.#proof = new ModernProof(context.conversations);
  }

  message(message: Message): void {
    const { envelope, from, exchange, at } = message;
    this.#proof.read(message);
    this.#judgeEarly(at);
    if (envelope.type !== 'notification' || envelope.method !== 'notifications/cancelled') return;
    const id = envelope.params.get('requestId');
    if (!id.exists) return;
    if (from === 'server' && this.#proof.isModern(exchange)) return this.#judgeModernServer(message, id);
    if (from === 'client' && exchange.request.isObserved && !isOnChannel(exchange))
      this.#early.push({ message, id });
    else this.#judge(message, id);
  }

  closed({ close }: Exchange): void {
    this.#judgeEarly(close!.at);
  }

  #judgeEarly(now: number): void {
    while (this.#early.length > 0 && now - this.#early[0]!.message.at > RACE_MS) {
      const { message, id } = this.#early.shift()!;
      this.#judge(message, id);
    }
  }

  #judge(message: Message, id: Json): void {
    const { calls, conversations, report, cannotSee } = this.#context;
    const { from, exchange } = message;
    const { handshake } = conversations.of(exchange);
    const revision = conversations.revisionOf(exchange);
    // The handshake went out before there was a session to look it up in.
    const call =
      calls.find(from, id, exchange) ??
      (from === 'client' && handshake?.id.value === id.value ? handshake : undefined);
    if (call) {
      if (call.method !== 'initialize' || from !== 'client') return;
      if (isAnonymous(exchange)) return cannotSee(OF_INITIALIZE, 'The handshake may be another client’s.');
      const spec = revision && patternLink(REQUIREMENTS, revision);
      return report(OF_INITIALIZE, 'The client cancelled initialize.', message, { at: id, spec });
    }
    // A server's request may have gone out on a stream that broke, or that was not open.
    if (!sawEveryRequest(conversations, exchange) || (from === 'server' && !exchange.isCarrier))
      return cannotSee(UNKNOWN_REQUEST, MAY_BE_MISSING);
    const text = `The ${from} cancelled request ${spelled(id)}, but sent none with that id.`;
    report(UNKNOWN_REQUEST, text, message, { at: id, spec: patternLink(REQUIREMENTS, revision) });
  }

  #judgeModernServer(message: Message, id: Json): void {
    const { calls, conversations, report, cannotSee } = this.#context;
    const { exchange } = message;
    const call = exchange.call ?? calls.find('client', id, exchange);
    if (call?.method === 'subscriptions/listen') return;
    if (!call && !sawEveryRequest(conversations, exchange)) return cannotSee(BY_SERVER, MAY_BE_MISSING);
    report(BY_SERVER, `The server cancelled request ${spelled(id)}, which is no subscription.`, message, {
      at: id,
    });
  }
}

export const CANCEL_TARGETS: RuleSet<McpCheckContext> = {
  rules: [UNKNOWN_REQUEST, OF_INITIALIZE, BY_SERVER],
  create: (context) => new CancelTargetCheck(context),
};
