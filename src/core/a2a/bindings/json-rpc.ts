/** The JSON-RPC binding: each call is a POST to the interface's URL, and a stream is its SSE response. */
import { mergeHeaders } from '../../capture/headers';
import type { Header } from '../../capture/records';
import { requestText } from '../../framing/json-rpc';
import { isHttpError } from '../../model/exchanges/exchange';
import { httpUrl } from '../../net/address';
import { taskIdIn } from '../content';
import { A2A_ERRORS, missingErrorMember, reasonFor } from '../errors';
import { isStreaming, VERBS, versionOf } from '../methods';
import type { Binding, ErrorFormat, ForeignRequest, OutgoingCall, RecognisedCall } from './binding';

export const JSON_TYPE = 'application/json';

/** HTTP+JSON sends the same headers. */
export function httpHeaders(call: OutgoingCall, hasBody: boolean): Header[] {
  const { method, headers = [] } = call;
  const own: Header[] = hasBody ? [['Content-Type', JSON_TYPE]] : [];
  own.push(['Accept', isStreaming(method) ? `text/event-stream, ${JSON_TYPE}` : JSON_TYPE]);
  return mergeHeaders(headers, [...own, ...serviceHeaders(call)]);
}

export function serviceHeaders({ version, extensions }: OutgoingCall): Header[] {
  const own: Header[] = [];
  // No version header means 0.3, and such a server's CORS list may not allow one.
  if (version === '1.0') own.push(['A2A-Version', version]);
  if (extensions) own.push([version === '1.0' ? 'A2A-Extensions' : 'X-A2A-Extensions', extensions]);
  return own;
}

export const httpUrls: Binding['resolveUrls'] = (address, cardUrl) =>
  [httpUrl(address, cardUrl) ?? []].flat();

const takesNoParams = ({ method, params }: OutgoingCall): boolean =>
  method === VERBS.card['0.3'] && params === '{}';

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
  errors,
  mediaTypes: () => ({ body: [JSON_TYPE], isRequired: true }),
  resolveUrls: httpUrls,
  prepare: (call) => ({
    method: 'POST',
    url: call.endpoint.url,
    headers: httpHeaders(call, true),
    body: requestText(call.id, call.method, takesNoParams(call) ? undefined : call.params),
  }),
  createClient: (live) => ({ send: (request) => live.send(request) }),
  recognise,
  carries: () => true,
};
