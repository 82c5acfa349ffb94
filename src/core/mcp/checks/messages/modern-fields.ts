/** The fields that 2026-07-28 requires in every request and every result. */
import { errorCodeOf, INVALID_PARAMS, METHOD_NOT_FOUND } from '../../../framing/json-rpc';
import type { Json } from '../../../json/json';
import { isObject } from '../../../json/values';
import type { Report, Rule } from '../../../model/checks/rule';
import type { Call, Message } from '../../../model/exchanges/exchange';
import { metaIn, metaOf } from '../../meta';
import { isModernError, metaKey, MODERN_REVISION } from '../../revisions';
import { specLink } from '../../spec-links';
import { isStreamablePost, statusOf, valueText } from '../facts';
import type { McpRuleSet } from '../rule-set';

const BASE = { scope: MODERN_REVISION, spec: specLink('basic#meta') };

const REQUIRED: Rule = {
  ...BASE,
  id: 'mcp-request-meta',
  number: 14,
  level: 'error',
  side: 'client',
  summary: 'Each request’s _meta has the protocol version and the client’s capabilities.',
  fix: `Put ${metaKey('protocolVersion')} and ${metaKey('clientCapabilities')} in every request’s _meta.`,
};

const REFUSAL: Rule = {
  ...BASE,
  id: 'mcp-request-meta-refusal',
  number: 14,
  level: 'error',
  side: 'server',
  summary: 'A request that lacks a required _meta key gets -32602, and over HTTP status 400.',
  fix: 'Check _meta first, and refuse with -32602 and status 400.',
};

const CLIENT_INFO: Rule = {
  ...BASE,
  id: 'mcp-client-info',
  number: 15,
  level: 'warning',
  side: 'client',
  summary: 'Each request names the client in its _meta.',
  fix: `Put the client’s name and version under ${metaKey('clientInfo')} in every request’s _meta.`,
};

const RESULT_TYPE: Rule = {
  ...BASE,
  id: 'mcp-result-type',
  number: 8,
  level: 'error',
  side: 'server',
  summary: 'Each result has a resultType: complete, input_required, or one from a declared extension.',
  fix: 'Add "resultType": "complete" to every final result.',
  spec: specLink('basic#resulttype'),
};

const SERVER_INFO: Rule = {
  ...BASE,
  id: 'mcp-server-info',
  number: 15,
  level: 'warning',
  side: 'server',
  summary: 'Each result names the server in its _meta.',
  fix: `Put the server’s name and version under ${metaKey('serverInfo')} in every result’s _meta.`,
};

/** `mcp-task-unrequested` says when "task" is allowed. */
const KNOWN_TYPES = ['complete', 'input_required', 'task'];

/** An extension that Wirelens does not know may define any type. */
const hasOtherExtension = (call: Call): boolean =>
  metaOf(call, 'clientCapabilities')
    .get('extensions')
    .keys.some((name) => name !== metaKey('tasks'));

function faultIn(call: Call): { at: Json; name: string; wanted: string } | undefined {
  const [version, capabilities] = [metaOf(call, 'protocolVersion'), metaOf(call, 'clientCapabilities')];
  if (version.string === undefined) return { at: version, name: 'protocolVersion', wanted: 'a string' };
  return isObject(capabilities.value)
    ? undefined
    : { at: capabilities, name: 'clientCapabilities', wanted: 'an object' };
}

/** What is wrong with the server's answer to a request that lacks a required key, as the end of a sentence. */
function wrongAnswer({ envelope, exchange }: Message): string | undefined {
  const code = errorCodeOf(envelope);
  if (envelope.type === 'result') return 'was served';
  // The request had another fault too, and the server may name either.
  if (code === undefined || code === METHOD_NOT_FOUND || isModernError(code)) return undefined;
  if (code !== INVALID_PARAMS) return `got ${code}, where -32602 is required`;
  const status = statusOf(exchange);
  return isStreamablePost(exchange) && status !== 400
    ? `got status ${status}, where 400 is required`
    : undefined;
}

function checkResult(message: Message, call: Call, result: Json, report: Report): void {
  const type = result.get('resultType');
  if (type.string === undefined || !(KNOWN_TYPES.includes(type.string) || hasOtherExtension(call))) {
    const text = `resultType must be one that the client knows, such as "complete", and is ${valueText(type)}.`;
    report(RESULT_TYPE, text, message, { at: type });
  }
  const info = metaIn(result, 'serverInfo');
  if (!info.exists) report(SERVER_INFO, 'The result has no serverInfo in its _meta.', message, { at: info });
}

export const MODERN_FIELDS: McpRuleSet = {
  rules: [RESULT_TYPE, SERVER_INFO, REQUIRED, REFUSAL, CLIENT_INFO],
  create: ({ report, traffic }) => ({
    clientRequest(message, call) {
      if (!traffic.asksModern(call)) return;
      const fault = faultIn(call);
      const info = metaOf(call, 'clientInfo');
      if (fault) {
        const { at, name, wanted } = fault;
        const text = `${metaKey(name)} in _meta must be ${wanted}, and is ${valueText(at)}.`;
        report(REQUIRED, text, message, { at });
      } else if (!info.exists)
        report(CLIENT_INFO, 'The request has no clientInfo in its _meta.', message, { at: info });
    },
    serverResponse(message, call) {
      const { envelope } = message;
      if (!traffic.isModern(call)) return;
      if (envelope.type === 'result' && isObject(envelope.result.value))
        checkResult(message, call, envelope.result, report);
      const fault = faultIn(call);
      // With no version in it and no header, a server that also speaks older revisions may take it for a legacy request.
      if (!fault || fault.at.exists || (fault.name === 'protocolVersion' && call.exchange.carrier)) return;
      const wrong = wrongAnswer(message);
      if (wrong) report(REFUSAL, `A request with no ${metaKey(fault.name)} ${wrong}.`, message);
    },
  }),
};
