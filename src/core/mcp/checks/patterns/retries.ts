import type { Json } from '../../../json/json';
import { compact } from '../../../json/text';
import type { Check, RuleSet } from '../../../model/checks/check';
import { hasGaps } from '../../../model/checks/race';
import type { Rule } from '../../../model/checks/rule';
import type { Call, Message } from '../../../model/exchanges/exchange';
import { needsAnotherRound } from '../../results';
import { MODERN_REVISION } from '../../revisions';
import { patternLink } from '../../spec-links';
import type { McpCheckContext } from '../conversations';
import { spelled } from '../ordering';
import { Register } from '../register';

const BASE = {
  number: 41,
  level: 'error',
  side: 'client',
  scope: '2026-07-28',
  spec: patternLink('mrtr#client-requirements-basic-workflow'),
} as const;

const SAME_ID: Rule = {
  id: 'mcp-retry-id',
  ...BASE,
  summary: 'A request that is sent again with its input has a new id.',
  fix: 'Give each round an id of its own.',
};

const WRONG_STATE: Rule = {
  id: 'mcp-retry-state',
  ...BASE,
  summary: 'A retry repeats requestState exactly, and has none if the server gave none.',
  fix: 'Copy requestState from the latest input_required result, untouched, or leave it out if that had none.',
};

/** An input_required result that has not been followed up. */
interface Round {
  id: unknown;
  state: string | undefined;
}

const stateIn = (holder: Json): string | undefined => {
  const state = holder.get('requestState');
  return state.exists ? (state.string ?? compact(state.text)) : undefined;
};

const isRetry = ({ params }: Call): boolean =>
  params.get('inputResponses').exists || params.get('requestState').exists;

/** No field links a retry to its round, so the two are paired by what they ask for. */
const subjectOf = ({ method, params }: Call): string =>
  [method, ...['name', 'uri', 'arguments'].map((key) => compact(params.get(key).text))].join(' ');

class RetryCheck implements Check {
  readonly notifications = [];
  readonly #context: McpCheckContext;
  readonly #rounds: Register<string, Round[]>;

  constructor(context: McpCheckContext) {
    this.#context = context;
    this.#rounds = new Register(context.conversations);
  }

  message(message: Message): void {
    const { envelope, from, call } = message;
    if (!call || call.method.startsWith('tasks/')) return;
    if (envelope.type === 'request' && from === 'client' && isRetry(call)) this.#judge(message, call);
    else if (envelope.type === 'result' && from === 'server') this.#readResult(envelope.result, call);
  }

  #readResult(result: Json, call: Call): void {
    const opensRound = needsAnotherRound(result);
    if (!opensRound && !isRetry(call)) return;
    const rounds = this.#roundsOf(call);
    const echoed = stateIn(call.params);
    const followed = isRetry(call) ? rounds.findIndex(({ state }) => state === echoed) : -1;
    if (followed !== -1) rounds.splice(followed, 1);
    if (opensRound) rounds.push({ id: call.id.value, state: stateIn(result) });
  }

  #judge(message: Message, call: Call): void {
    const { conversations, report, cannotSee } = this.#context;
    const { exchange } = message;
    if (
      exchange.request.follows !== undefined ||
      conversations.revisionOf(exchange, call) !== MODERN_REVISION
    )
      return;
    const rounds = this.#roundsOf(call);
    const echoed = stateIn(call.params);
    // Where it could follow any of several rounds, one that it fits clears it.
    const fitting = rounds.filter(({ state }) => state === echoed);
    if (fitting.some(({ id }) => id !== call.id.value)) return;
    const rule = fitting.length > 0 ? SAME_ID : WRONG_STATE;
    if (rounds.length === 0 || hasGaps(exchange))
      return cannotSee(rule, 'The source may lack the round that the retry follows.');
    if (rule === SAME_ID)
      return report(rule, `The retry has the id of the round before it, ${spelled(call.id)}.`, message, {
        at: call.id,
      });
    report(rule, stateFault(echoed, rounds.at(-1)!.state), message, {
      at: call.params.get('requestState'),
      compared: echoed === undefined ? [] : rounds.map(({ state }) => state),
    });
  }

  #roundsOf(call: Call): Round[] {
    const bySubject = this.#rounds.of(call.exchange, 'client');
    const subject = subjectOf(call);
    if (!bySubject.has(subject)) bySubject.set(subject, []);
    return bySubject.get(subject)!;
  }
}

/** The state itself is not quoted, since it may grant access. */
function stateFault(echoed: string | undefined, given: string | undefined): string {
  if (echoed === undefined) return 'The retry leaves out the requestState that the server gave.';
  return given === undefined
    ? 'The retry has a requestState, but the server gave none.'
    : 'The retry’s requestState is not the one that the server gave.';
}

export const RETRIES: RuleSet<McpCheckContext> = {
  rules: [SAME_ID, WRONG_STATE],
  create: (context) => new RetryCheck(context),
};
