import type { Json } from '../../../json/json';
import { compact } from '../../../json/text';
import { ALL_MESSAGES } from '../../../model/checks/evidence';
import type { Rule } from '../../../model/checks/rule';
import type { Call, Message } from '../../../model/exchanges/exchange';
import { needsAnotherRound } from '../../results';
import { MODERN_REVISION } from '../../revisions';
import { specLink } from '../../spec-links';
import { valueText } from '../facts';
import type { McpRuleSet } from '../rule-set';

const BASE = {
  number: 41,
  level: 'error',
  side: 'client',
  scope: '2026-07-28',
  spec: specLink('basic/patterns/mrtr#client-requirements-basic-workflow'),
  needs: [ALL_MESSAGES],
} satisfies Partial<Rule>;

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

/** The state itself is not quoted, since it may grant access. */
function stateFault(echoed: string | undefined, given: string | undefined): string {
  if (echoed === undefined) return 'The retry leaves out the requestState that the server gave.';
  return given === undefined
    ? 'The retry has a requestState, but the server gave none.'
    : 'The retry’s requestState is not the one that the server gave.';
}

export const RETRIES: McpRuleSet = {
  rules: [SAME_ID, WRONG_STATE],
  create({ traffic, report, cannotSee }) {
    const roundsBySubject = traffic.perConversation(() => new Map<string, Round[]>());

    function roundsOf(call: Call): Round[] {
      const [bySubject, subject] = [roundsBySubject(call.exchange), subjectOf(call)];
      return bySubject.get(subject) ?? bySubject.set(subject, []).get(subject)!;
    }

    function readResult(result: Json, call: Call): void {
      const opensRound = needsAnotherRound(result);
      if (!opensRound && !isRetry(call)) return;
      const rounds = roundsOf(call);
      const echoed = stateIn(call.params);
      const followed = isRetry(call) ? rounds.findIndex(({ state }) => state === echoed) : -1;
      if (followed !== -1) rounds.splice(followed, 1);
      if (opensRound) rounds.push({ id: call.id.value, state: stateIn(result) });
    }

    function checkRetry(message: Message, call: Call): void {
      const { exchange } = message;
      if (exchange.request.follows !== undefined || traffic.revisionOf(exchange, call) !== MODERN_REVISION)
        return;
      const rounds = roundsOf(call);
      if (rounds.length === 0)
        return cannotSee(WRONG_STATE, 'The round that a retry follows is not in the capture.');
      const echoed = stateIn(call.params);
      // If it could follow any of several rounds, it is enough that it fits one.
      const fitting = rounds.filter(({ state }) => state === echoed);
      if (fitting.length === 0) {
        report(WRONG_STATE, stateFault(echoed, rounds.at(-1)!.state), message, {
          at: call.params.get('requestState'),
          compared: echoed === undefined ? [] : rounds.map(({ state }) => state),
        });
      } else if (fitting.every(({ id }) => id === call.id.value)) {
        const text = `The retry has the id of the round before it, ${valueText(call.id)}.`;
        report(SAME_ID, text, message, { at: call.id });
      }
    }

    return {
      notifications: [],
      message(message) {
        const { envelope, from, call } = message;
        if (!call || call.method.startsWith('tasks/')) return;
        if (envelope.type === 'request' && from === 'client' && isRetry(call)) checkRetry(message, call);
        else if (envelope.type === 'result' && from === 'server') readResult(envelope.result, call);
      },
    };
  },
};
