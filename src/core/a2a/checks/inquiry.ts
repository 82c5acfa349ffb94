import { headerValue } from '../../capture/headers';
import type { Json } from '../../json/json';
import { isStream, type Call, type Exchange, type Message } from '../../model/exchanges/exchange';
import { restCallOf } from '../bindings/http-json';
import { readEvent } from '../events';
import { member } from '../member';
import { verbOf, versionOf, type Dialect, type Verb } from '../methods';
import { unpadded } from './sight';

/** A client's call, in terms that hold for every dialect and binding. */
export interface Inquiry extends Dialect {
  verb: Verb;
  call: Call;
  /** The exchange whose address and headers apply: the call's own, or the opening of its socket. */
  opener: Exchange;
  /** The interface's address, without a query. In HTTP+JSON it ends with the tenant. */
  endpoint: string;
  query: URLSearchParams;
  /** The task that it names. */
  taskId: string | undefined;
  /** A socket's stand-in for headers. */
  serviceParams: Json | undefined;
  /** The request is not in the file, and all this is inferred from its answer. */
  isAssumed: boolean;
}

export const isSending = ({ verb }: Inquiry): boolean => verb === 'send' || verb === 'stream';

export const isStreamed = ({ verb }: Inquiry): boolean => verb === 'stream' || verb === 'subscribe';

export const sentMessage = ({ call }: Inquiry): Json => call.params.get('message');

export const endpointOf = (address: string): string =>
  unpadded(address.split(/[?#]/, 1)[0]!).replace(/\/$/, '');

/** Such as A2A-Version, from wherever a binding lets a client put it. */
export function serviceParam(
  { serviceParams, opener, query }: Pick<Inquiry, 'serviceParams' | 'opener' | 'query'>,
  name: string,
): string | undefined {
  const isIt = (key: string): boolean => key.toLowerCase() === name.toLowerCase();
  const values = [
    ...(serviceParams?.keys.filter(isIt).map((key) => serviceParams.get(key).string) ?? []),
    ...opener.request.headers.filter(([key]) => isIt(key)).map(([, value]) => value),
    headerValue([...query], name),
  ];
  return [...new Set(values.map((value) => value?.trim()).filter(Boolean))].join(', ') || undefined;
}

/** A parameter that HTTP+JSON puts in the query, as text. */
export function paramOf({ call, query }: Inquiry, name: string): string | undefined {
  const given = member(call.params, name);
  return given.exists ? (given.string ?? given.text) : (query.get(name) ?? undefined);
}

/** Nothing for a method that is not A2A's. */
export function inquiryIn(call: Call, envelope: Json): Inquiry | undefined {
  const { exchange, method, params } = call;
  const opener = exchange.carrier ?? exchange;
  const { url, channel } = opener.request;
  const verb = verbOf(method);
  if (!verb || !URL.canParse(url)) return undefined;
  const isRest = exchange.request.restMethod !== undefined;
  const query = new URL(url).searchParams;
  const serviceParams = channel ? envelope.get('serviceParams') : undefined;
  // An interface of 1.0 may lie under /v1, where 0.3 has its routes.
  const saysCurrent =
    isRest && serviceParam({ serviceParams, opener, query }, 'A2A-Version')?.startsWith('1.');
  const version = saysCurrent ? '1.0' : versionOf(method)!;
  const route = isRest ? restCallOf(exchange.request.method, url, version === '1.0') : undefined;
  const named = isRest || verb === 'send' || verb === 'stream' ? params.get('message') : params;
  return {
    verb,
    call,
    opener,
    query,
    serviceParams,
    version,
    transport: isRest ? 'http+json' : channel === 'websocket' ? 'websocket' : 'json-rpc',
    endpoint: endpointOf(route?.base ?? url),
    taskId: route?.taskId ?? (member(named, 'taskId').string || named.get('id').string || undefined),
    isAssumed: false,
  };
}

/** For a saved response. Without an envelope, 1.0 and 0.3 look too much alike to tell. */
export function inquiryBehind({ envelope, exchange, call }: Message): Inquiry | undefined {
  if (!call || envelope.type !== 'result' || exchange.request.restMethod !== undefined) return undefined;
  const event = readEvent(envelope.result);
  if (!event) return undefined;
  const isBare = event.body === envelope.result;
  return {
    verb: isStream(exchange) ? 'stream' : isBare && event.name === 'task' ? 'get' : 'send',
    call,
    opener: exchange,
    query: new URLSearchParams(),
    serviceParams: undefined,
    version: envelope.result.get('kind').exists ? '0.3' : '1.0',
    transport: 'json-rpc',
    endpoint: exchange.request.url,
    taskId: undefined,
    isAssumed: true,
  };
}
