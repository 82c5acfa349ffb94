import type { Json } from '../../../json/json';
import type { Check, RuleSet } from '../../../model/checks/check';
import { hasGaps, RACE_MS } from '../../../model/checks/race';
import type { Rule } from '../../../model/checks/rule';
import type { Call, Message } from '../../../model/exchanges/exchange';
import { oneLine } from '../../../model/phrases';
import { MODERN_REVISION } from '../../revisions';
import { patternLink } from '../../spec-links';
import { isAnonymous, type McpCheckContext } from '../conversations';
import { cameAfter, MAY_BE_MISSING, pathOf, sawEveryRequest, spelled } from '../ordering';
import { TASK_NOTIFICATIONS } from '../tasks/reports';
import { isRunning, ProgressTokens, tokenAskedBy, tokenIn, type TokenUse } from './progress-tokens';

const FLOW = 'progress#progress-flow';
const REQUIREMENTS = 'progress#behavior-requirements';
const BASE = { number: 32, level: 'error', side: 'sender', scope: 'Any' } as const;

const UNKNOWN_TOKEN: Rule = {
  id: 'mcp-progress-token-unknown',
  ...BASE,
  summary: 'Progress names a token that a request gave.',
  fix: 'Repeat the request’s _meta.progressToken with its type, and send no progress for a request that has none.',
  spec: patternLink(REQUIREMENTS),
};

const AFTER_END: Rule = {
  id: 'mcp-progress-after-end',
  ...BASE,
  summary: 'Progress stops once its request is answered or, in 2025-11-25, once its task has ended.',
  fix: 'Wait for the last progress notification to go out before you answer.',
  spec: patternLink(REQUIREMENTS),
};

const SHARED_TOKEN: Rule = {
  id: 'mcp-progress-token-shared',
  ...BASE,
  summary: 'Requests that run at the same time have different progress tokens.',
  fix: 'Give each request a token of its own, such as its id.',
  spec: patternLink(FLOW),
};

const NOT_RISING: Rule = {
  id: 'mcp-progress-not-rising',
  ...BASE,
  number: 33,
  summary: 'The progress value rises with every notification.',
  fix: 'Count up across all phases of the work, and send nothing when the value has not changed.',
  spec: patternLink(FLOW),
};

class ProgressCheck implements Check {
  readonly notifications = ['notifications/progress', 'notifications/cancelled', ...TASK_NOTIFICATIONS];
  readonly #context: McpCheckContext;
  readonly #tokens: ProgressTokens;

  constructor(context: McpCheckContext) {
    this.#context = context;
    this.#tokens = new ProgressTokens(context);
  }

  message(message: Message): void {
    const { envelope, call } = message;
    if (envelope.type === 'notification' && envelope.method === 'notifications/progress')
      return this.#readProgress(message, envelope.params);
    if (envelope.type === 'request') this.#readRequest(message, call!);
    this.#tokens.read(message);
  }

  #readRequest(message: Message, call: Call): void {
    const previous = this.#tokens.begin(message, call);
    // The same id twice is a repeated request, or another rule's fault.
    if (!previous || !isRunning(previous) || previous.call.id.value === call.id.value) return;
    if (hasGaps(message.exchange) || isAnonymous(message.exchange))
      return this.#context.cannotSee(SHARED_TOKEN, 'The earlier request may be over, or another client’s.');
    const token = tokenAskedBy(call);
    const text = `Progress token ${spelled(token)} is still in use by request ${spelled(previous.call.id)}.`;
    this.#report(SHARED_TOKEN, FLOW, text, message, token);
  }

  #readProgress(message: Message, params: Json): void {
    const named = params.get('progressToken');
    const token = tokenIn(named);
    // What may come on a subscription's stream is that rule's to say.
    if (token === undefined || message.exchange.call?.method === 'subscriptions/listen') return;
    const own = this.#tokens.own(message, token);
    const use = own ?? this.#tokens.latest(message, token);
    if (!use && !this.#tokens.ofTasks.has(token)) this.#reportUnknown(message, named);
    if (!use || (!own && use.isAmbiguous)) return;
    if (!own && use.end && hasGaps(message.exchange))
      return this.#context.cannotSee(AFTER_END, MAY_BE_MISSING);
    this.#judge(message, params, use);
  }

  #judge(message: Message, params: Json, use: TokenUse): void {
    const { end, last, call } = use;
    const value = params.get('progress');
    const progress = value.number;
    if (progress === undefined) return;
    use.last = { message, progress };
    if (end && cameAfter(end, message)) {
      // Another stream that has not paused since may just be running behind.
      if (pathOf(end) !== pathOf(message) && last && message.at - last.message.at <= RACE_MS) return;
      const text = `Progress came for ${oneLine(call.method, 60)} after it had ended.`;
      this.#report(AFTER_END, REQUIREMENTS, text, message, params.get('progressToken'));
    } else if (last && progress <= last.progress && cameAfter(last.message, message)) {
      const change = progress < last.progress ? `fell from ${last.progress} to` : 'stayed at';
      this.#report(NOT_RISING, FLOW, `Progress ${change} ${progress}.`, message, value);
    }
  }

  #reportUnknown(message: Message, token: Json): void {
    const { conversations, cannotSee } = this.#context;
    const { exchange } = message;
    // In 2026 progress comes only on the stream of its own request.
    const isRequestInSight = exchange.call && conversations.revisionOf(exchange) === MODERN_REVISION;
    if (!isRequestInSight && !sawEveryRequest(conversations, exchange))
      return cannotSee(UNKNOWN_TOKEN, MAY_BE_MISSING);
    this.#report(
      UNKNOWN_TOKEN,
      REQUIREMENTS,
      `No request gave the progress token ${spelled(token)}.`,
      message,
      token,
    );
  }

  #report(rule: Rule, page: string, text: string, message: Message, at: Json): void {
    const { conversations, report } = this.#context;
    const spec = patternLink(page, conversations.revisionOf(message.exchange));
    report(rule, text, message, { at, spec, compared: rule === UNKNOWN_TOKEN ? [this.#tokens.masked] : [] });
  }
}

export const PROGRESS: RuleSet<McpCheckContext> = {
  rules: [UNKNOWN_TOKEN, AFTER_END, SHARED_TOKEN, NOT_RISING],
  create: (context) => new ProgressCheck(context),
};
