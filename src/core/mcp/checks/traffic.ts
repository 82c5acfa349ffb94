/** Small questions about a message or an exchange, which need no memory. */
import { headerValue } from '../../capture/headers';
import { RECORDING_STOPPED } from '../../capture/records';
import type { Envelope } from '../../framing/json-rpc';
import type { Json } from '../../json/json';
import type { FramePlace } from '../../model/checks/check';
import type { Call, Exchange } from '../../model/exchanges/exchange';
import { oneLine } from '../../model/phrases';
import { metaOf } from '../meta';
import { MODERN_REVISION } from '../revisions';

export const SESSION_HEADER = 'Mcp-Session-Id';
export const VERSION_HEADER_NAME = 'MCP-Protocol-Version';

const REQUEST_METHOD =
  /^(initialize$|ping$|server\/discover$|(tools|resources|prompts|completion|logging|sampling|elicitation|roots|subscriptions|tasks)\/)/;

export const isRequestMethod = (method: string): boolean => REQUEST_METHOD.test(method);

export const isNotificationMethod = (method: string): boolean => method.startsWith('notifications/');

/** Not a request that has lost its id, which a receiver may well answer. */
export const isTrueNotification = (envelope: Envelope): boolean =>
  envelope.type === 'notification' &&
  envelope.json.get('id').value === undefined &&
  !isRequestMethod(envelope.method);

export const isBatch = ({ frame, contents }: FramePlace): boolean =>
  contents.length > 1 || (contents[0]!.type === 'message' && frame.text?.trimStart()[0] === '[');

/** Unlike the call table, it tells 7 from "7", and keeps every digit of a long number. */
export const idKey = (id: Json): string | number =>
  Number.isSafeInteger(id.value) ? id.number! : id.string === undefined ? id.text : `"${id.string}`;

export const isLegacy = (revision: string | undefined): revision is string =>
  revision !== undefined && revision !== MODERN_REVISION;

/** It asks in the manner of 2026, whichever version it names. */
export const isStatelessCall = (call: Call): boolean =>
  call.method === 'server/discover' || metaOf(call, 'protocolVersion').exists;

export const requestHeader = ({ request }: Exchange, name: string): string | undefined =>
  headerValue(request.headers, name);

export const statusOf = ({ response }: Exchange): number => response?.status ?? 0;

/** Whatever stands in front of a server may give these, and MCP leaves their form open. */
export const isGatewayStatus = (status: number): boolean =>
  status >= 500 || [401, 402, 403, 407, 408, 413, 429].includes(status);

/** A POST that brings its own answer, as on Streamable HTTP. */
export const isPlainPost = ({ request, carrier }: Exchange): boolean => request.method === 'POST' && !carrier;

export const isResumed = (exchange: Exchange): boolean =>
  requestHeader(exchange, 'last-event-id') !== undefined ||
  (exchange.request.method === 'GET' && exchange.call !== undefined);

export const placeOf = ({ request }: Exchange): string => request.url.split('?', 1)[0]!;

/** It was all read, and one side ended it, at the time that is on record. */
export const wasSeenToEnd = ({ close, isPartlyRead }: Exchange): boolean =>
  !isPartlyRead && close !== undefined && close.by !== 'network' && close.reason !== RECORDING_STOPPED;

export const GAPS = 'The source may have missed messages, or does not have their times.';
export const NO_HEADERS = 'The source does not hold the headers.';
export const ANONYMOUS = 'With no session, one client’s requests cannot be told from another’s.';
export const UNEXPOSED = `A page sees ${SESSION_HEADER} only if the server exposes it.`;

/** A method's name, for a sentence. */
export const named = (method: string): string => oneLine(method, 60);

/** A value, for a sentence that ends "and is …". */
export const found = (json: Json): string => (json.value === undefined ? 'missing' : oneLine(json.text, 60));
