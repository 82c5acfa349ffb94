import { mediaType } from '../capture/headers';
import type { CloseRecord, RequestRecord, ResponseRecord, Side, Timed } from '../capture/records';
import type { Envelope } from '../framing/json-rpc';
import type { Json } from '../json/json';
import type { Action } from './action';
import type { Moment, Operation } from './operation';
import { oneLine } from './phrases';

/** One HTTP request and its response. */
export interface Exchange {
  request: Timed<RequestRecord>;
  response?: Timed<ResponseRecord>;
  close?: Timed<CloseRecord>;
  operation: Operation | undefined;
  action: Action | undefined;
  /** The JSON-RPC request in its body. */
  call?: Call;
  /** The response, where it is JSON but no message, such as an agent's card. */
  document?: Json;
  firstByteAt?: number;
  /** The start of the response's body, for explanations. */
  bodyStart: string;
  eventCount: number;
  firstRow: number;
  /** The first answer to its call, wherever that came. */
  replyRow?: number;
  lastRow: number;
}

/** A JSON-RPC request, from either side. */
export interface Call {
  id: Json;
  method: string;
  params: Json;
  exchange: Exchange;
  operation: Operation | undefined;
  answered: boolean;
}

export interface Message extends Moment {
  envelope: Envelope;
  from: Side;
  exchange: Exchange;
  /** The call that this message makes or answers. */
  call: Call | undefined;
}

export const isStream = ({ response }: Exchange): boolean =>
  mediaType(response?.headers) === 'text/event-stream';

export const isHttpError = ({ response }: Exchange): boolean => (response?.status ?? 0) >= 400;

export function statusLine({ response }: Pick<Exchange, 'response'>): string {
  if (!response) return 'no response';
  return response.status === 0 ? 'a hidden response' : `${response.status} ${response.statusText}`.trim();
}

/** Why an exchange that has ended brought no answer, and whether the work has certainly failed. */
export function whyUnanswered(exchange: Exchange): { state: 'failed' | 'unknown'; reason: string } {
  const { close, response, bodyStart } = exchange;
  const body = bodyStart ? `: ${oneLine(bodyStart, 600)}` : '.';
  if (isHttpError(exchange)) return { state: 'failed', reason: `HTTP ${statusLine(exchange)}${body}` };
  if (close?.by === 'client')
    return { state: 'unknown', reason: `Closed before an answer: ${close.reason}.` };
  if (!response) {
    const reason = `No response (${close?.reason}). The server may have stopped, or its CORS settings may not allow this request’s headers.`;
    return { state: 'failed', reason };
  }
  if (close?.by === 'network') {
    return { state: 'unknown', reason: 'The connection broke before an answer. The work may have gone on.' };
  }
  if (isStream(exchange)) {
    return { state: 'unknown', reason: 'The server closed the stream without an answer.' };
  }
  if (!bodyStart) return { state: 'unknown', reason: `HTTP ${statusLine(exchange)}, with no answer in it.` };
  return { state: 'failed', reason: `HTTP ${statusLine(exchange)}, but no answer to this request${body}` };
}
