import { EVENT_NAMES } from '../../a2a/events';
import { STREAM_END } from '../../a2a/methods';
import type { Exchange } from '../../model/exchanges/exchange';
import type { Operation } from '../../model/operations/operation';
import { isFinal, isWaiting } from '../../model/operations/states';
import type { RowClass, RowIndex } from '../../model/rows/row-index';
import type { Tally } from './statistics/tally';

/** A JSON-RPC request of the client's, with its redirects and resumptions. */
export interface Request {
  exchange: Exchange;
  operation: Operation | undefined;
  row: number;
  at: number;
  /** The lines of the statistics that count it. */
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
  readonly #rows: RowIndex;
  readonly #byRow = new Map<number, Request>();
  /** For a batch, its first. */
  readonly #byExchange = new Map<number | undefined, Request>();
  /** The requests whose answers come on a shared stream or channel: by that carrier, and then by operation. */
  readonly #byCarrier = new Map<Exchange, Map<Operation | undefined, Request[]>>();

  constructor(rows: RowIndex) {
    this.#rows = rows;
  }

  add(request: Request): void {
    const { operation, row, exchange } = request;
    const { carrier, request: record } = exchange;
    this.#byRow.set(row, request);
    if (!this.#byExchange.has(record.exchange)) this.#byExchange.set(record.exchange, request);
    if (!carrier) return;
    const carried = this.#byCarrier.get(carrier) ?? new Map<Operation | undefined, Request[]>();
    const waiting = carried.get(operation)?.filter(({ isOver }) => !isOver) ?? [];
    this.#byCarrier.set(carrier, carried.set(operation, [...waiting, request]));
  }

  of(row: number, { exchange, operation, kind, from }: RowClass): Request | undefined {
    const { exchange: id, follows } = exchange!.request;
    const earlier = this.#byExchange.get(follows);
    if (earlier && !this.#byExchange.has(id)) this.#byExchange.set(id, earlier);
    if (kind === 'request' && from === 'client') return earlier;
    const answered = this.#byRow.get(this.#rows.calls.get(row)?.row ?? -1);
    if (answered || !exchange!.isCarrier) return answered ?? this.#byExchange.get(id);
    const carried = (from === 'server' && operation && this.#byCarrier.get(exchange!)?.get(operation)) || [];
    return carried.findLast(({ isOver, isStream }) => isStream || (!isOver && kind !== 'event'));
  }

  /** The requests that were still awaiting an answer on a carrier at a time, leaving out canceled ones. */
  waitingOn(carrier: Exchange, at: number): Request[] {
    const carried = [...(this.#byCarrier.get(carrier)?.values() ?? [])].flat();
    return carried.filter((request) => !request.isOver && !wasCanceled(request, at));
  }
}

/** Whether the request is an operation's own call, and that was canceled by a time. */
export const wasCanceled = ({ operation, exchange }: Request, at: number): boolean =>
  operation?.state === 'canceled' &&
  operation.trail.at(-1)!.at <= at &&
  exchange.call?.method === operation.method;

/** Whether a row is a message from the server, and not a heartbeat, a priming event, a bare 202, or a socket's mark for a stream's end. */
export function isMessage({ from, kind, method, exchange }: RowClass): boolean {
  if (from !== 'server' || method === undefined || (kind === 'request' && method === 'ping')) return false;
  if (exchange!.request.protocol !== 'a2a') return kind !== 'event';
  return kind === 'event' ? EVENT_NAMES.some((name) => name === method) : method !== STREAM_END;
}

/** A result, an error or a task's status. A bare HTTP error, such as a gateway's 504, answers nothing. */
export const isAnswer = (rowClass: RowClass): boolean =>
  isMessage(rowClass) && (rowClass.kind === 'response' || rowClass.state !== undefined);

/** Whether a row of a request is the last that the server owes it. */
export function isEnd(rowClass: RowClass): boolean {
  const { kind, method, state } = rowClass;
  if (kind === 'response') return isMessage(rowClass);
  if (method === STREAM_END) return true;
  if (kind !== 'event' || !isMessage(rowClass)) return false;
  // The task that opens a stream may still be waiting for the answer that the request brings.
  return method === 'message' || (!!state && (isFinal(state) || (isWaiting(state) && method !== 'task')));
}
