import type { Connection } from '../../../model/connection';
import type { Operation } from '../../../model/operations/operation';
import { isFailure, isFinal } from '../../../model/operations/states';
import { isFault } from '../../../model/rows/faults';
import type { RowClass, RowIndex } from '../../../model/rows/row-index';
import type { EngineContext } from '../../context';
import { durationOf } from '../../operations';
import { isAnswer, isEnd, isMessage, Requests, wasCanceled, type Request } from '../requests';
import { ByteCounter } from './byte-counter';
import { Tally } from './tally';

export type Grouping = 'method' | 'tool' | 'connection';

export interface Group {
  total: Tally;
  parts: Map<Connection, Tally>;
}

/** A call of a tool, however many requests it takes. */
interface ToolCall {
  tallies: Tally[];
  row: number;
  at: number;
  hasFirstEvent?: boolean;
}

/** Reads the rows once, and keeps the figures of every method, tool and connection. */
export class StatisticsCollector {
  readonly groups: Record<Grouping, Map<string, Group>> = {
    method: new Map(),
    tool: new Map(),
    connection: new Map(),
  };
  readonly #context: EngineContext;
  readonly #rows: RowIndex;
  readonly #bytes: ByteCounter;
  readonly #requests: Requests;
  readonly #calls = new Map<Operation, ToolCall>();
  readonly #unfinished = new Set<Operation>();
  /** Failed detection probes are left out of the statistics, unless the connection then fails too. */
  readonly #failedProbes = new Map<Request, { at: number; rowClass: RowClass }>();
  scanned = 0;

  constructor(context: EngineContext) {
    const { capture, model } = context;
    this.#context = context;
    this.#rows = model.rows;
    this.#requests = new Requests(model.rows);
    this.#bytes = new ByteCounter(capture, model.rows);
  }

  async advance(mustPause: () => boolean): Promise<boolean> {
    while (this.scanned < this.#rows.length) {
      const row = this.scanned;
      const rowClass = this.#rows.classOf(row);
      const { exchange, connection } = rowClass;
      let hasWaited = false;
      if (exchange && exchange.request.probe === undefined && connection.serves === undefined) {
        hasWaited = !this.#bytes.isReadyFor(row, rowClass);
        if (hasWaited) await this.#bytes.prepare(row, exchange);
        this.#read(row, rowClass);
      }
      this.scanned++;
      if ((hasWaited || row % 256 === 255) && mustPause()) break;
    }
    for (const operation of this.#unfinished) if (isFinal(operation.state)) this.#finish(operation);
    this.#settleProbes();
    if (this.scanned < this.#rows.length) return false;
    this.#bytes.release();
    return true;
  }

  #talliesOf(grouping: Grouping, name: string, connection: Connection): Tally[] {
    const groups = this.groups[grouping];
    if (!groups.has(name)) groups.set(name, { total: new Tally(), parts: new Map() });
    const { total, parts } = groups.get(name)!;
    if (!parts.has(connection)) parts.set(connection, new Tally());
    return [total, parts.get(connection)!];
  }

  #read(row: number, rowClass: RowClass): void {
    const { connection, operation, exchange, kind, isError } = rowClass;
    const call = operation && this.#callOf(operation, row, connection);
    const request = this.#requests.of(row, rowClass) ?? this.#begin(row, rowClass, call);
    const tallies = request?.allTallies ?? [
      ...this.#talliesOf('connection', '', connection),
      ...(call?.tallies ?? []),
    ];
    if (!rowClass.isInjected) this.#bytes.count(row, rowClass, tallies);
    if (call && !call.hasFirstEvent && isMessage(rowClass)) {
      call.hasFirstEvent = true;
      if (!operation.interference)
        for (const tally of call.tallies) tally.firstEvents.add(this.#rows.at(row) - call.at);
    }
    if (request && isError && exchange!.isDetection && !exchange!.isCarrier)
      this.#failedProbes.set(request, { at: this.#rows.at(row), rowClass });
    else if (request) this.#follow(request, this.#rows.at(row), rowClass);
    else if (kind === 'close' && isError && !rowClass.isInjected)
      for (const waiting of this.#requests.waitingOn(exchange!, this.#rows.at(row))) this.#fail(waiting);
  }

  #callOf(operation: Operation, row: number, connection: Connection): ToolCall | undefined {
    if (operation.method === 'tools/call' && !operation.isRaw && !this.#calls.has(operation)) {
      const tallies = this.#talliesOf('tool', operation.title, connection);
      for (const tally of tallies) tally.begin(row);
      this.#calls.set(operation, { tallies, row, at: this.#rows.at(row) });
      this.#unfinished.add(operation);
    }
    return this.#calls.get(operation);
  }

  #begin(row: number, rowClass: RowClass, call: ToolCall | undefined): Request | undefined {
    const { kind, from, method, connection, exchange, operation } = rowClass;
    if (kind !== 'request' || from !== 'client' || method === undefined) return undefined;
    const tallies = [
      ...this.#talliesOf('method', method, connection),
      ...this.#talliesOf('connection', '', connection),
    ];
    for (const tally of tallies) tally.begin(row);
    const allTallies = [...tallies, ...(call?.tallies ?? [])];
    const request = { exchange: exchange!, operation, row, at: this.#rows.at(row), tallies, allTallies };
    this.#requests.add(request);
    return request;
  }

  #follow(request: Request, at: number, rowClass: RowClass): void {
    if (isFault(rowClass)) this.#fail(request);
    // The times of a request in which a tap stepped in say nothing about the server.
    const isTimed = !request.exchange.interference && !request.operation?.interference;
    if (isTimed && isMessage(rowClass)) {
      const last = request.lastEventAt;
      if (last === undefined) for (const tally of request.tallies) tally.firstEvents.add(at - request.at);
      else for (const tally of request.allTallies) tally.gaps.add(at - last);
      request.lastEventAt = at;
    }
    request.isStream ||= rowClass.kind === 'event' && isMessage(rowClass);
    if (request.isOver || !isEnd(rowClass)) return;
    request.isOver = true;
    // A call that was given up has no duration, whatever the server says afterwards.
    if (!isTimed || wasCanceled(request, at)) return;
    for (const tally of request.tallies) tally.time(at - request.at, request.row);
  }

  #settleProbes(): void {
    for (const [request, { at, rowClass }] of this.#failedProbes) {
      const { phase } = rowClass.connection;
      if (phase === 'connecting' || phase === 'reconnecting') continue;
      this.#failedProbes.delete(request);
      if (isFault(rowClass)) this.#follow(request, at, rowClass);
    }
  }

  #fail(request: Request): void {
    if (!request.isError) for (const tally of request.tallies) tally.errors++;
    request.isError = true;
  }

  #finish(operation: Operation): void {
    this.#unfinished.delete(operation);
    const { state, interference } = operation;
    const { tallies, row } = this.#calls.get(operation)!;
    const last = this.#rows.classOf(this.#rows.operations.stateRowOf(operation)!);
    const wasAnswered = state !== 'canceled' && !interference && isAnswer(last);
    const isOurDoing = last.isInjected || last.isProvoked || (!!interference?.alteration && !isAnswer(last));
    for (const tally of tallies) {
      if (wasAnswered) tally.time(durationOf(this.#context, operation), row);
      if (isFailure(state) && !isOurDoing) tally.errors++;
    }
  }
}
