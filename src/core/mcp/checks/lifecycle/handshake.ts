import { isResponse } from '../../../framing/json-rpc';
import { requestPlace, type Place, type Rule } from '../../../model/checks/rule';
import { isOnChannel, type Call, type Message } from '../../../model/exchanges/exchange';
import { legacyLink } from '../../spec-links';
import { isStatelessCall, nameText } from '../facts';
import type { McpRuleSet } from '../rule-set';
import type { Conversation } from '../traffic';

const BASE = { scope: '2024-11-05 to 2025-11-25', spec: legacyLink('basic/lifecycle#initialization') };

const INITIALIZE_FIRST: Rule = {
  ...BASE,
  id: 'mcp-initialize-first',
  number: 10,
  level: 'error',
  side: 'client',
  summary: 'A client sends initialize first.',
  fix: 'Send initialize on each new connection, before anything else.',
};

const EARLY_CLIENT_REQUEST: Rule = {
  ...BASE,
  id: 'mcp-early-client-request',
  number: 10,
  level: 'warning',
  side: 'client',
  summary: 'A client sends no request but ping until initialize is answered.',
  fix: 'Wait for the result of initialize.',
};

const INITIALIZED: Rule = {
  ...BASE,
  id: 'mcp-initialized-notification',
  number: 10,
  level: 'error',
  side: 'client',
  summary: 'notifications/initialized follows the result of initialize, before any other request.',
  fix: 'Send notifications/initialized once the result of initialize is in.',
};

const EARLY_SERVER_REQUEST: Rule = {
  ...BASE,
  id: 'mcp-early-server-request',
  number: 11,
  level: 'warning',
  side: 'server',
  summary: 'A server sends no request but ping before notifications/initialized.',
  fix: 'Wait for notifications/initialized before asking the client anything.',
};

export const HANDSHAKE: McpRuleSet = {
  rules: [INITIALIZE_FIRST, EARLY_CLIENT_REQUEST, INITIALIZED, EARLY_SERVER_REQUEST],
  create({ report, traffic }) {
    /** `isOver` once the client has finished the handshake or broken a rule, since later reports would only repeat that. */
    const phaseOf = traffic.perConversation(() => ({ isOver: false, hasCalled: false }));

    function reportOnce(rule: Rule, sentence: string, place: Place): void {
      if (rule.side === 'client') phaseOf(place.exchange).isOver = true;
      report(rule, sentence, place, { needs: [traffic.WHOLE_CONVERSATION] });
    }

    const needsHandshake = (call: Call): boolean =>
      call.method !== 'initialize' &&
      call.method !== 'ping' &&
      !isStatelessCall(call) &&
      !traffic.asksModern(call);

    function checkEarlyCall(message: Message, call: Call): void {
      const { handshake, handshakeResult } = traffic.conversationOf(call.exchange);
      const place = requestPlace(call.exchange, 'client');
      const method = nameText(call.method);
      if (handshakeResult) {
        // Two POSTs can overtake each other, so the notification has until the answer to turn up.
        if (isOnChannel(call.exchange) || message.from === 'server')
          reportOnce(INITIALIZED, `${method} was sent with no notifications/initialized before it.`, place);
      } else if (handshake && !handshake.answered)
        reportOnce(EARLY_CLIENT_REQUEST, `${method} was sent before initialize was answered.`, place);
      else reportOnce(INITIALIZE_FIRST, `${method} was sent with no successful initialize before it.`, place);
    }

    function checkInitialized(message: Message, conversation: Conversation): void {
      const sent = 'notifications/initialized was sent';
      if (conversation.handshakeResult) phaseOf(message.exchange).isOver = true;
      else if (conversation.handshake)
        reportOnce(INITIALIZED, `${sent} before the result of initialize.`, message);
      else reportOnce(INITIALIZE_FIRST, `${sent} with no initialize before it.`, message);
    }

    return {
      notifications: ['notifications/initialized'],
      message(message) {
        const { envelope, call, from, exchange } = message;
        if (from === 'server' && !call) return;
        const conversation = traffic.conversationOf(call?.exchange ?? exchange);
        const phase = phaseOf(call?.exchange ?? exchange);
        if (phase.isOver) return;

        if (from === 'client' && !isResponse(envelope) && envelope.method === 'notifications/initialized')
          checkInitialized(message, conversation);
        else if (from === 'server' && envelope.type === 'request') {
          // If the client has skipped the notification and made a call, the server may ask about that call.
          if (phase.hasCalled || envelope.method === 'ping') return;
          const text = `${nameText(envelope.method)} was sent before notifications/initialized.`;
          if (conversation.handshake && !traffic.isModernChannel(exchange))
            reportOnce(EARLY_SERVER_REQUEST, text, message);
        } else if (call && (from === 'server' || envelope.type === 'request') && needsHandshake(call)) {
          phase.hasCalled = true;
          checkEarlyCall(message, call);
        }
      },
    };
  },
};
