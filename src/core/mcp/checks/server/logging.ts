import type { Json } from '../../../json/json';
import { ALL_MESSAGES } from '../../../model/checks/evidence';
import type { Rule } from '../../../model/checks/rule';
import type { Call, Message } from '../../../model/exchanges/exchange';
import { metaIn } from '../../meta';
import { metaKey } from '../../revisions';
import { specLink } from '../../spec-links';
import type { McpRuleSet } from '../rule-set';

const UNDECLARED: Rule = {
  id: 'mcp-logging-undeclared',
  number: 36,
  level: 'error',
  side: 'server',
  scope: 'Any',
  summary: 'A server that sends log messages declares the logging capability.',
  fix: 'Add "logging": {} to the server’s capabilities.',
  spec: specLink('server/utilities/logging#capabilities'),
};

const UNREQUESTED: Rule = {
  id: 'mcp-log-unrequested',
  number: 36,
  level: 'error',
  side: 'server',
  scope: '2026-07-28',
  summary: 'A server logs only for a running request that set a log level, and never on a subscription.',
  fix: `Log only while serving a request whose _meta has ${metaKey('logLevel')}, and on that request’s stream.`,
  spec: specLink('server/utilities/logging#per-request-log-level'),
};

const wantsLogs = ({ method, params }: Call): boolean =>
  method !== 'subscriptions/listen' && metaIn(params, 'logLevel').exists;

export const LOGGING: McpRuleSet = {
  rules: [UNDECLARED, UNREQUESTED],
  create({ traffic, report, cannotSee }) {
    /** A channel's unanswered requests that want logs. */
    const wantingOn = traffic.perServer(() => new Set<Call>());
    /** Each declaration of capabilities is reported only once. */
    const reported = new WeakSet<Json>();
    let discovery: Json | undefined;

    function checkRequested(message: Message): void {
      const { call } = message.exchange;
      if (call ? wantsLogs(call) : wantingOn(message.exchange).size > 0) return;
      const where =
        call?.method === 'subscriptions/listen'
          ? 'on a subscription’s stream'
          : `while ${call ? 'its request had no' : 'no running request had a'} log level`;
      report(UNREQUESTED, `A log message came ${where}.`, message, { needs: [!call && ALL_MESSAGES] });
    }

    function checkLog(message: Message): void {
      const { exchange } = message;
      const isModern = traffic.isModernStream(exchange);
      if (isModern) checkRequested(message);
      const declaration = isModern ? discovery : traffic.conversationOf(exchange).handshakeResult;
      if (!declaration) {
        // Our own client, or one whose handshake is under way, is about to learn the capabilities.
        if (exchange.request.isObserved && !traffic.conversationOf(exchange).handshake)
          cannotSee(UNDECLARED, 'The server’s capabilities are not in the capture.');
        return;
      }
      const capabilities = declaration.get('capabilities');
      if (!capabilities.exists || capabilities.get('logging').exists || reported.has(declaration)) return;
      reported.add(declaration);
      report(UNDECLARED, 'The server sent a log message, but did not declare logging.', message);
    }

    return {
      notifications: ['notifications/message'],
      message(message) {
        const { envelope, from, call } = message;
        if (envelope.type === 'notification' && from === 'server') return checkLog(message);
        if (envelope.type === 'result' && call?.method === 'server/discover') discovery = envelope.result;
        if (!call?.exchange.carrier || !wantsLogs(call)) return;
        if (envelope.type === 'request') wantingOn(call.exchange).add(call);
        else wantingOn(call.exchange).delete(call);
      },
    };
  },
};
