/**
 * The gRPC binding. A request is prepared as ProtoJSON, which becomes protobuf as it is sent, and records name its
 * method in `restMethod`. The codec is loaded only for a connection that uses it.
 */
import { isGrpc, mergeHeaders } from '../../capture/headers';
import type { Header } from '../../capture/records';
import { INVALID_PARAMS, METHOD_NOT_FOUND } from '../../framing/json-rpc';
import { Json } from '../../json/json';
import { withMembers } from '../../json/text';
import { grpc, loadGrpc } from '../../model/exchanges/grpc';
import { httpUrl } from '../../net/address';
import type { Prepared } from '../../net/client/driver';
import { asProtobuf } from '../../net/transport/grpc-body';
import { UsageError } from '../../net/usage-error';
import { taskIdIn } from '../content';
import { A2A_ERRORS, grpcReasonIn, isUnknownRpc, reasonIn } from '../errors';
import { verbOf, type Verb } from '../methods';
import type { Binding, ErrorFormat, ForeignRequest, OutgoingCall, RecognisedCall, Route } from './binding';
import { legacyPushBody } from './http-json';
import { serviceHeaders } from './json-rpc';

const GRPC_TYPE = 'application/grpc';

const HEADERS: Header[] = [
  ['Content-Type', GRPC_TYPE],
  ['TE', 'trailers'],
  ['grpc-accept-encoding', 'identity,gzip,deflate'],
];

/** gRPC's own way to name a server: `host:port`, which may follow `dns:` or `dns:///`. */
const TARGET = /^(?:dns:(?:\/\/\/)?)?((?:[\w.-]+|\[[\da-f:.]+\])(?::\d+)?)\/?$/i;

/** A target does not say whether it has TLS. The card's own scheme comes first, unless the port is that of TLS. */
function resolveUrls(address: string, cardUrl: string): URL[] {
  const target = TARGET.exec(address)?.[1];
  if (!target) return [httpUrl(address.replace(/^grpc(?=s?:\/\/)/i, 'http'), cardUrl) ?? []].flat();
  const host = /:\d+$/.test(target) ? target : `${target}:443`;
  const prefersTls = cardUrl.startsWith('https:') || host.endsWith(':443');
  return (prefersTls ? ['https', 'http'] : ['http', 'https']).flatMap(
    (scheme) => httpUrl(`${scheme}://${host}`) ?? [],
  );
}

/** 0.3's proto names a task or a push config by its path. Params that do so already stay as they are. */
function legacyParams(verb: Verb, params: Json): string {
  if (verb === 'setPush') return params.get('taskId').exists ? legacyPushBody(params) : params.text;
  const id = params.get('id').string;
  if (id === undefined) return params.text;
  const config = `/pushNotificationConfigs/${params.get('pushNotificationConfigId').string ?? id}`;
  const path = `tasks/${id}${verb === 'getPush' || verb === 'deletePush' ? config : ''}`;
  return withMembers(params.text, {
    id: undefined,
    pushNotificationConfigId: undefined,
    [verb === 'listPush' ? 'parent' : 'name']: JSON.stringify(path),
  });
}

function prepare(call: OutgoingCall): Prepared {
  const { method, version, params, endpoint, headers = [] } = call;
  const rpc = grpc().rpcNamed(method);
  if (!rpc) throw new UsageError(`gRPC has no method ${method}. Raw mode can send any request.`);
  const url = new URL(endpoint.url);
  url.pathname = url.pathname.replace(/\/$/, '') + rpc.path;
  const request = {
    method: 'POST',
    url: url.href,
    headers: mergeHeaders(headers, [...HEADERS, ...serviceHeaders(call)]),
    body: version === '0.3' ? legacyParams(verbOf(method)!, Json.parse(params)) : params,
    restMethod: method,
  };
  // Throws for params that protobuf cannot carry.
  asProtobuf(request);
  return request;
}

function methodAt(address: string): Omit<Route, 'taskId'> | undefined {
  const rpc = grpc().rpcAt(address);
  return (
    rpc && { method: rpc.method, version: rpc.version, url: address.slice(0, address.lastIndexOf(rpc.path)) }
  );
}

/** `body` is ProtoJSON. */
function recognise({ url, body, isGrpc: isCarried }: ForeignRequest): RecognisedCall | undefined {
  const route = isCarried && methodAt(url);
  if (!route) return undefined;
  const params = Json.tryParse(body) ?? Json.parse('{}');
  const tenant = params.get('tenant').string;
  return { ...route, restMethod: route.method, params, taskId: taskIdIn(params), tenant };
}

/** What a status without an ErrorInfo, as all of 0.3's are, can only mean in answer to these methods. */
const IMPLIED: Record<string, Partial<Record<Verb, number>>> = {
  FAILED_PRECONDITION: {
    cancel: A2A_ERRORS.TASK_NOT_CANCELABLE.code,
    card: A2A_ERRORS.EXTENDED_AGENT_CARD_NOT_CONFIGURED.code,
  },
  NOT_FOUND: { get: A2A_ERRORS.TASK_NOT_FOUND.code, cancel: A2A_ERRORS.TASK_NOT_FOUND.code },
};

/** An error is a google.rpc.Status: its `code` is gRPC's, and its details name the A2A error. */
const errors: ErrorFormat = {
  codeOf(error) {
    const reason = error.get('details').items.map(reasonIn).find(Boolean) ?? grpcReasonIn(error);
    if (reason) return A2A_ERRORS[reason].code;
    if (isUnknownRpc(error)) return METHOD_NOT_FOUND;
    return error.get('status').string === 'INVALID_ARGUMENT' ? INVALID_PARAMS : undefined;
  },
  impliedCode: (exchange, verb) => IMPLIED[grpc().statusName(exchange) ?? '']?.[verb],
  detailsOf: (error) => error.get('details'),
  section: (version) => (version === '1.0' ? '106-error-handling' : undefined),
  // A proxy writes statuses too, but not these.
  isFromAgent: ({ exchange }, _code, verb, hasAnswered) =>
    hasAnswered && errors.impliedCode!(exchange, verb) !== undefined,
  // gRPC itself gives a status its form.
  shapeProblem: () => undefined,
  mappingProblem(reason, error) {
    const [{ grpcStatuses }, status] = [A2A_ERRORS[reason], error.get('status').string!];
    return grpcStatuses.includes(status)
      ? undefined
      : `${reason} must have the status ${grpcStatuses[0]}, but has ${status}.`;
  },
  errorInfoLevel: 'error',
};

export const GRPC: Binding = {
  transport: 'grpc',
  cardNames: ['grpc'],
  legacyEncoding: '0.3 proto',
  hasEnvelopes: false,
  protobuf: { load: loadGrpc, methodAt },
  errors,
  mediaTypes: () => ({ body: [GRPC_TYPE, `${GRPC_TYPE}+proto`], isRequired: true }),
  resolveUrls,
  prepare,
  createClient: (live) => ({ send: (request) => live.send(request) }),
  recognise,
  carries: ({ headers, restMethod }) => restMethod !== undefined && isGrpc(headers),
};
