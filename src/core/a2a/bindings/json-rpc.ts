/** The JSON-RPC binding: each call is a POST to the interface's URL, and a stream is its SSE response. */
import { requestText } from '../../framing/json-rpc';
import { isHttpError } from '../../model/exchanges/exchange';
import { httpUrl } from '../../net/address';
import { taskIdIn } from '../content';
import { A2A_ERRORS, missingErrorMember, reasonFor } from '../errors';
import { versionOf } from '../methods';
import type { Binding, ErrorFormat, ForeignRequest, RecognisedCall } from './binding';
import { httpHeaders, JSON_TYPE } from './http';

function recognise({ url, envelope }: ForeignRequest): RecognisedCall | undefined {
  if (envelope?.type !== 'request') return undefined;
  const { method, params } = envelope;
  const version = versionOf(method);
  // MCP has methods under tasks/ too, but they take a taskId and not an id.
  if (!version || (/^tasks\/\w+$/.test(method) && !params.get('id').exists)) return undefined;
  return { method, params, version, url, taskId: taskIdIn(params), tenant: params.get('tenant').string };
}

const errors: ErrorFormat = {
  codeOf: (error) => error.get('code').number,
  detailsOf: (error) => error.get('data'),
  section: (version) => (version === '1.0' ? '95-error-handling' : '612-jsonrpcerror-object'),
  isFromAgent: ({ exchange, envelope }, code) =>
    !isHttpError(exchange) ||
    (envelope.json.get('jsonrpc').exists &&
      (exchange.response?.status === 400 || reasonFor(code) !== undefined)),
  shapeProblem: missingErrorMember,
  mappingProblem(reason, error) {
    const [expected, code] = [A2A_ERRORS[reason].code, error.get('code').number];
    return code === expected ? undefined : `${reason} must have the code ${expected}, but has ${code}.`;
  },
  errorInfoLevel: 'warning',
};

export const JSON_RPC: Binding = {
  transport: 'json-rpc',
  cardNames: ['jsonrpc', 'json-rpc'],
  legacyEncoding: '0.3',
  hasEnvelopes: true,
  resolveUrl: (address, cardUrl) => httpUrl(address, cardUrl.href),
  prepare: (call) => ({
    method: 'POST',
    url: call.endpoint.url,
    headers: httpHeaders(call, true),
    body: requestText(call.id, call.method, call.params),
  }),
  createClient: (live) => ({ send: (request) => live.send(request) }),
  recognise,
  carries: () => true,
  errors,
  checks: {
    isMultiplexed: false,
    hasTenantInPath: false,
    ambiguousVerbs: [],
    locate: ({ method }, url) => ({ version: versionOf(method)!, url }),
    hasAllParamsInBody: () => true,
    expectedBody: () => 'a JSON-RPC response',
    mediaTypes: () => ({ body: [JSON_TYPE], isRequired: true }),
  },
};
