import { STREAM_END } from '../../a2a/dialects';
import { EVENT_NAMES } from '../../a2a/events';
import { isHttpError, type Exchange } from '../../model/exchange';
import type { Operation } from '../../model/operation';
import type { RowClass } from '../../model/row-index';
import { isFinal, isWaiting } from '../../model/states';
import type { Tally } from './tally';

/** A JSON-RPC request of the client's, with its redirects and resumptions. */
export interface Request {
  exchange: Exchange;
  row: number;
  at: number;
  /** The lines that count it. */
  tallies: Tally[];
  /** Those, and the lines of the tool whose call it is part of. */
  allTallies: Tally[];
  lastEventAt?: number;
  /** It is answered by a series of events. */
  isStream?: boolean;
  isOver?: boolean;
  isError?: boolean;
}

/** Finds the request that a row is part of, also where one channel carries the answers of many. */
export class Requests {
  readonly #byExchange = new Map<number | undefined, Request>();
  /** Those that wait for a carrier: by carrier, and then by operation. */
  readonly #riders = new Map<Exchange, Map<Operation | undefined, Request[]>>();

  add(request: Request, operation: Operation | undefined): void {
    const { carrier, request: record } = request.exchange;
    this.#byExchange.set(record.exchange, request);
    if (!carrier) return;
    const riders = this.#riders.get(carrier) ?? new Map<Operation | undefined, Request[]>();
    const waiting = riders.get(operation)?.filter(({ isOver }) => !isOver) ?? [];
    this.#riders.set(carrier, riders.set(operation, [...waiting, request]));
  }

  of(row: number, { exchange, operation, kind, from }: RowClass): Request | undefined {
    const { exchange: id, follows } = exchange!.request;
    const earlier = this.#byExchange.get(follows);
    if (earlier && !this.#byExchange.has(id)) this.#byExchange.set(id, earlier);
    if (!exchange!.isCarrier) return this.#byExchange.get(id);
    const riders = (from === 'server' && this.#riders.get(exchange!)?.get(operation)) || [];
    const answered = riders.find((rider) => rider.exchange.replyRow === row);
    if (answered || !operation) return answered;
    return riders.findLast(({ isOver, isStream }) => isStream || (!isOver && kind !== 'event'));
  }

  /** Those that a carrier has yet to answer. */
  waitingOn(carrier: Exchange): Request[] {
    return [...(this.#riders.get(carrier)?.values() ?? [])].flat().filter(({ isOver }) => !isOver);
  }
}

/** What a server says to a request. Not a heartbeat, a priming event, a bare 202, or a socket's mark for a stream's end. */
export function isMessage({ from, kind, method, exchange }: RowClass): boolean {
  if (from !== 'server' || method === undefined) return false;
  if (exchange!.request.protocol !== 'a2a') return kind !== 'event';
  return kind === 'event' ? EVENT_NAMES.some((name) => name === method) : method !== STREAM_END;
}

/** Whether a row of a request is the last that the server owes it. */
export function isEnd({ isStream }: Request, rowClass: RowClass): boolean {
  const { kind, method, state, exchange } = rowClass;
  if (kind === 'response') return isMessage(rowClass) || isHttpError(exchange!);
  if (kind === 'close') return isStream === true && exchange!.close!.by === 'server';
  if (method === STREAM_END) return true;
  if (kind !== 'event' || !isMessage(rowClass)) return false;
  // The task that opens a stream may still be waiting for the answer that the request brings.
  return method === 'message' || (!!state && (isFinal(state) || (isWaiting(state) && method !== 'task')));
}
