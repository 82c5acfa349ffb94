import { errorCodeOf, INVALID_REQUEST, isResponse, PARSE_ERROR } from '../../../framing/json-rpc';
import type { Json } from '../../../json/json';
import type { Rule } from '../../../model/checks/rule';
import { isHttpError, type Exchange, type Message } from '../../../model/exchanges/exchange';
import { MODERN_REVISION } from '../../revisions';
import { specLink } from '../../spec-links';
import { idKey, isBatch, isTrueNotification, valueText } from '../facts';
import type { McpRuleSet } from '../rule-set';

const RESPONSE_ID: Rule = {
  id: 'mcp-response-id',
  number: 4,
  level: 'error',
  side: 'sender',
  scope: 'Any',
  summary: 'A response repeats its request’s id, unless the request could not be read.',
  fix: 'Copy the request’s id as it came, with its type.',
  spec: specLink('basic#responses'),
};

const NOTIFICATION_ANSWERED: Rule = {
  id: 'mcp-notification-answered',
  number: 2,
  level: 'error',
  side: 'sender',
  scope: 'Any',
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
    const clientIn = traffic.perConversation(() => ({ hasNotified: false, hasGarbled: false }));

    function checkUnmatched(message: Message, id: Json): void {
      const { envelope, exchange, from } = message;
      const revision = traffic.revisionOf(exchange);
      // `mcp-accepted-status` and `mcp-client-response` cover these.
      if (from === 'server' ? exchange.request.method === 'POST' : revision === MODERN_REVISION) return;
      const needs = [traffic.WHOLE_CONVERSATION];
      if (id.exists)
        return report(RESPONSE_ID, `No request has the id ${valueText(id)}.`, message, { at: id, needs });
      const { hasNotified, hasGarbled } = clientIn(exchange);
      // Before a revision is agreed, an error may be the refusal of a probe.
      const mayBeAllowed = hasGarbled || (envelope.type === 'error' && (!revision || from === 'client'));
      if (mayBeAllowed || !traffic.conversationOf(exchange).isComplete) return;
      if (from === 'server' && hasNotified)
        report(NOTIFICATION_ANSWERED, 'This response has no id, and follows a notification.', message, {
          at: id,
        });
      else report(RESPONSE_ID, `The response’s id is ${valueText(id)}.`, message, { at: id });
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
        // In a batch, and for a placeholder, the call is only a guess.
        if (!call.id.exists || idKey(id) === idKey(call.id) || (from === 'server' && batches.has(exchange)))
          return;
        report(
          RESPONSE_ID,
          `The id must be ${valueText(call.id)}, as in the request, and is ${valueText(id)}.`,
          message,
          { at: id, compared: [call.id.string] },
        );
      },
      clientFrame(place) {
        const { contents, exchange, frame } = place;
        if (!frame.text) return;
        if (isBatch(place)) batches.add(exchange);
        const client = clientIn(exchange);
        const last = contents.at(-1)!;
        client.hasNotified = last.type === 'message' && isTrueNotification(last.envelope);
        client.hasGarbled ||=
          last.type !== 'message' || (last.envelope.type === 'notification' && !client.hasNotified);
      },
    };
  },
};
