import { errorCodeOf, INVALID_REQUEST, isResponse, PARSE_ERROR } from '../../../framing/json-rpc';
import type { Json } from '../../../json/json';
import { BoundedMap } from '../../../model/bounded-map';
import { ALL_MESSAGES, type Need } from '../../../model/checks/evidence';
import type { Rule } from '../../../model/checks/rule';
import {
  carrierOf,
  isHttpError,
  isOnChannel,
  isOpen,
  isSuccess,
  type Call,
  type Exchange,
  type Message,
} from '../../../model/exchanges/exchange';
import { isLegacy, MODERN_REVISION } from '../../revisions';
import { legacyLink, specLink } from '../../spec-links';
import {
  idKey,
  isBatch,
  isInSession,
  isResumed,
  isTrueNotification,
  MAX_REMEMBERED,
  nameText,
  ONE_CLIENT,
  valueText,
} from '../facts';
import type { McpRuleSet } from '../rule-set';

const ONE_SESSION: Need = {
  isMet: (exchange) => ALL_MESSAGES.isMet(exchange) || carrierOf(exchange)?.request.channel !== 'stdio',
  reason: 'A log may hold several sessions, or a message twice.',
};

const REUSED: Rule = {
  id: 'mcp-request-id-reused',
  number: 3,
  level: 'error',
  side: 'sender',
  scope: 'Any',
  summary:
    'A request id is used only once in a session. In 2026-07-28, it is not reused until it has been answered.',
  fix: 'Take ids from a counter that only goes up.',
  spec: specLink('basic#requests'),
  needs: [ONE_CLIENT, ONE_SESSION],
};

const BROADCAST: Rule = {
  id: 'mcp-message-broadcast',
  number: 25,
  level: 'error',
  side: 'server',
  scope: '2025-03-26 to 2025-11-25',
  summary: 'A server sends each message on one stream only.',
  fix: 'Choose one stream for each message: that of the call which it concerns, or else one GET stream.',
  spec: legacyLink('basic/transports#multiple-connections'),
};

/** A request that was redirected, refused or lost on the way may be sent again with the same id. */
const wasReceived = ({ exchange }: Call): boolean =>
  isOnChannel(exchange) || exchange.isCarrier || (exchange.response ? isSuccess(exchange) : !exchange.close);

const isCopy = (call: Call, earlier: Call): boolean =>
  call.exchange !== earlier.exchange &&
  !earlier.answered &&
  call.method === earlier.method &&
  call.params.text === earlier.params.text;

export const REQUEST_IDS: McpRuleSet = {
  rules: [REUSED, BROADCAST],
  create({ report, traffic }) {
    const idsOf = traffic.perSide(() => new BoundedMap<Call, string | number>(MAX_REMEMBERED));

    function checkReuse(message: Message, call: Call, earlier: Call): void {
      const { exchange, from } = message;
      const isModern = from === 'client' && traffic.asksModern(call);
      const isTaken = isModern
        ? !earlier.answered && isOpen(earlier.exchange.carrier ?? earlier.exchange)
        : isInSession(exchange) && isLegacy(traffic.revisionOf(exchange, call));
      if (!isTaken) return;
      if (from === 'server' && isCopy(call, earlier)) {
        if (isOpen(earlier.exchange))
          report(BROADCAST, `This ${nameText(call.method)} also went out on another stream.`, message);
        return;
      }
      const clash = `${isModern ? 'is still in use by' : 'was already used for'} ${nameText(earlier.method)}`;
      report(REUSED, `The id ${valueText(call.id)} ${clash}.`, message, { at: call.id });
    }

    return {
      notifications: [],
      message(message) {
        const { envelope, call, exchange, from } = message;
        // A resumed stream may repeat what the broken one had carried.
        if (envelope.type !== 'request' || !call || (from === 'server' && isResumed(exchange))) return;
        const ids = idsOf(exchange);
        // Ids start again with a handshake, and when Wirelens connects again.
        if (from === 'client' && (call.method === 'initialize' || exchange.isDetection))
          for (const used of Object.values(ids)) used.clear();
        const earlier = ids[from].get(idKey(call.id));
        ids[from].set(idKey(call.id), call);
        if (earlier && wasReceived(earlier)) checkReuse(message, call, earlier);
      },
    };
  },
};

const BASE = { level: 'error', side: 'sender', scope: 'Any' } as const;

const RESPONSE_ID: Rule = {
  ...BASE,
  id: 'mcp-response-id',
  number: 4,
  summary: 'A response repeats its request’s id, unless the request could not be read.',
  fix: 'Copy the request’s id as it came, with its type.',
  spec: specLink('basic#responses'),
};

const NOTIFICATION_ANSWERED: Rule = {
  ...BASE,
  id: 'mcp-notification-answered',
  number: 2,
  summary: 'A notification gets no response.',
  fix: 'Send nothing back for a message that has no id, even if its method is unknown.',
  spec: specLink('basic#notifications'),
};

const UNREADABLE: (number | undefined)[] = [PARSE_ERROR, INVALID_REQUEST];

export const RESPONSE_IDS: McpRuleSet = {
  rules: [RESPONSE_ID, NOTIFICATION_ANSWERED],
  create({ report, traffic }) {
    const batches = new WeakSet<Exchange>();
    /** Whether the client's latest message was a notification, and whether it has ever sent a malformed one. */
    const clientIn = traffic.perConversation(() => ({ hasNotified: false, hasSentMalformed: false }));

    function checkUnmatched(message: Message, id: Json): void {
      const { envelope, exchange, from } = message;
      const revision = traffic.revisionOf(exchange);
      // `mcp-accepted-status` and `mcp-client-response` cover these.
      if (from === 'server' ? exchange.request.method === 'POST' : revision === MODERN_REVISION) return;
      const details = { at: id, needs: [traffic.WHOLE_CONVERSATION] };
      if (id.exists) return report(RESPONSE_ID, `No request has the id ${valueText(id)}.`, message, details);
      const { hasNotified, hasSentMalformed } = clientIn(exchange);
      // Before a revision is agreed, an error may be the refusal of a probe.
      if (hasSentMalformed || (envelope.type === 'error' && (!revision || from === 'client'))) return;
      if (from === 'server' && hasNotified)
        report(
          NOTIFICATION_ANSWERED,
          'This response has no id, and follows a notification.',
          message,
          details,
        );
      else report(RESPONSE_ID, `The response’s id is ${valueText(id)}.`, message, details);
    }

    return {
      notifications: [],
      message(message) {
        const { envelope, call, exchange, from } = message;
        // A transport may refuse a request before it reads the body.
        if (!isResponse(envelope) || isHttpError(exchange)) return;
        const { id } = envelope;
        if (!id.exists && UNREADABLE.includes(errorCodeOf(envelope))) return;
        if (!call) return checkUnmatched(message, id);
        // In a batch, and for a saved response whose request is missing, the call is only a guess.
        if (!call.id.exists || idKey(id) === idKey(call.id) || (from === 'server' && batches.has(exchange)))
          return;
        const text = `The id must be ${valueText(call.id)}, as in the request, and is ${valueText(id)}.`;
        report(RESPONSE_ID, text, message, { at: id, compared: [call.id.string] });
      },
      clientFrame(place) {
        const { contents, exchange, frame } = place;
        if (!frame.text) return;
        if (isBatch(place)) batches.add(exchange);
        const client = clientIn(exchange);
        const last = contents.at(-1)!;
        client.hasNotified = last.type === 'message' && isTrueNotification(last.envelope);
        client.hasSentMalformed ||=
          last.type !== 'message' || (last.envelope.type === 'notification' && !client.hasNotified);
      },
    };
  },
};
