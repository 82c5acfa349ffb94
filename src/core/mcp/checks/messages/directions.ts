import { isResponse } from '../../../framing/json-rpc';
import type { Rule } from '../../../model/checks/rule';
import type { Exchange } from '../../../model/exchanges/exchange';
import { MODERN_REVISION } from '../../revisions';
import { httpLink, specLink } from '../../spec-links';
import { ACKNOWLEDGED, isStreamablePost, nameText } from '../facts';
import type { McpRuleSet } from '../rule-set';

const BASE = { number: 29, level: 'error', scope: MODERN_REVISION } as const;

const SERVER_REQUEST: Rule = {
  ...BASE,
  id: 'mcp-server-request',
  side: 'server',
  summary: 'A server sends no requests.',
  fix: 'Put the request in the inputRequests of an input_required result.',
  spec: httpLink('receiving-messages'),
};

const CLIENT_RESPONSE: Rule = {
  ...BASE,
  id: 'mcp-client-response',
  side: 'client',
  summary: 'A client sends no responses.',
  fix: 'Send the request again, with the answers in inputResponses.',
  spec: httpLink('sending-messages'),
};

const UNRELATED: Rule = {
  ...BASE,
  id: 'mcp-unrelated-notification',
  side: 'server',
  summary: 'The notifications on a call’s stream concern that call.',
  fix: 'Send changes to lists and resources on the stream of a subscriptions/listen.',
  spec: httpLink('receiving-messages'),
};

const FOR_SUBSCRIBERS = [
  'notifications/tools/list_changed',
  'notifications/prompts/list_changed',
  'notifications/resources/list_changed',
  'notifications/resources/updated',
  ACKNOWLEDGED,
];

const onStdio = (exchange: Exchange, anchor: string): string | undefined =>
  isStreamablePost(exchange) ? undefined : specLink(`basic/transports/stdio#${anchor}`);

export const DIRECTIONS: McpRuleSet = {
  rules: [SERVER_REQUEST, CLIENT_RESPONSE, UNRELATED],
  create: ({ report, traffic }) => ({
    notifications: FOR_SUBSCRIBERS,
    message(message) {
      const { envelope, exchange, from, call } = message;
      if (from === 'client') {
        // A response to a request that the server should not have sent is not reported as well.
        if (!isResponse(envelope) || call || traffic.revisionOf(exchange) !== MODERN_REVISION) return;
        const text = `The client sent a response, which ${MODERN_REVISION} does not allow.`;
        report(CLIENT_RESPONSE, text, message, { spec: onStdio(exchange, 'sending-messages') });
      } else if (envelope.type === 'request' && traffic.isModernStream(exchange)) {
        const text = `The server sent the request ${nameText(envelope.method)}, which ${MODERN_REVISION} does not allow.`;
        report(SERVER_REQUEST, text, message, { spec: onStdio(exchange, 'receiving-messages') });
      } else if (envelope.type === 'notification') {
        const own = exchange.call;
        if (own && own.method !== 'subscriptions/listen' && traffic.isModern(own))
          report(UNRELATED, `${envelope.method} came on the stream of ${nameText(own.method)}.`, message);
      }
    },
  }),
};
