import type { Json } from '../../../json/json';
import { compact } from '../../../json/text';
import { ALL_MESSAGES } from '../../../model/checks/evidence';
import type { Report, Rule } from '../../../model/checks/rule';
import type { Call, Message } from '../../../model/exchanges/exchange';
import { metaOf } from '../../meta';
import { isRetry, needsAnotherRound } from '../../results';
import { MODERN_REVISION } from '../../revisions';
import { specLink } from '../../spec-links';
import { nameText, valueText } from '../facts';
import { declares } from '../lifecycle/capabilities';
import type { McpRuleSet } from '../rule-set';

const BASE = {
  level: 'error',
  side: 'server',
  scope: '2026-07-28',
  spec: specLink('basic/patterns/mrtr#server-requirements-basic-workflow'),
} as const;

const WRONG_METHOD: Rule = {
  id: 'mcp-input-required-method',
  number: 39,
  ...BASE,
  summary: 'Only tools/call, prompts/get and resources/read are answered with input_required.',
  fix: 'Answer any other request in full, or with an error. A task that needs input says so in its status.',
  spec: specLink('basic/patterns/mrtr#supported-requests'),
};

const EMPTY: Rule = {
  id: 'mcp-input-required-empty',
  number: 39,
  ...BASE,
  summary: 'An input_required result has inputRequests, requestState or both.',
  fix: 'Say what you need in inputRequests, or give a requestState for the client to come back with.',
};

const WRONG_KIND: Rule = {
  id: 'mcp-input-request-kind',
  number: 40,
  ...BASE,
  summary: 'Each input request is an elicitation, a sampling request or a request for roots.',
  fix: 'Use elicitation/create, sampling/createMessage or roots/list as its method.',
};

const UNDECLARED: Rule = {
  id: 'mcp-input-request-undeclared',
  number: 40,
  ...BASE,
  summary: 'A server asks only for the kinds of input that the request declared.',
  fix: 'Check the client capabilities in the request’s _meta. Do without the input, or answer with error -32021.',
};

const ALLOWS_INPUT = new Set(['tools/call', 'prompts/get', 'resources/read']);

const CAPABILITY_FOR = new Map([
  ['elicitation/create', 'elicitation'],
  ['sampling/createMessage', 'sampling'],
  ['roots/list', 'roots'],
]);

/** The capability that an input request needs and the client lacks, if there is one. */
function missingCapability(
  name: string,
  params: Json,
  declared: Json,
): { name: string; at?: Json; spec?: string } | undefined {
  if (!declares(declared, name)) return { name };
  const [tools, mode] = [params.get('tools'), params.get('mode')];
  if (name === 'sampling' && tools.items.length > 0 && !declares(declared, 'sampling.tools'))
    return { name: 'sampling.tools', at: tools, spec: specLink('client/sampling#tools-in-sampling') };
  const path = `${name}.${mode.string ?? 'form'}`;
  return /^elicitation\.(form|url)$/.test(path) && !declares(declared, path)
    ? { name: path, at: mode, spec: specLink('client/elicitation#capabilities') }
    : undefined;
}

function checkRequest(request: Json, declared: Json, message: Message, report: Report): void {
  const method = request.get('method');
  if (method.string === undefined) return;
  const capability = CAPABILITY_FOR.get(method.string);
  if (!capability)
    return report(WRONG_KIND, `${nameText(method.string)} cannot be an input request.`, message, {
      at: method,
    });
  // A request that declares nothing at all is the client's fault.
  const lacking = declared.exists && missingCapability(capability, request.get('params'), declared);
  if (!lacking) return;
  const { name, at = method, spec } = lacking;
  report(UNDECLARED, `The server asks for ${name}, which the client did not declare.`, message, { at, spec });
}

function checkResult(result: Json, call: Call, message: Message, report: Report): void {
  const requests = result.get('inputRequests');
  if (!ALLOWS_INPUT.has(call.method)) {
    const text = `${nameText(call.method)} was answered with input_required.`;
    return report(WRONG_METHOD, text, message, { at: result.get('resultType') });
  }
  if (!requests.exists && !result.get('requestState').exists)
    report(EMPTY, 'The result requires input, but has neither inputRequests nor requestState.', message, {
      at: requests,
    });
  const declared = metaOf(call, 'clientCapabilities');
  for (const key of requests.keys) checkRequest(requests.get(key), declared, message, report);
}

export const INPUT_REQUESTS: McpRuleSet = {
  rules: [WRONG_METHOD, EMPTY, WRONG_KIND, UNDECLARED],
  create: ({ traffic, report }) => ({
    serverResponse(message, call) {
      const { envelope, exchange } = message;
      if (envelope.type !== 'result' || !needsAnotherRound(envelope.result)) return;
      if (traffic.revisionOf(exchange, call) === MODERN_REVISION)
        checkResult(envelope.result, call, message, report);
    },
  }),
};

const RETRY_BASE = {
  number: 41,
  level: 'error',
  side: 'client',
  scope: '2026-07-28',
  spec: specLink('basic/patterns/mrtr#client-requirements-basic-workflow'),
  needs: [ALL_MESSAGES],
} satisfies Partial<Rule>;

const SAME_ID: Rule = {
  id: 'mcp-retry-id',
  ...RETRY_BASE,
  summary: 'A request that is sent again with its input has a new id.',
  fix: 'Give each retry a new id.',
};

const WRONG_STATE: Rule = {
  id: 'mcp-retry-state',
  ...RETRY_BASE,
  summary: 'A retry repeats requestState exactly, and has none if the server gave none.',
  fix: 'Copy requestState from the latest input_required result, untouched, or leave it out if that had none.',
};

/** An input_required result that the client has not retried yet. */
interface Round {
  id: unknown;
  state: string | undefined;
}

const stateIn = (holder: Json): string | undefined => {
  const state = holder.get('requestState');
  return state.exists ? (state.string ?? compact(state.text)) : undefined;
};

const isAboutTask = ({ method }: Call): boolean => method.startsWith('tasks/');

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

    return {
      serverResponse({ envelope }, call) {
        if (envelope.type !== 'result') return;
        const opensRound = needsAnotherRound(envelope.result);
        if (isAboutTask(call) || (!opensRound && !isRetry(call.params))) return;
        const rounds = roundsOf(call);
        const echoed = stateIn(call.params);
        const followed = isRetry(call.params) ? rounds.findIndex(({ state }) => state === echoed) : -1;
        if (followed !== -1) rounds.splice(followed, 1);
        if (opensRound) rounds.push({ id: call.id.value, state: stateIn(envelope.result) });
      },
      clientRequest(message, call) {
        const { exchange } = message;
        if (isAboutTask(call) || !isRetry(call.params)) return;
        if (exchange.request.follows !== undefined || traffic.revisionOf(exchange, call) !== MODERN_REVISION)
          return;
        const rounds = roundsOf(call);
        if (rounds.length === 0)
          return cannotSee(WRONG_STATE, 'The capture lacks the input_required result that a retry follows.');
        const echoed = stateIn(call.params);
        // If it could follow any of several rounds, it is enough that it fits one.
        const fitting = rounds.filter(({ state }) => state === echoed);
        if (fitting.length === 0) {
          report(WRONG_STATE, stateFault(echoed, rounds.at(-1)!.state), message, {
            at: call.params.get('requestState'),
            compared: echoed === undefined ? [] : rounds.map(({ state }) => state),
          });
        } else if (fitting.every(({ id }) => id === call.id.value)) {
          const text = `The retry has the id of the request before it, ${valueText(call.id)}.`;
          report(SAME_ID, text, message, { at: call.id });
        }
      },
    };
  },
};
