import { isSecretName } from '../../../capture/headers';
import { isMasked } from '../../../capture/masking/stand-ins';
import type { Json } from '../../../json/json';
import { ALL_MESSAGES, REQUEST_HEADERS } from '../../../model/checks/evidence';
import { requestPlace, type Rule } from '../../../model/checks/rule';
import type { Call } from '../../../model/exchanges/exchange';
import { quoted } from '../../../model/phrases';
import { calledSchema, decodeHeaderValue, isMirrorable, mirroredValues } from '../../mirrored-headers';
import { MODERN_REVISION, VERSION_HEADER } from '../../revisions';
import { httpLink } from '../../spec-links';
import { isStreamablePost, requestHeader } from '../facts';
import type { McpRuleSet } from '../rule-set';
import { versionsDiffer } from './version-header';

const BASE = { number: 27, level: 'error', scope: MODERN_REVISION, readsSecrets: true } as const;

const MISMATCH: Rule = {
  ...BASE,
  id: 'mcp-header-mismatch',
  side: 'client',
  summary:
    'Mcp-Method, Mcp-Name and Mcp-Param-* are present where required, and match the body once decoded.',
  fix: 'Repeat the method, the name and each x-mcp-header argument in its header.',
  spec: httpLink('standard-request-headers'),
  needs: [REQUEST_HEADERS],
};

const ACCEPTED: Rule = {
  ...BASE,
  id: 'mcp-header-mismatch-accepted',
  side: 'server',
  summary: 'A request whose headers do not match its body gets 400 with -32020.',
  fix: 'Compare the headers with the body before doing the work. A gateway may have trusted them.',
  spec: httpLink('server-validation'),
};

const TASK_ROUTING =
  'https://modelcontextprotocol.io/seps/2663-tasks-extension#streamable-http-routing-headers';

const isParameter = (header: string): boolean => header.startsWith('Mcp-Param-');
const isTaskName = ({ method }: Call, header: string): boolean =>
  header === 'Mcp-Name' && method.startsWith('tasks/');

function linkFor(call: Call, header: string): string | undefined {
  if (isParameter(header)) return httpLink('custom-headers-from-tool-parameters');
  return isTaskName(call, header) ? TASK_ROUTING : undefined;
}

function isRepeatedBy(sent: string, expected: Json): boolean {
  const value = decodeHeaderValue(sent);
  return expected.number === undefined
    ? value === (expected.string ?? expected.text)
    : !!value && Number(value) === expected.number;
}

/** Completes a sentence about the header. */
function faultOf(sent: string | undefined, expected: Json, header: string): string | undefined {
  if (!expected.exists)
    return sent !== undefined && isParameter(header) ? 'is sent, but its argument is not' : undefined;
  if (!isMirrorable(expected) || (sent !== undefined && isRepeatedBy(sent, expected))) return undefined;
  if (sent !== undefined && decodeHeaderValue(sent) === undefined)
    return 'is neither plain ASCII nor well-formed base64';
  // A URI may have a key in its query.
  const isSecret =
    [header, String(expected.path.at(-1))].some(isSecretName) || /[?@]/.test(`${sent}${expected.string}`);
  if (isSecret) return sent === undefined ? 'is missing' : 'differs from the body';
  return `is ${sent === undefined ? 'missing' : quoted(sent)}, but the body calls for ${quoted(expected.string ?? expected.text)}`;
}

export const MIRRORED_HEADERS: McpRuleSet = {
  rules: [MISMATCH, ACCEPTED],
  create({ report, catalog, traffic }) {
    /** The header for which the server must refuse the call. */
    const refusable = new WeakMap<Call, string>();

    return {
      clientRequest({ exchange }, call) {
        if (!isStreamablePost(exchange) || !traffic.asksModern(call)) return;
        const { method, params } = call;
        for (const [header, expected] of mirroredValues(
          method,
          params,
          calledSchema(catalog, method, params),
        )) {
          const sent = requestHeader(exchange, header);
          const fault = faultOf(sent, expected, header);
          if (fault === undefined) continue;
          const compared = sent !== undefined && expected.exists ? [sent, expected.string] : [];
          const details = { header, compared, spec: linkFor(call, header) };
          report(MISMATCH, `${header} ${fault}.`, requestPlace(exchange, 'client'), details);
          // The tasks extension requires no refusal, and a file may lack a later definition of the tool.
          const isCertain =
            !compared.some(isMasked) && (!isParameter(header) || ALL_MESSAGES.isMet(exchange));
          if (expected.exists && isCertain && !isTaskName(call, header)) refusable.set(call, header);
        }
      },
      serverResponse({ envelope, exchange }, call) {
        if (envelope.type !== 'result' || !isStreamablePost(exchange)) return;
        const header = versionsDiffer(call) ? VERSION_HEADER : refusable.get(call);
        // With no version in its headers, a server may take the request for one of 2025-03-26.
        if (!header || !traffic.hasModernServer(exchange) || !requestHeader(exchange, VERSION_HEADER)) return;
        const text = `The server served a request whose ${header} does not match its body.`;
        report(ACCEPTED, text, requestPlace(exchange, 'server'), { header });
      },
    };
  },
};
