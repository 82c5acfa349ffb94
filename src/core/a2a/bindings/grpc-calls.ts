/**
 * The calls and errors of the gRPC binding. Reach them through `load-grpc.ts`. A request is prepared as ProtoJSON, which
 * becomes protobuf as it is sent, and records name its method in `restMethod`.
 */
import { GRPC_TYPE, mergeHeaders } from '../../capture/headers';
import type { Header } from '../../capture/records';
import { INVALID_PARAMS, INVALID_REQUEST, METHOD_NOT_FOUND, PARSE_ERROR } from '../../framing/json-rpc';
import { Json } from '../../json/json';
import { withMembers } from '../../json/text';
import { grpc } from '../../model/exchanges/grpc';
import type { Prepared } from '../../net/client/driver';
import { asProtobuf } from '../../net/transport/grpc-body';
import { UsageError } from '../../net/usage-error';
import { taskIdIn } from '../content';
import { A2A_ERRORS, errorInfo, grpcReasonIn, isUnknownRpc, reasonFor, reasonIn } from '../errors';
import { verbOf, type Verb, type Version } from '../methods';
import type { ErrorFormat, ForeignRequest, OutgoingCall, RecognisedCall, Route } from './binding';
import { legacyPushBody } from './http-json';
import { serviceHeaders } from './json-rpc';

const HEADERS: Header[] = [
  ['Content-Type', GRPC_TYPE],
  ['TE', 'trailers'],
  ['grpc-accept-encoding', 'identity,gzip,deflate'],
];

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

export function prepare(call: OutgoingCall): Prepared {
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

export function methodAt(address: string): Omit<Route, 'taskId'> | undefined {
  const rpc = grpc().rpcAt(address);
  return (
    rpc && { method: rpc.method, version: rpc.version, url: address.slice(0, address.lastIndexOf(rpc.path)) }
  );
}

/** `body` is ProtoJSON. */
export function recognise({ url, body }: ForeignRequest): RecognisedCall | undefined {
  const route = methodAt(url);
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

const STATUSES = new Map([
  [PARSE_ERROR, 'INVALID_ARGUMENT'],
  [INVALID_REQUEST, 'INVALID_ARGUMENT'],
  [INVALID_PARAMS, 'INVALID_ARGUMENT'],
  [METHOD_NOT_FOUND, 'UNIMPLEMENTED'],
]);

/** A code from 1 to 16 is taken for gRPC's own. */
function writeError(error: Json, version: Version): { status: number; body: string } {
  const { STATUS_NAMES } = grpc();
  const code = error.get('code').number ?? 0;
  const reason = reasonFor(code);
  const ofA2a = reason && A2A_ERRORS[reason].grpcStatuses.at(version === '1.0' ? 0 : -1);
  const status = ofA2a ?? STATUSES.get(code) ?? (code > 0 ? STATUS_NAMES[code] : undefined) ?? 'INTERNAL';
  const written = { code: STATUS_NAMES.indexOf(status), status, message: error.get('message').string };
  const data = error.get('data');
  const info = reason && version === '1.0' ? [errorInfo(reason)] : [];
  const details = Array.isArray(data.value) ? data.text : JSON.stringify(info);
  return { status: 200, body: withMembers(JSON.stringify(written), { details }) };
}

/** An error is a google.rpc.Status: its `code` is gRPC's, and its details name the A2A error. */
export const errors: ErrorFormat = {
  codeOf(error) {
    const reason = error.get('details').items.map(reasonIn).find(Boolean) ?? grpcReasonIn(error);
    if (reason) return A2A_ERRORS[reason].code;
    if (isUnknownRpc(error)) return METHOD_NOT_FOUND;
    return error.get('status').string === 'INVALID_ARGUMENT' ? INVALID_PARAMS : undefined;
  },
  impliedCode: (exchange, verb) => IMPLIED[grpc().statusName(exchange) ?? '']?.[verb],
  write: writeError,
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
