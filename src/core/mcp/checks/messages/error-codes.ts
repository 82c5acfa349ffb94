import { METHOD_NOT_FOUND } from '../../../framing/json-rpc';
import type { Json } from '../../../json/json';
import { isObject } from '../../../json/values';
import type { Report, Rule } from '../../../model/checks/rule';
import type { Message } from '../../../model/exchanges/exchange';
import {
  HEADER_MISMATCH,
  isModernError,
  MISSING_CAPABILITY,
  MODERN_REVISION,
  RESOURCE_NOT_FOUND,
  UNSUPPORTED_VERSION,
  URL_ELICITATION_REQUIRED,
} from '../../revisions';
import { httpLink, specLink } from '../../spec-links';
import { isStatelessCall, isStreamablePost, statusOf, valueText } from '../facts';
import type { McpRuleSet } from '../rule-set';

const BASE = { level: 'error', side: 'server', scope: MODERN_REVISION } as const;

const RESERVED_CODE: Rule = {
  ...BASE,
  id: 'mcp-error-code-reserved',
  number: 9,
  summary: 'No error has the retired code -32002 or -32042, or any other from -32023 to -32099.',
  fix: 'Use -32602 for a missing resource, input_required to elicit, and a code outside -32768 to -32000 for your own errors.',
  spec: specLink('basic#error-codes'),
};

const ERROR_DATA: Rule = {
  ...BASE,
  id: 'mcp-error-data',
  number: 17,
  summary: '-32022 comes with data.supported, and -32021 with data.requiredCapabilities.',
  fix: 'Add that member to the error’s data, so that the client can try again.',
  spec: specLink('basic/versioning#protocol-version-negotiation'),
};

const ERROR_STATUS: Rule = {
  ...BASE,
  id: 'mcp-error-status',
  number: 17,
  summary: 'Over HTTP, -32020, -32021 and -32022 come with status 400.',
  fix: 'Check the headers, the version and the capabilities before the response starts, and refuse with 400.',
  spec: httpLink('protocol-version-header'),
};

const UNKNOWN_METHOD_STATUS: Rule = {
  ...BASE,
  id: 'mcp-unknown-method-status',
  number: 28,
  summary: 'Over HTTP, an unknown method gets status 404 with -32601.',
  fix: 'Send -32601 with status 404.',
  spec: httpLink('protocol-version-header'),
};

const STATUS_LINKS = new Map([
  [HEADER_MISMATCH, httpLink('server-validation')],
  [MISSING_CAPABILITY, specLink('basic#meta')],
]);

/** Servers give -32601 for an unknown tool, prompt or resource too. Discovery has a rule of its own. */
const NOT_ABOUT_THE_METHOD = ['tools/call', 'prompts/get', 'resources/read', 'server/discover'];

function checkModernError(message: Message, code: number, data: Json, report: Report): void {
  const [supported, required] = [data.get('supported'), data.get('requiredCapabilities')];
  const spec = STATUS_LINKS.get(code);
  const reportData = (at: Json, demand: string): void =>
    report(ERROR_DATA, `${demand}, and is ${valueText(at)}.`, message, { at, spec });
  if (code === UNSUPPORTED_VERSION && supported.strings.length === 0)
    reportData(supported, 'data.supported must list the server’s versions');
  if (code === MISSING_CAPABILITY && !isObject(required.value))
    reportData(required, 'data.requiredCapabilities must be an object');
  const status = statusOf(message.exchange);
  if (isStreamablePost(message.exchange) && status !== 400)
    report(ERROR_STATUS, `${code} came with status ${status}, where 400 is required.`, message, { spec });
}

export const ERROR_CODES: McpRuleSet = {
  rules: [RESERVED_CODE, ERROR_DATA, ERROR_STATUS, UNKNOWN_METHOD_STATUS],
  create: ({ report, traffic }) => ({
    serverResponse(message, call) {
      const { envelope, exchange } = message;
      if (envelope.type !== 'error') return;
      const at = envelope.error.get('code');
      const code = at.number ?? 0;
      if (isModernError(code) && isStatelessCall(call))
        return checkModernError(message, code, envelope.error.get('data'), report);
      if (!traffic.isModern(call)) return;

      if (code === RESOURCE_NOT_FOUND || code === URL_ELICITATION_REQUIRED)
        report(RESERVED_CODE, `The code ${code} belongs to earlier revisions.`, message, { at });
      else if (code <= -32023 && code >= -32099)
        report(RESERVED_CODE, `The code ${code} is reserved for the specification.`, message, { at });

      const isUnknownMethod = code === METHOD_NOT_FOUND && !NOT_ABOUT_THE_METHOD.includes(call.method);
      const text = `An unknown method got status ${statusOf(exchange)}, where 404 is required.`;
      if (isUnknownMethod && isStreamablePost(exchange) && statusOf(exchange) !== 404)
        report(UNKNOWN_METHOD_STATUS, text, message);
    },
  }),
};
