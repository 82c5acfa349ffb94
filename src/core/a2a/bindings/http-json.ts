/** The HTTP+JSON binding: each method has a route, and bodies are bare objects. Records name the method in `restMethod`. */
import { INVALID_PARAMS, INVALID_REQUEST, METHOD_NOT_FOUND, PARSE_ERROR } from '../../framing/json-rpc';
import { Json } from '../../json/json';
import { withMembers } from '../../json/text';
import { percentDecoded } from '../../json/values';
import { isStream, type Exchange } from '../../model/exchanges/exchange';
import type { Prepared } from '../../net/client/driver';
import type { FollowUp, Outgoing } from '../../net/transport/transfer';
import { UsageError } from '../../net/usage-error';
import { A2A_ERRORS, errorInfo, missingErrorMember, reasonFor, reasonIn } from '../errors';
import { verbOf, VERBS, type Verb, type Version } from '../methods';
import type { Binding, ErrorFormat, ForeignRequest, OutgoingCall, RecognisedCall, Route } from './binding';
import { httpHeaders, httpUrls, JSON_TYPE } from './json-rpc';

const PUSH_CONFIGS = '/tasks/{task}/pushNotificationConfigs';

const ROUTES: Record<Verb, [method: string, path: string]> = {
  send: ['POST', '/message:send'],
  stream: ['POST', '/message:stream'],
  cancel: ['POST', '/tasks/{task}:cancel'],
  subscribe: ['POST', '/tasks/{task}:subscribe'],
  get: ['GET', '/tasks/{task}'],
  list: ['GET', '/tasks'],
  setPush: ['POST', PUSH_CONFIGS],
  getPush: ['GET', `${PUSH_CONFIGS}/{config}`],
  listPush: ['GET', PUSH_CONFIGS],
  deletePush: ['DELETE', `${PUSH_CONFIGS}/{config}`],
  card: ['GET', '/extendedAgentCard'],
};

function routeOf(verb: Verb, version: Version): [method: string, path: string] {
  const [method, path] = ROUTES[verb];
  return version === '1.0' ? [method, path] : [method, verb === 'card' ? '/v1/card' : `/v1${path}`];
}

function prepare(call: OutgoingCall): Prepared {
  const verb = verbOf(call.method);
  if (!verb)
    throw new UsageError(`HTTP+JSON has no route for ${call.method}. Raw mode can send any request.`);
  const params = Json.parse(call.params);
  const taskKey = params.get('taskId').exists ? 'taskId' : 'id';
  const configKey = taskKey === 'id' ? 'pushNotificationConfigId' : 'id';
  const keysInPath = ['tenant'];
  const [method, route] = routeOf(verb, call.version);
  const path = route.replace(/\{(\w+)\}/g, (_, placeholder: string) => {
    const key = placeholder === 'task' ? taskKey : configKey;
    keysInPath.push(key);
    const value = params.get(key).string;
    if (!value) throw new UsageError(`${call.method} needs ${key} in its params, for the path.`);
    return pathSegment(value);
  });

  const url = new URL(call.endpoint.url);
  const tenant = params.get('tenant').string;
  url.pathname = `${url.pathname.replace(/\/$/, '')}${tenant ? `/${pathSegment(tenant)}` : ''}${path}`;
  const request = { method, headers: httpHeaders(call, method === 'POST'), restMethod: call.method };
  if (method === 'POST') return { ...request, url: url.href, body: bodyOf(verb, call.version, params) };
  for (const key of params.keys)
    if (!keysInPath.includes(key)) url.searchParams.set(key, params.get(key).string ?? params.get(key).text);
  return { ...request, url: url.href };
}

/** The server chooses its ids, and one may hold half a surrogate pair, which `encodeURIComponent` throws on. */
const pathSegment = (value: string): string => encodeURIComponent(value.replace(/\p{Surrogate}/gu, '\ufffd'));

/** 0.3 follows an older proto, which names a task by its path. A strict parser refuses `id`. */
function bodyOf(verb: Verb, version: Version, params: Json): string {
  if (version === '0.3' && verb === 'setPush') return legacyPushBody(params);
  const isNamedByPath = version === '0.3' && (verb === 'cancel' || verb === 'subscribe');
  return withMembers(params.text, {
    tenant: undefined,
    ...(isNamedByPath && { id: undefined, name: JSON.stringify(`tasks/${params.get('id').string}`) }),
  });
}

export function legacyPushBody(params: Json): string {
  const config = params.get('pushNotificationConfig');
  const parent = `tasks/${params.get('taskId').string}`;
  const configId = config.get('id').string ?? params.get('taskId').string;
  const name = JSON.stringify({ name: `${parent}/pushNotificationConfigs/${configId}` });
  return withMembers(JSON.stringify({ parent, configId }), {
    config: withMembers(name, { pushNotificationConfig: config.text || '{}' }),
  });
}

/** Tells a 404 for a route from one for a task. */
const lacksRoute = ({ response, bodyStart }: Exchange): boolean =>
  (response?.status === 404 || response?.status === 405) && !/TASK_NOT_FOUND|-32001/.test(bodyStart);

/** The specification's prose subscribes by POST and its proto by GET, so a POST that finds no route is tried as a GET. */
function withGetFallback(request: Outgoing): Outgoing {
  if (verbOf(request.restMethod ?? '') !== 'subscribe') return request;
  const headers = request.headers.filter(([name]) => name !== 'Content-Type');
  const asGet: FollowUp = {
    request: { ...request, method: 'GET', headers, body: undefined },
    title: 'subscribing by GET',
    text: 'The agent has no POST route to subscribe by.',
  };
  return { ...request, continuation: (exchange) => (lacksRoute(exchange) ? asGet : undefined) };
}

/** An interface of 1.0 may lie under /v1, where 0.3 has its routes, so a stated version decides. */
function matchRoute(httpMethod: string, address: string, stated: string | undefined): Route | undefined {
  const { origin, pathname } = new URL(address);
  for (const version of stated === '1.0' ? (['1.0'] as const) : (['0.3', '1.0'] as const)) {
    for (const verb of Object.keys(ROUTES) as Verb[]) {
      const [method, route] = routeOf(verb, version);
      const match = new RegExp(`${route.replace(/\{\w+\}/g, '([^/:]+)')}$`).exec(pathname);
      if (!match || (method !== httpMethod && verb !== 'subscribe')) continue;
      const taskId = match[1] && percentDecoded(match[1]);
      return { method: VERBS[verb][version], version, url: origin + pathname.slice(0, match.index), taskId };
    }
  }
  return undefined;
}

function recognise({ method, url, body, envelope, version }: ForeignRequest): RecognisedCall | undefined {
  const route = !envelope && matchRoute(method, url, version);
  if (!route) return undefined;
  const params = Json.tryParse(body) ?? Json.parse('{}');
  const taskId = route.taskId ?? params.get('message').get('taskId').string;
  return { ...route, restMethod: route.method, params, taskId };
}

const impliedCode = ({ response }: Exchange, verb: Verb): number | undefined =>
  response?.status === 404 && verb === 'get' ? A2A_ERRORS.TASK_NOT_FOUND.code : undefined;

const STATUSES = new Map([
  [PARSE_ERROR, 400],
  [INVALID_REQUEST, 400],
  [INVALID_PARAMS, 400],
  [METHOD_NOT_FOUND, 404],
]);
const STATUS_NAMES: Record<number, string> = { 400: 'INVALID_ARGUMENT', 404: 'NOT_FOUND' };

function writeError(error: Json, version: Version): { status: number; body: string } {
  const code = error.get('code').number ?? 0;
  const reason = reasonFor(code);
  const status = reason ? A2A_ERRORS[reason].statuses[0]! : (STATUSES.get(code) ?? 500);
  if (version === '0.3') return { status, body: error.text };
  const written = {
    code: status,
    status: STATUS_NAMES[status] ?? 'INTERNAL',
    message: error.get('message').string,
    details: reason ? [errorInfo(reason)] : [],
  };
  return { status, body: JSON.stringify({ error: written }) };
}

/** An error is a google.rpc.Status: its `code` is the HTTP status, and its details name the A2A error. */
const errors: ErrorFormat = {
  codeOf(error) {
    const code = error.get('code').number;
    // Some agents, and all of 0.3, send a JSON-RPC error here.
    if ((code ?? 0) < 0) return code;
    const reason = error.get('details').items.map(reasonIn).find(Boolean);
    return reason && A2A_ERRORS[reason].code;
  },
  impliedCode,
  write: writeError,
  detailsOf: (error) => error.get('details'),
  section: (version, exchange) =>
    version === '1.0' && !isStream(exchange) ? '116-error-handling' : undefined,
  isFromAgent: ({ exchange }, code, verb, hasAnswered) =>
    code !== undefined ||
    (hasAnswered && (exchange.response?.status === 400 || impliedCode(exchange, verb) !== undefined)),
  shapeProblem(error, { envelope, exchange }) {
    if (error === envelope.json) return ['The body has no error object.', error.get('error')];
    const [code, status] = [error.get('code'), exchange.response?.status];
    const mismatch = `The error’s code is ${code.number}, but the HTTP status is ${status}.`;
    return missingErrorMember(error) ?? (code.value === status ? undefined : [mismatch, code]);
  },
  mappingProblem(reason, _error, { response }) {
    const [{ statuses }, status] = [A2A_ERRORS[reason], response?.status ?? 0];
    return statuses.includes(status)
      ? undefined
      : `${reason} must have the status ${statuses[0]}, but has ${status}.`;
  },
  errorInfoLevel: 'error',
};

export const HTTP_JSON: Binding = {
  transport: 'http+json',
  cardNames: ['http+json', 'http_json', 'rest'],
  legacyEncoding: '0.3 proto',
  hasEnvelopes: false,
  routes: { match: matchRoute, isMissing: lacksRoute },
  errors,
  mediaTypes: (version) =>
    version === '1.0'
      ? { body: ['application/a2a+json', JSON_TYPE], isRequired: false, streamSection: '117-streaming' }
      : { body: [JSON_TYPE], isRequired: true },
  resolveUrls: httpUrls,
  prepare,
  createClient: (live) => ({ send: (request) => live.send(withGetFallback(request)) }),
  recognise,
  carries: ({ restMethod }) => restMethod !== undefined,
};
