import type { Json } from '../../../json/json';
import type { Report, Rule } from '../../../model/checks/rule';
import type { Call, Message } from '../../../model/exchanges/exchange';
import { metaOf } from '../../meta';
import { needsAnotherRound } from '../../results';
import { MODERN_REVISION } from '../../revisions';
import { specLink } from '../../spec-links';
import { nameText } from '../facts';
import { declares } from '../lifecycle/capability-needs';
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

const TAKES_ROUNDS = new Set(['tools/call', 'prompts/get', 'resources/read']);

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
  if (!TAKES_ROUNDS.has(call.method)) {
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
    notifications: [],
    message(message) {
      const { envelope, from, exchange, call } = message;
      if (envelope.type !== 'result' || from !== 'server' || !call || !needsAnotherRound(envelope.result))
        return;
      if (traffic.revisionOf(exchange, call) === MODERN_REVISION)
        checkResult(envelope.result, call, message, report);
    },
  }),
};
