/** Describes a client's call in terms that hold for every version and binding. */
import { unpadded } from '../../capture/masking/stand-ins';
import type { Header } from '../../capture/records';
import type { Envelope } from '../../framing/json-rpc';
import type { Json } from '../../json/json';
import { isStream, type Call, type Exchange, type Message } from '../../model/exchanges/exchange';
import type { Dialect } from '../bindings/binding';
import { bindingOf } from '../bindings';
import { serviceParamsIn } from '../bindings/websocket';
import { taskIdInPath } from '../content';
import { eventIn } from '../events';
import { member } from '../member';
import { isSendVerb, isStreamVerb, verbOf, VERBS, versionOf, type Verb } from '../methods';

export interface A2aCall extends Dialect, Pick<Call, 'id' | 'method' | 'params' | 'exchange'> {
  verb: Verb;
  /** The exchange whose URL and headers apply: the call's own, or the handshake of its socket. */
  http: Exchange;
  /** The interface's URL, without a query. In HTTP+JSON it ends with the tenant. */
  endpoint: string;
  query: URLSearchParams;
  /** Everything that may be a service parameter, such as A2A-Version: from its body, its headers and its query. */
  serviceParams: Header[];
  /** The task that it names. */
  taskId: string | undefined;
  /** The request is not in the file, and all this is inferred from its response. */
  isInferred?: boolean;
}

export const isSending = ({ verb }: A2aCall): boolean => isSendVerb(verb);

export const isStreamed = ({ verb }: A2aCall): boolean => isStreamVerb(verb);

/** After a redirect or a new token the same request is sent again, and its faults have been reported already. */
export const isResent = ({ request }: Exchange): boolean => request.follows !== undefined;

export const sentMessage = ({ params }: A2aCall): Json => params.get('message');

export const endpointOf = (url: string): string => unpadded(url.split(/[?#]/, 1)[0]!).replace(/\/$/, '');

/** All of the different values that a service parameter was given, separated by commas. */
export function serviceParam(serviceParams: Header[], name: string): string | undefined {
  const given = serviceParams.filter(([key]) => key.toLowerCase() === name.toLowerCase());
  return [...new Set(given.map(([, value]) => value.trim()).filter(Boolean))].join(', ') || undefined;
}

/** A param as text, from the body or else from the query, where HTTP+JSON has those of a GET. */
export function paramOf({ params, query }: A2aCall, name: string): string | undefined {
  const given = member(params, name);
  return given.exists ? (given.string ?? given.text) : (query.get(name) ?? undefined);
}

/** Undefined for a method that is not A2A's. */
export function describeCall(call: Call, envelope: Envelope): A2aCall | undefined {
  const { method, params, exchange } = call;
  const http = exchange.carrier ?? exchange;
  const { url, headers, channel } = http.request;
  const verb = verbOf(method);
  if (!verb || !URL.canParse(url)) return undefined;
  const binding = bindingOf(exchange);
  const query = new URL(url).searchParams;
  const serviceParams = [...(channel ? serviceParamsIn(envelope) : []), ...headers, ...query];
  // A route of 1.0 may look like one of 0.3, so the version that the request states decides.
  const isCurrentRoute = binding.routes && serviceParam(serviceParams, 'A2A-Version')?.startsWith('1.');
  const version = isCurrentRoute ? '1.0' : versionOf(method)!;
  const route = binding.routes?.match(exchange.request.method, url, version);
  const named = isSendVerb(verb)
    ? member(params.get('message'), 'taskId').string
    : member(params, 'taskId').string || params.get('id').string || taskIdInPath(params);
  return {
    ...call,
    verb,
    binding,
    http,
    query,
    serviceParams,
    version,
    endpoint: endpointOf((route ?? binding.protobuf?.methodAt(url))?.url ?? url),
    taskId: route?.taskId ?? (named || undefined),
  };
}

/** For a saved response, which has no request. Without an envelope, 1.0 and 0.3 look too much alike to tell. */
export function inferCall(response: Message): A2aCall | undefined {
  const { envelope, exchange, call } = response;
  const event = eventIn(response);
  if (!call || !event || envelope.type !== 'result' || !bindingOf(exchange).hasEnvelopes) return undefined;
  const isBareTask = event.body === envelope.result && event.name === 'task';
  const verb = isStream(exchange) ? 'stream' : isBareTask ? 'get' : 'send';
  const method = VERBS[verb][envelope.result.get('kind').exists ? '0.3' : '1.0'];
  const described = describeCall({ ...call, method }, envelope);
  return described && { ...described, isInferred: true };
}
