import { METHOD_NOT_FOUND } from '../../../framing/json-rpc';
import type { Json } from '../../../json/json';
import { isHttpError, isStream } from '../../../model/exchanges/exchange';
import { A2A_ERRORS, detailsOf, errorName, reasonFor, reasonIn, type Reason } from '../../errors';
import type { A2aRuleSet, Refusal } from '../check';
import type { Agents } from '../known-agents';
import { defineRule, specLink } from '../rule';

const ERROR_SHAPE = defineRule({
  id: 'a2a-error-shape',
  number: 34,
  level: 'error',
  side: 'server',
  summary:
    'An error has an integer code and a message. In HTTP+JSON they are under error, and the code is the status.',
  fix: 'Send a JSON-RPC error object, or in HTTP+JSON a google.rpc.Status under the member error.',
  sections: ['95-error-handling', '612-jsonrpcerror-object'],
});

const ERROR_DETAILS = defineRule({
  id: 'a2a-error-details',
  number: 34,
  level: 'error',
  side: 'server',
  summary: 'An error’s details are an array of objects, each with an @type.',
  fix: 'Wrap each detail in such an object, for example a google.rpc.ErrorInfo, and put them in an array.',
  sections: ['95-error-handling'],
});

const ERROR_INFO = defineRule({
  id: 'a2a-error-info',
  number: 34,
  level: 'error',
  side: 'server',
  summary:
    'An A2A error has an ErrorInfo with its reason and the domain a2a-protocol.org. Over JSON-RPC this is only a warning.',
  fix: 'Add a detail of the type type.googleapis.com/google.rpc.ErrorInfo, with a reason such as TASK_NOT_FOUND and that domain.',
  sections: ['116-error-handling'],
});

const ERROR_MAPPING = defineRule({
  id: 'a2a-error-mapping',
  number: 34,
  level: 'error',
  side: 'server',
  summary: 'An A2A error has the JSON-RPC code or the HTTP status that belongs to its reason.',
  fix: 'Take the code or the status from the specification’s table.',
  sections: ['54-error-code-mappings'],
});

const INFO_TYPE = 'type.googleapis.com/google.rpc.ErrorInfo';
const DOMAIN = 'a2a-protocol.org';
const REST_SECTION = { spec: specLink('116-error-handling') };

/** A gateway, a framework's router and an agent of another version all refuse in forms of their own. */
function isAgentsOwn({ asked, message, error, code }: Refusal, agents: Agents): boolean {
  const { exchange, envelope } = message;
  const status = exchange.response?.status;
  if (detailsOf(error, asked.transport).items.some((detail) => detail.get('domain').string === DOMAIN))
    return true;
  if (!agents.speaks(asked) || code === METHOD_NOT_FOUND) return false;
  if (asked.transport !== 'http+json')
    return (
      !isHttpError(exchange) ||
      (envelope.json.get('jsonrpc').exists && (status === 400 || reasonFor(code) !== undefined))
    );
  return (
    code !== undefined ||
    (agents.hasAnswered(asked) && (status === 400 || (status === 404 && asked.verb === 'get')))
  );
}

function shapeProblem({ asked, message, error }: Refusal): [text: string, at: Json] | undefined {
  const code = error.get('code');
  const isRest = asked.transport === 'http+json';
  if (isRest && error === message.envelope.json) return ['The body has no error object.', error.get('error')];
  if (!Number.isInteger(code.value)) return ['The error has no integer code.', code];
  if (error.get('message').string === undefined) return ['The error has no message.', error.get('message')];
  const status = message.exchange.response?.status;
  return isRest && code.value !== status
    ? [`The error’s code is ${code.number}, and the HTTP status is ${status}.`, code]
    : undefined;
}

function checkMapping({ asked, message, error, code }: Refusal, reason: Reason): void {
  const due = A2A_ERRORS[reason];
  const status = message.exchange.response?.status ?? 0;
  const isRest = asked.transport === 'http+json';
  if (isRest ? due.statuses.includes(status) : code === due.code) return;
  const text = isRest
    ? `${reason} goes with the status ${due.statuses[0]}, and came with ${status}.`
    : `${reason} goes with the code ${due.code}, and came with ${code ?? 'none'}.`;
  asked.report(ERROR_MAPPING, text, message, { at: error.get('code') });
}

function checkDetails(refusal: Refusal): void {
  const { asked, message, error, code } = refusal;
  const isRest = asked.transport === 'http+json';
  const details = detailsOf(error, asked.transport);
  const untyped = Array.isArray(details.value)
    ? details.items.find((detail) => !detail.get('@type').string)
    : details;
  if (untyped && details.exists) {
    const text = untyped === details ? 'The error’s details are not an array.' : 'This detail has no @type.';
    return asked.report(ERROR_DETAILS, text, message, { at: untyped, ...(isRest && REST_SECTION) });
  }
  const info = details.items.find(
    (detail) =>
      detail.get('@type').string === INFO_TYPE && detail.get('domain').string === DOMAIN && reasonIn(detail),
  );
  if (info) return checkMapping(refusal, reasonIn(info)!);
  const meant =
    isRest && message.exchange.response?.status === 404 && asked.verb === 'get'
      ? A2A_ERRORS.TASK_NOT_FOUND.code
      : code;
  if (meant === undefined || !reasonFor(meant)) return;
  asked.report(
    ERROR_INFO,
    `${errorName(meant)} has no ErrorInfo with that reason and the domain ${DOMAIN}.`,
    message,
    {
      at: details,
      ...(!isRest && { level: 'warning', spec: ERROR_DETAILS.spec }),
    },
  );
}

export const ERRORS: A2aRuleSet = {
  rules: [ERROR_SHAPE, ERROR_DETAILS, ERROR_INFO, ERROR_MAPPING],
  create: ({ agents }) => ({
    refused(refusal) {
      const { asked, message } = refusal;
      const isRest = asked.transport === 'http+json';
      // Neither 0.3's HTTP+JSON nor a stream of 1.0's has a form for errors.
      if (isRest && (asked.version === '0.3' || isStream(message.exchange))) return;
      if (!isAgentsOwn(refusal, agents)) return;
      const problem = shapeProblem(refusal);
      if (problem)
        asked.report(ERROR_SHAPE, problem[0], message, { at: problem[1], ...(isRest && REST_SECTION) });
      else checkDetails(refusal);
    },
  }),
};
