import { accessStatus } from '../../capture/headers';
import type { CaptureRecord, CloseRecord, RequestRecord, Timed } from '../../capture/records';
import { IndexMap } from '../index-map';
import type { Action } from '../operations/action';
import type { Operation } from '../operations/operation';
import { isOnChannel, isStream, type Call, type Exchange } from './exchange';
import { ExchangeReader } from './exchange-reader';
import type { ExchangeContext } from './frame-reader';

type Progress = Extract<CaptureRecord, { type: 'response' | 'chunk' | 'accept' | 'close' }>;

/** Every exchange, with a reader for each that is still open. */
export class Exchanges {
  readonly #all: Exchange[] = [];
  readonly #byId = new IndexMap<Exchange>();
  readonly #byConnection = new Map<string, Exchange[]>();
  readonly #open = new Map<number, ExchangeReader>();
  /** By the id of a carrier: the exchanges whose answers are to come on it. */
  readonly #awaiting = new Map<number, Map<Exchange, ExchangeReader>>();
  /** Those that got 401 or 403, or gRPC's equivalents. */
  readonly denied = new Set<Exchange>();

  get(id: number | undefined): Exchange | undefined {
    return this.#byId.get(id);
  }

  values(): Iterable<Exchange> {
    return this.#all.values();
  }

  of(connection: string): readonly Exchange[] {
    return this.#byConnection.get(connection) ?? [];
  }

  /** Those that were added after the first `count`. */
  from(count: number): Exchange[] {
    return this.#all.slice(count);
  }

  get open(): Exchange[] {
    return Array.from(this.#open.keys(), (id) => this.#byId.get(id)!);
  }

  pendingText(id: number): string | undefined {
    return this.#open.get(id)?.pendingText;
  }

  add(
    request: Timed<RequestRecord>,
    body: Uint8Array,
    operation: Operation | undefined,
    action: Action | undefined,
    context: ExchangeContext,
  ): void {
    const firstRow = context.rows.length;
    const followed = this.get(request.follows);
    const exchange: Exchange = {
      request,
      vantage: context.connection.vantage,
      pauses: context.pauses,
      operation,
      action,
      carrier: this.get(request.carrier),
      isCarrier: request.channel !== undefined,
      isRaw: followed?.isRaw ?? (operation?.isRaw === true && !operation.wasSent),
      isDetection: !request.isObserved && !operation && context.connection.phase !== 'connected',
      isAfterStream: followed !== undefined && (followed.isAfterStream || isStream(followed)),
      sse: {},
      bodyStart: '',
      stderrEnd: '',
      eventCount: 0,
      firstRow,
      lastRow: firstRow,
      // What most exchanges come to have is there from the start, so that they share one compact layout.
      call: undefined,
      response: undefined,
      responseType: undefined,
      unread: undefined,
      firstByteAt: undefined,
      replyRow: undefined,
      lastMessageRow: undefined,
      close: undefined,
    };
    this.#all.push(exchange);
    this.#byId.set(request.exchange, exchange);
    if (!this.#byConnection.get(request.connection)?.push(exchange))
      this.#byConnection.set(request.connection, [exchange]);
    if (operation) operation.wasSent = true;
    context.check?.request(exchange);
    const reader = new ExchangeReader(exchange, body, context);
    exchange.call ??= followed?.call;
    if (!isOnChannel(exchange)) this.#open.set(request.exchange, reader);
    if (request.carrier === undefined || !exchange.call) return;
    if (isOnChannel(exchange) && exchange.carrier!.isPartlyRead) return reader.conclude(request.at);
    const awaiting = this.#awaiting.get(request.carrier) ?? new Map<Exchange, ExchangeReader>();
    this.#awaiting.set(request.carrier, awaiting.set(exchange, reader));
  }

  advance(record: Progress, bytes: Uint8Array): void {
    const reader = this.#open.get(record.exchange);
    if (record.type === 'chunk') reader?.receive(record, bytes);
    else if (record.type === 'response') reader?.respond(record);
    else if (record.type === 'accept') reader?.acceptPending(record.at);
    else this.#close(record);
    const exchange = record.type !== 'chunk' && this.get(record.exchange);
    if (exchange && [401, 403].includes(accessStatus(exchange))) this.denied.add(exchange);
    // A tapped client's connection stays open after a frame that is too large, but no more answers are read from it.
    if (record.type === 'close' || this.get(record.exchange)?.isPartlyRead) this.#concludeAwaiting(record);
  }

  /** A call that has its answer no longer needs its reader. */
  noteAnswer({ exchange }: Call): void {
    if (exchange.call?.answered && exchange.carrier)
      this.#awaiting.get(exchange.carrier.request.exchange)?.delete(exchange);
  }

  #close(close: Timed<CloseRecord>): void {
    const reader = this.#open.get(close.exchange);
    this.#open.delete(close.exchange);
    reader?.close(close);
  }

  #concludeAwaiting({ exchange: carrier, at }: Progress): void {
    for (const [exchange, reader] of this.#awaiting.get(carrier) ?? []) {
      if (!exchange.call?.answered && !this.#open.has(exchange.request.exchange)) reader.conclude(at);
    }
    this.#awaiting.delete(carrier);
  }
}
