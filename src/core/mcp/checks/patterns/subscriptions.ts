import type { Json } from '../../../json/json';
import type { Check, RuleSet } from '../../../model/checks/check';
import { hasGaps } from '../../../model/checks/race';
import type { Rule } from '../../../model/checks/rule';
import type { Call, Message } from '../../../model/exchanges/exchange';
import { oneLine } from '../../../model/phrases';
import { metaKey } from '../../revisions';
import { patternLink, specLink } from '../../spec-links';
import type { McpCheckContext } from '../conversations';
import { ACKNOWLEDGED, ModernProof } from '../modern-proof';
import { MAY_BE_MISSING, spelled } from '../ordering';

const LISTEN = 'subscriptions/listen';
const SUBSCRIPTION_ID = metaKey('subscriptionId');
const BASE = { level: 'error', side: 'server', scope: '2026-07-28' } as const;

const UNACKNOWLEDGED: Rule = {
  id: 'mcp-subscription-unacknowledged',
  number: 37,
  ...BASE,
  summary: 'A subscription’s first message is its acknowledgment.',
  fix: `Send ${ACKNOWLEDGED} before anything else for the subscription.`,
  spec: patternLink('subscriptions#acknowledgment'),
};

const WRONG_ID: Rule = {
  id: 'mcp-subscription-id',
  number: 38,
  ...BASE,
  summary: 'Each notification of a subscription carries the id of its subscriptions/listen.',
  fix: `Put that request’s id, with its type, in _meta under ${SUBSCRIPTION_ID}.`,
  spec: specLink('basic/index#meta'),
};

const UNREQUESTED: Rule = {
  id: 'mcp-subscription-unrequested',
  number: 38,
  ...BASE,
  summary: 'A subscription brings only the types of notification that the client asked for.',
  fix: 'Check each notification against params.notifications of the subscriptions/listen.',
  spec: patternLink('subscriptions#opening-a-stream'),
};

/** The member of the filter that asks for each notification. */
const ASKED_BY = new Map([
  ['notifications/tools/list_changed', 'toolsListChanged'],
  ['notifications/prompts/list_changed', 'promptsListChanged'],
  ['notifications/resources/list_changed', 'resourcesListChanged'],
  ['notifications/resources/updated', 'resourceSubscriptions'],
  ['notifications/tasks', 'taskIds'],
]);

/** URIs are not compared, since an update may be about a part of the resource. */
function wasAskedFor(method: string, listen: Call): boolean {
  const member = ASKED_BY.get(method);
  // Any other notification may be an extension's, with a member of its own.
  if (member === undefined) return method !== 'notifications/progress';
  const { value } = listen.params.get('notifications').get(member);
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

class SubscriptionCheck implements Check {
  readonly #context: McpCheckContext;
  readonly #proof: ModernProof;
  readonly #unacknowledged = new Set<Call>();

  constructor(context: McpCheckContext) {
    this.#context = context;
    this.#proof = new ModernProof(context.conversations);
  }

  message(message: Message): void {
    const { envelope, from, call } = message;
    this.#proof.read(message);
    if (envelope.type === 'notification') {
      if (from === 'server') this.#readNotification(message, envelope.method, envelope.params);
    } else if (call?.method !== LISTEN) return;
    else if (envelope.type === 'request') this.#unacknowledged.add(call);
    // An older server may give any method an empty result.
    else if (envelope.type === 'result' && this.#proof.isModern(message.exchange))
      this.#judgeOrder(message, call, 'Its result');
    else this.#unacknowledged.delete(call);
  }

  #readNotification(message: Message, method: string, params: Json): void {
    const { exchange } = message;
    if (exchange.call?.method !== LISTEN && !exchange.isCarrier) return;
    // These have rules of their own.
    if (method === 'notifications/cancelled' || method === 'notifications/message') return;
    const id = params.get('_meta').get(SUBSCRIPTION_ID);
    const listen =
      exchange.call ?? (id.exists ? this.#context.calls.find('client', id, exchange) : undefined);
    if (listen?.method !== LISTEN) return this.#judgeStray(message, method, id);

    const { report } = this.#context;
    if (method === ACKNOWLEDGED) this.#unacknowledged.delete(listen);
    else this.#judgeOrder(message, listen, method);
    if (!wasAskedFor(method, listen))
      report(UNREQUESTED, `The subscription did not ask for ${method}.`, message, {
        at: message.envelope.json.get('method'),
      });
    else if (id.value !== listen.id.value) {
      const found = id.exists ? spelled(id) : 'missing';
      report(WRONG_ID, `The subscription id must be ${spelled(listen.id)}, and is ${found}.`, message, {
        at: id,
        compared: [listen.id.string],
      });
    }
  }

  #judgeOrder(message: Message, listen: Call, first: string): void {
    const { report, cannotSee } = this.#context;
    if (!this.#unacknowledged.delete(listen)) return;
    if (hasGaps(message.exchange))
      return cannotSee(UNACKNOWLEDGED, 'The source may lack the acknowledgment.');
    report(UNACKNOWLEDGED, `${oneLine(first, 60)} came before the subscription was acknowledged.`, message);
  }

  /** On a channel, a notification that belongs to some subscription, and names none that was opened. */
  #judgeStray(message: Message, method: string, id: Json): void {
    const { report, cannotSee } = this.#context;
    const { exchange } = message;
    if ((method !== ACKNOWLEDGED && !ASKED_BY.has(method)) || !this.#proof.isModern(exchange)) return;
    // It may be for any of them.
    if (method === ACKNOWLEDGED) this.#unacknowledged.clear();
    if (id.exists && hasGaps(exchange)) return cannotSee(WRONG_ID, MAY_BE_MISSING);
    const fault = id.exists ? `names ${spelled(id)}, which is no subscription` : 'names no subscription';
    report(WRONG_ID, `${method} ${fault}.`, message, { at: id });
  }
}

export const SUBSCRIPTIONS: RuleSet<McpCheckContext> = {
  rules: [UNACKNOWLEDGED, WRONG_ID, UNREQUESTED],
  create: (context) => new SubscriptionCheck(context),
};
