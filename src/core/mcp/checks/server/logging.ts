import type { Json } from '../../../json/json';
import type { Check, RuleSet } from '../../../model/checks/check';
import { hasGaps } from '../../../model/checks/race';
import type { Rule } from '../../../model/checks/rule';
import type { Call, Exchange, Message } from '../../../model/exchanges/exchange';
import { metaKey } from '../../revisions';
import { specLink } from '../../spec-links';
import type { McpCheckContext } from '../conversations';
import { ModernProof } from '../modern-proof';
import { MAY_BE_MISSING } from '../ordering';

const CAPABILITIES = 'server/utilities/logging#capabilities';
const LOG_LEVEL = metaKey('logLevel');

const UNDECLARED: Rule = {
  id: 'mcp-logging-undeclared',
  number: 36,
  level: 'error',
  side: 'server',
  scope: 'Any',
  summary: 'A server that sends log messages declares the logging capability.',
  fix: 'Add "logging": {} to the server’s capabilities.',
  spec: specLink(CAPABILITIES),
};

const UNREQUESTED: Rule = {
  id: 'mcp-log-unrequested',
  number: 36,
  level: 'error',
  side: 'server',
  scope: '2026-07-28',
  summary: 'A log message goes only to a running request that set a log level, and never to a subscription.',
  fix: `Log only while serving a request whose _meta has ${LOG_LEVEL}, and on that request’s stream.`,
  spec: specLink('server/utilities/logging#per-request-log-level'),
};

const wantsLogs = ({ method, params }: Call): boolean =>
  method !== 'subscriptions/listen' && params.get('_meta').get(LOG_LEVEL).exists;

class LogCheck implements Check {
  readonly #context: McpCheckContext;
  readonly #proof: ModernProof;
  /** By channel: its unanswered requests that want logs. */
  readonly #wanting = new WeakMap<Exchange, Set<Call>>();
  /** Declarations that have been found wanting, which is said once of each. */
  readonly #faulted = new WeakSet<Json>();
  #discovery: Json | undefined;

  constructor(context: McpCheckContext) {
    this.#context = context;
    this.#proof = new ModernProof(context.conversations);
  }

  message(message: Message): void {
    const { envelope, from, call } = message;
    this.#proof.read(message);
    if (envelope.type === 'notification') {
      if (envelope.method === 'notifications/message' && from === 'server') this.#readLog(message);
      return;
    }
    if (envelope.type === 'result' && call?.method === 'server/discover') this.#discovery = envelope.result;
    const channel = call?.exchange.carrier;
    if (!channel || !wantsLogs(call)) return;
    const wanting = this.#wanting.get(channel) ?? new Set();
    this.#wanting.set(channel, wanting);
    if (envelope.type === 'request') wanting.add(call);
    else wanting.delete(call);
  }

  #readLog(message: Message): void {
    const { conversations, report, cannotSee } = this.#context;
    const { exchange } = message;
    const isModern = this.#proof.isModern(exchange);
    if (isModern) this.#judgeRequest(message);
    const declaration = isModern ? this.#discovery : conversations.of(exchange).greeting;
    if (!declaration) {
      // Our own client is about to learn them.
      if (exchange.request.isObserved && !conversations.of(exchange).handshake)
        cannotSee(UNDECLARED, 'The server’s capabilities are not in the capture.');
      return;
    }
    const capabilities = declaration.get('capabilities');
    if (!capabilities.exists || capabilities.get('logging').exists || this.#faulted.has(declaration)) return;
    this.#faulted.add(declaration);
    report(UNDECLARED, 'The server sent a log message, but did not declare logging.', message, {
      spec: specLink(CAPABILITIES, conversations.revisionOf(exchange)),
    });
  }

  #judgeRequest(message: Message): void {
    const { report, cannotSee } = this.#context;
    const { exchange } = message;
    const { call } = exchange;
    if (call ? wantsLogs(call) : this.#wanting.get(exchange)?.size) return;
    if (!call && hasGaps(exchange)) return cannotSee(UNREQUESTED, MAY_BE_MISSING);
    const where =
      call?.method === 'subscriptions/listen'
        ? 'on a subscription’s stream'
        : `while ${call ? 'its request had no' : 'no running request had a'} log level`;
    report(UNREQUESTED, `A log message came ${where}.`, message);
  }
}

export const LOGS: RuleSet<McpCheckContext> = {
  rules: [UNDECLARED, UNREQUESTED],
  create: (context) => new LogCheck(context),
};
