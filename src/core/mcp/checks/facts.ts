/** What the checks can tell from one message or exchange alone. What depends on earlier traffic is in `Traffic`. */
import { headerValue, isCredentialHeader, sessionIn } from '../../capture/headers';
import { RECORDING_STOPPED, type Side } from '../../capture/records';
import type { Envelope } from '../../framing/json-rpc';
import type { Json } from '../../json/json';
import type { FramePlace } from '../../model/checks/check';
import type { Need } from '../../model/checks/evidence';
import {
  carrierOf,
  isOnChannel,
  type Call,
  type Exchange,
  type Message,
} from '../../model/exchanges/exchange';
import { oneLine } from '../../model/phrases';
import { metaOf } from '../meta';

export const ACKNOWLEDGED = 'notifications/subscriptions/acknowledged';

/** How many ids, sessions or URLs a check remembers. */
export const MAX_REMEMBERED = 8192;

const REQUEST_METHOD =
  /^(initialize$|ping$|server\/discover$|(tools|resources|prompts|completion|logging|sampling|elicitation|roots|subscriptions|tasks)\/)/;

export const isRequestMethod = (method: string): boolean => REQUEST_METHOD.test(method);

export const isNotificationMethod = (method: string): boolean => method.startsWith('notifications/');

/** False for a request that has lost its id, which a receiver may well answer. */
export const isTrueNotification = (envelope: Envelope): boolean =>
  envelope.type === 'notification' &&
  envelope.json.get('id').value === undefined &&
  !isRequestMethod(envelope.method);

export const isBatch = ({ frame, contents }: FramePlace): boolean =>
  contents.length > 1 || (contents[0]!.type === 'message' && frame.text?.trimStart()[0] === '[');

/** Unlike the call table, it tells 7 from "7", and keeps every digit of a long number. */
export const idKey = (id: Json): string | number =>
  Number.isSafeInteger(id.value) ? id.number! : id.string === undefined ? id.text : `"${id.string}`;

/** Whether it has the form of a request of 2026-07-28, whichever version it names. */
export const isStatelessCall = (call: Call): boolean =>
  call.method === 'server/discover' || metaOf(call, 'protocolVersion').exists;

export const otherSide = (side: Side): Side => (side === 'client' ? 'server' : 'client');

export const requestHeader = ({ request }: Exchange, name: string): string | undefined =>
  headerValue(request.headers, name);

export const statusOf = ({ response }: Exchange): number => response?.status ?? 0;

/** A gateway in front of the server may answer with these, and MCP does not say what they look like. */
export const isGatewayStatus = (status: number): boolean =>
  status >= 500 || [401, 402, 403, 407, 408, 413, 429].includes(status);

/** Whether it is a POST that is answered in its own response, unlike those of HTTP+SSE. */
export const isStreamablePost = ({ request, carrier }: Exchange): boolean =>
  request.method === 'POST' && !carrier;

export const isResumed = (exchange: Exchange): boolean =>
  requestHeader(exchange, 'last-event-id') !== undefined ||
  (exchange.request.method === 'GET' && exchange.call !== undefined);

export const endpointOf = ({ request: { url } }: Exchange): string =>
  url.includes('?') ? url.slice(0, url.indexOf('?')) : url;

/** Whether it was read in full, and was ended by one of the peers at the recorded time. */
export const wasSeenToEnd = ({ close, isPartlyRead }: Exchange): boolean =>
  !isPartlyRead && close !== undefined && close.by !== 'network' && close.reason !== RECORDING_STOPPED;

/** Names the channel, HTTP+SSE stream or session that an exchange is part of. Empty if there is none. */
export function sessionKey(exchange: Exchange): string {
  const carrier = carrierOf(exchange);
  return carrier ? `on ${carrier.request.exchange}` : (sessionIn(exchange.request.headers) ?? '');
}

export const isInSession = (exchange: Exchange): boolean =>
  carrierOf(exchange) !== undefined || sessionIn(exchange.request.headers) !== undefined;

/** For a finding that relates one request to another. A tap may see several clients at once. */
export const ONE_CLIENT: Need = {
  isMet: (exchange) => !exchange.request.isObserved || isInSession(exchange),
  reason: 'Without a session id, one client’s requests cannot be told from another’s.',
};

/** A server may show each user other tools. Two calls share a key if nothing suggests that their users differ. */
export function userKey(call: Call): string {
  const { headers, isObserved, url } = call.exchange.request;
  const credentials = headers.filter(([name]) => isCredentialHeader(name)).map(([, value]) => value);
  // Our own sessions are one user's, so what changes between them is worth knowing.
  if (!isObserved) return JSON.stringify(credentials.sort());
  const client = [headerValue(headers, 'user-agent'), metaOf(call, 'clientInfo').get('name').string];
  return JSON.stringify([credentials.sort(), sessionKey(call.exchange), url, client]);
}

/** Messages on the same response or channel arrive in the order in which they were sent. */
export const areOnOneStream = (a: Message, b: Message): boolean => streamOf(a) === streamOf(b);

const streamOf = ({ exchange }: Message): Exchange => (isOnChannel(exchange) ? exchange.carrier! : exchange);

/** A name that a peer chose, shortened for a finding. */
export const nameText = (name: string): string => oneLine(name, 60);

/** A value as it was written, so that 7 and "7" differ, or "missing". */
export const valueText = (json: Json): string => (json.value === undefined ? 'missing' : nameText(json.text));
