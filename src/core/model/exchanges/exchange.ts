import { accessStatus, headerValue } from '../../capture/headers';
import type {
  CloseRecord,
  Header,
  RequestRecord,
  ResponseRecord,
  Side,
  Timed,
  Vantage,
} from '../../capture/records';
import type { Envelope } from '../../framing/json-rpc';
import type { Json } from '../../json/json';
import type { Pauses } from '../checks/pauses';
import type { Interference } from '../interventions/intervention';
import type { Action } from '../operations/action';
import type { Moment, Operation, ExchangeRef } from '../operations/operation';
import { isFinal } from '../operations/states';
import type { Unread } from './unread';

/** One request and its response. A message on a channel has no response of its own, and never closes. */
export interface Exchange {
  request: Timed<RequestRecord>;
  response?: Timed<ResponseRecord>;
  /** The response's media type. */
  responseType?: string;
  /** The response is that of a streaming gRPC method, and did not end with its headers. */
  isGrpcStream?: boolean;
  close?: Timed<CloseRecord>;
  vantage: Vantage;
  pauses: Pauses;
  operation: Operation | undefined;
  action: Action | undefined;
  /** The WebSocket, process or HTTP+SSE stream on which its answer comes. */
  carrier: Exchange | undefined;
  isCarrier: boolean;
  /** The user wrote its bytes. Later requests of a raw operation, such as its polls, are the driver's. */
  isRaw: boolean;
  /** It continues a stream, and not just a request that was redirected or had its token refused. */
  isAfterStream: boolean;
  /** We sent it to find out what the server speaks. */
  isDetection: boolean;
  /** The JSON-RPC request in its body, or in that of the exchange that it resumes. */
  call?: Call;
  /** The response, where it is JSON but no message, such as an agent's card. */
  document?: Json;
  /** What its SSE events have announced. */
  sse: { endpoint?: string; endpointRow?: number; lastId?: string; retry?: number; isUnterminated?: boolean };
  /** A frame was too large or the recording was cut, so whatever seems to be missing from the response may be in what was not read. */
  isPartlyRead?: boolean;
  /** Why a gRPC message of its response could not be decoded. */
  problem?: string;
  /** What of its response could not be read. */
  unread?: Unread;
  /** For a carrier: the client's calls whose answers are still to come on it, oldest first. */
  openCalls?: Set<Call>;
  /** For a carrier: the row of the client's latest notification or raw text, until a later call is answered. */
  notifiedAt?: number | undefined;
  /** What a tap did to its request or its answers. A carrier's are those of the exchanges that it carries. */
  interference?: Interference;
  /** For a carrier: a tap changed a request on it, so an answer may fit none of the client's. */
  hasStrayAnswers?: boolean;
  firstByteAt?: number;
  /** The error with which a notification or a response was turned away. */
  refusal?: string;
  /** The start of the response's body, for explanations. */
  bodyStart: string;
  /** The end of a process's stderr, for explanations. */
  stderrEnd: string;
  eventCount: number;
  firstRow: number;
  /** The first answer to its call, wherever that came. */
  replyRow?: number;
  /** The latest message in its response. */
  lastMessageRow?: number;
  lastRow: number;
}

/** A JSON-RPC request, from either side. */
export interface Call {
  id: Json;
  method: string;
  params: Json;
  exchange: Exchange;
  operation: Operation | undefined;
  row: number;
  /** The row of its first answer. */
  replyRow?: number;
  answered: boolean;
  /** It was answered with a result at least once. */
  hasResult?: boolean;
  /** Further answers are not held to its method's schema: it has had one, or shares its id with an open call. */
  skipsAnswers?: boolean;
}

export interface Message extends Moment {
  envelope: Envelope;
  from: Side;
  /** The exchange that carried it. */
  exchange: Exchange;
  /** The call that this message makes or answers. */
  call: Call | undefined;
  /** The HTTP headers, if it was delivered to a webhook. */
  headers?: Header[];
  /** Some of its bytes were not UTF-8, and have been replaced. */
  isLossy?: boolean | undefined;
  /** A tap made it, and not the server. */
  isInjected?: boolean | undefined;
  /** The operation that the protocol's reader found it to be about. */
  operation?: Operation | undefined;
  /** What the protocol made of it, kept here so that its reader and its checks need not both work it out. */
  classification?: unknown;
}

/** A longer timer would overflow, and fire at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export const isStream = ({ responseType, isGrpcStream }: Exchange): boolean =>
  responseType === 'text/event-stream' || isGrpcStream === true;

export const isHttpError = ({ response }: Exchange): boolean => (response?.status ?? 0) >= 400;

/** Whether it was refused, and goes out again with a new token. gRPC's trailers show that only at its end. */
export const isProvisional = (exchange: Exchange): boolean =>
  exchange.response?.isProvisional === true ||
  (exchange.close?.isContinued === true && isSuccess(exchange) && accessStatus(exchange) === 401);

export const isSuccess = ({ response }: Exchange): boolean => Math.floor((response?.status ?? 0) / 100) === 2;

export const isOnChannel = ({ carrier }: ExchangeRef): boolean => carrier?.request.channel !== undefined;

/** Whether more can still come of it. */
export const isOpen = (exchange: ExchangeRef): boolean =>
  !(isOnChannel(exchange) ? exchange.carrier! : exchange).close;

/** A stream may go on after its task has ended: with gRPC's status, or with content that is only there. */
export const isWindingUp = ({ state, stream }: Operation): boolean =>
  isFinal(state) && state !== 'canceled' && stream !== undefined && isOpen(stream);

/** HTTP+SSE: the POST was accepted, and its answer is still to come on the stream. */
export const awaitsCarrier = (exchange: Exchange): boolean =>
  exchange.carrier !== undefined &&
  !exchange.carrier.close &&
  !exchange.carrier.isPartlyRead &&
  isSuccess(exchange) &&
  exchange.call?.answered === false;

export function redirectTarget({ request, response }: Exchange): URL | undefined {
  const location = headerValue(response?.headers, 'location');
  const isRedirect = [301, 302, 303, 307, 308].includes(response?.status ?? 0);
  return isRedirect && location && URL.canParse(location, request.url)
    ? new URL(location, request.url)
    : undefined;
}

/** How many milliseconds after `now` an error's Retry-After allows the next request. It holds either seconds or a date. */
export function retryAfter(exchange: Exchange, now: number): number {
  const after =
    (isHttpError(exchange) && headerValue(exchange.response!.headers, 'retry-after')?.trim()) || '0';
  const wait = /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - now;
  return Math.min(Math.max(wait || 0, 0), MAX_TIMER_MS);
}

export function statusLine({ request, response }: Pick<Exchange, 'request' | 'response'>): string {
  if (!response) return 'no response';
  if (request.channel === 'stdio') return response.statusText;
  return response.status === 0
    ? response.statusText || 'a hidden response'
    : `${response.status} ${response.statusText}`.trim();
}

/** A GET that picks up the stream of an earlier call. */
export const isResumption = ({ request }: Exchange): boolean =>
  request.follows !== undefined && request.method === 'GET' && !request.restMethod;

/** The channel or the HTTP+SSE stream that it travels on, or is. */
export const carrierOf = (exchange: Exchange): Exchange | undefined =>
  exchange.carrier ?? (exchange.isCarrier ? exchange : undefined);

/** The response or the carrier that was to bring its answer was not read to its end. */
export const mayHaveUnreadAnswer = (exchange: Exchange): boolean =>
  (exchange.carrier ?? exchange).isPartlyRead === true;
