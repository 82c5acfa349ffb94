/** Rules on the form of an error. Each binding's `ErrorFormat` says what that form is. */
import { METHOD_NOT_FOUND } from '../../../framing/json-rpc';
import { errorName, reasonFor, reasonIn } from '../../errors';
import type { A2aRuleSet, ErrorReply } from '../context';
import type { KnownAgents } from '../known-agents';
import { sections, specLink, type A2aRule } from '../rule';

const ERROR_SHAPE: A2aRule = {
  id: 'a2a-error-shape',
  number: 34,
  level: 'error',
  side: 'server',
  summary:
    'An error has an integer code and a message. In HTTP+JSON they are under error, and the code is the status.',
  fix: 'Send a JSON-RPC error object, or in HTTP+JSON a google.rpc.Status under the member error.',
  ...sections('95-error-handling', '612-jsonrpcerror-object'),
};

const ERROR_DETAILS: A2aRule = {
  id: 'a2a-error-details',
  number: 34,
  level: 'error',
  side: 'server',
  summary: 'An error’s details are an array of objects, each with an @type.',
  fix: 'Wrap each detail in such an object, for example a google.rpc.ErrorInfo, and put them in an array.',
  ...sections('95-error-handling'),
};

const ERROR_INFO: A2aRule = {
  id: 'a2a-error-info',
  number: 34,
  level: 'error',
  side: 'server',
  summary:
    'An A2A error has an ErrorInfo with its reason and the domain a2a-protocol.org. Over JSON-RPC this is only a warning.',
  fix: 'Add a detail of the type type.googleapis.com/google.rpc.ErrorInfo, with a reason such as TASK_NOT_FOUND and that domain.',
  ...sections('116-error-handling'),
};

const ERROR_MAPPING: A2aRule = {
  id: 'a2a-error-mapping',
  number: 34,
  level: 'error',
  side: 'server',
  summary: 'An A2A error has the JSON-RPC code, HTTP status or gRPC status that belongs to its reason.',
  fix: 'Take the code or the status from the specification’s table.',
  ...sections('54-error-code-mappings'),
};

const INFO_TYPE = 'type.googleapis.com/google.rpc.ErrorInfo';
const DOMAIN = 'a2a-protocol.org';

/** A gateway, a framework's router and an agent of another version all write errors in forms of their own. */
function isFromAgent({ call, message, error, code }: ErrorReply, agents: KnownAgents): boolean {
  const { errors } = call.binding;
  if (errors.detailsOf(error).items.some((detail) => detail.get('domain').string === DOMAIN)) return true;
  if (!agents.speaks(call) || code === METHOD_NOT_FOUND) return false;
  return errors.isFromAgent(message, code, call.verb, agents.hasAnswered(call));
}

function checkDetails({ call, message, error, code }: ErrorReply, spec: string): void {
  const { errors } = call.binding;
  const details = errors.detailsOf(error);
  const untyped = Array.isArray(details.value)
    ? details.items.find((detail) => !detail.get('@type').string)
    : details;
  if (untyped && details.exists) {
    const text = untyped === details ? 'The error’s details are not an array.' : 'This detail has no @type.';
    return call.report(ERROR_DETAILS, text, message, { at: untyped, spec });
  }
  const reason = details.items
    .filter((detail) => detail.get('@type').string === INFO_TYPE && detail.get('domain').string === DOMAIN)
    .map(reasonIn)
    .find(Boolean);
  if (reason) {
    const problem = errors.mappingProblem(reason, error, message.exchange);
    if (problem) call.report(ERROR_MAPPING, problem, message, { at: error.get('code') });
    return;
  }
  const meant = errors.impliedCode?.(message.exchange, call.verb) ?? code;
  if (meant === undefined || !reasonFor(meant)) return;
  const text = `The error ${errorName(meant)} has no ErrorInfo with that reason and the domain ${DOMAIN}.`;
  call.report(ERROR_INFO, text, message, { at: details, level: errors.errorInfoLevel, spec });
}

export const ERRORS: A2aRuleSet = {
  rules: [ERROR_SHAPE, ERROR_DETAILS, ERROR_INFO, ERROR_MAPPING],
  create: ({ agents }) => ({
    error(reply) {
      const { call, message, error } = reply;
      const section = call.binding.errors.section(call.version, message.exchange);
      if (!section || !isFromAgent(reply, agents)) return;
      const spec = specLink(section, call.version);
      const problem = call.binding.errors.shapeProblem(error, message);
      if (problem) call.report(ERROR_SHAPE, problem[0], message, { at: problem[1], spec });
      else checkDetails(reply, spec);
    },
  }),
};
