import { isResponse } from '../../../framing/json-rpc';
import { requestPlace, type Place, type Rule } from '../../../model/checks/rule';
import { isOnChannel, type Call, type Message } from '../../../model/exchanges/exchange';
import type { ConductRules } from '../context';
import { isAnonymous, type Conversation } from '../conversations';
import { stateBy } from '../memory';
import { legacyLink } from '../passages';
import { ANONYMOUS, isStatelessCall, named } from '../traffic';

const BASE = { scope: '2024-11-05 to 2025-11-25', spec: legacyLink('basic/lifecycle#initialization') };

const INITIALIZE_FIRST: Rule = {
  ...BASE,
  id: 'mcp-initialize-first',
  number: 10,
  level: 'error',
  side: 'client',
  summary: 'A conversation opens with initialize.',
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
  summary: 'notifications/initialized follows the result of initialize, before the work begins.',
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

export const HANDSHAKE: ConductRules = {
  rules: [INITIALIZE_FIRST, EARLY_CLIENT_REQUEST, INITIALIZED, EARLY_SERVER_REQUEST],
  create({ report, cannotSee, conversations, evidence }) {
    /** `isOver` once the client has said so or has been faulted, since all that follows would repeat that. */
    const openingOf = stateBy<Conversation, { isOver: boolean; hasWork: boolean }>(() => ({
      isOver: false,
      hasWork: false,
    }));

    function judge(rule: Rule, sentence: string, place: Place): void {
      const conversation = conversations.of(place.exchange);
      if (rule.side === 'client') openingOf(conversation).isOver = true;
      if (conversation.isWhole) report(rule, sentence, place);
      else cannotSee(rule, isAnonymous(place.exchange) ? ANONYMOUS : 'The opening may have been missed.');
    }

    const needsOpening = (call: Call): boolean =>
      call.method !== 'initialize' &&
      call.method !== 'ping' &&
      !isStatelessCall(call) &&
      !evidence.asksModern(call);

    function checkWork(message: Message, call: Call): void {
      const { handshake, greeting } = conversations.of(call.exchange);
      const place = requestPlace(call.exchange, 'client');
      const method = named(call.method);
      if (greeting) {
        // Two POSTs can overtake each other, so the notification has until the answer to turn up.
        if (isOnChannel(call.exchange) || message.from === 'server')
          judge(INITIALIZED, `${method} was sent with no notifications/initialized before it.`, place);
      } else if (handshake && !handshake.answered)
        judge(EARLY_CLIENT_REQUEST, `${method} was sent before initialize was answered.`, place);
      else judge(INITIALIZE_FIRST, `${method} was sent with no successful initialize before it.`, place);
    }

    function checkInitialized(message: Message, conversation: Conversation): void {
      const sent = 'notifications/initialized was sent';
      if (conversation.greeting) openingOf(conversation).isOver = true;
      else if (conversation.handshake)
        judge(INITIALIZED, `${sent} before the result of initialize.`, message);
      else judge(INITIALIZE_FIRST, `${sent} with no initialize before it.`, message);
    }

    function checkQuestion(message: Message, method: string, conversation: Conversation): void {
      // A client that skips the notification and sets the server to work has itself to blame.
      if (method === 'ping' || openingOf(conversation).hasWork) return;
      if (conversation.handshake && !evidence.isModernChannel(message.exchange))
        judge(EARLY_SERVER_REQUEST, `${named(method)} was sent before notifications/initialized.`, message);
    }

    return {
      notifications: ['notifications/initialized'],
      message(message) {
        const { envelope, call, from, exchange } = message;
        if (from === 'server' && !call) return;
        const conversation = conversations.of(call?.exchange ?? exchange);
        if (openingOf(conversation).isOver) return;

        if (from === 'client' && !isResponse(envelope) && envelope.method === 'notifications/initialized')
          checkInitialized(message, conversation);
        else if (from === 'server' && envelope.type === 'request')
          checkQuestion(message, envelope.method, conversation);
        else if (call && (from === 'server' || envelope.type === 'request') && needsOpening(call)) {
          openingOf(conversation).hasWork = true;
          checkWork(message, call);
        }
      },
    };
  },
};
