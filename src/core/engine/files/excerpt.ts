import type { Entry, PlacedRecord } from '../../capture/capture';
import type { Cause } from '../../capture/records';
import type { Exchange } from '../../model/exchanges/exchange';
import type { Model } from '../../model/model';

/** Selects the records and bytes that make up some of a capture's rows, with the requests that they belong to. */
export class CaptureExcerpt {
  readonly #model: Model;
  readonly #rows: Set<number>;
  readonly #exchanges = new Set<number>();
  /** The exchanges whose gRPC status is among the rows. It is in their close. */
  readonly #statuses = new Set<number>();
  /** The ids of the connections, operations and actions to keep. */
  readonly #keptIds = new Set<string | undefined>();
  /** For each response body, the byte ranges to keep, last first. */
  readonly #ranges = new Map<string, [start: number, end: number][]>();

  constructor(model: Model, rows: number[]) {
    this.#model = model;
    this.#rows = new Set(rows);
    // Without its endpoint event, a stream is not known to carry the answers to other requests.
    for (const row of rows) {
      const { exchange } = model.rows.classOf(row);
      const { endpointRow } = (exchange?.carrier ?? exchange)?.sse ?? {};
      if (endpointRow !== undefined) this.#rows.add(endpointRow);
    }
    for (const row of [...this.#rows].sort((a, b) => b - a)) this.#keepRow(row);
    for (const exchange of model.exchanges.values())
      if (this.#rows.has(exchange.replyRow ?? -1)) this.#keepExchange(exchange);
  }

  /** Yields what is kept of an entry. Entries must be given in order. */
  *of([record, bytes]: Entry, index: number, { start }: PlacedRecord): Generator<Entry> {
    const { rowsBefore, rows } = this.#model;
    const isShown =
      this.#rows.has((rowsBefore[index + 1] ?? rows.length) - 1) &&
      rowsBefore[index] !== (rowsBefore[index + 1] ?? rows.length);
    if ('exchange' in record && !this.#exchanges.has(record.exchange)) return;
    switch (record.type) {
      case 'chunk':
        for (const part of this.#partsOf(`${record.exchange} ${record.isStderr === true}`, bytes, start))
          yield [record, part];
        return;
      case 'connection':
      case 'route':
        if (this.#keptIds.has(record.connection))
          yield [{ ...record, blindSpots: [...new Set([...record.blindSpots, 'gaps' as const])] }, bytes];
        return;
      case 'request':
        yield [{ ...record, cause: this.#keptCause(record.cause) }, bytes];
        return;
      case 'close': {
        // A plain body becomes a row only when it ends.
        const hasRows =
          this.#ranges.has(`${record.exchange} false`) &&
          rows.classOf(this.#model.exchanges.get(record.exchange)!.lastRow).kind !== 'close';
        if (isShown || hasRows || this.#statuses.has(record.exchange))
          yield [{ ...record, action: this.#keptCause(record).action }, bytes];
        return;
      }
      case 'intervention':
      case 'delivery':
        // Without it, what the tap did would pass for the server's work.
        yield [record, bytes];
        return;
      case 'restart':
      case 'note':
      case 'action':
        if (isShown)
          yield [
            record.type === 'note' ? { ...record, cause: this.#keptCause(record.cause) } : record,
            bytes,
          ];
        return;
      default:
        if (
          !('connection' in record) ||
          this.#keptIds.has('operation' in record ? record.operation : record.connection)
        )
          yield [record, bytes];
    }
  }

  #keepRow(row: number): void {
    const { rows, actionsByRow } = this.#model;
    const { connection, operation, exchange, from, framing, intervention } = rows.classOf(row);
    this.#keptIds.add(connection.id).add(connection.serves).add(operation?.id).add(actionsByRow.get(row)?.id);
    this.#keepExchange(exchange ?? this.#model.exchanges.get(intervention?.exchange));
    if (framing === 'grpc-status') return void this.#statuses.add(exchange!.request.exchange);
    if (from !== 'server') return;
    const body = `${exchange!.request.exchange} ${framing === 'stderr'}`;
    const ranges = this.#ranges.get(body) ?? [];
    this.#ranges.set(body, ranges);
    // The rows of a batch share their bytes, and an event may have a comment among its lines.
    const [start, end] = [rows.start(row), rows.start(row) + rows.size(row)];
    if (start < (ranges.at(-1)?.[0] ?? Infinity)) ranges.push([start, end]);
  }

  #keepExchange(exchange: Exchange | undefined): void {
    if (!exchange || this.#exchanges.has(exchange.request.exchange)) return;
    this.#exchanges.add(exchange.request.exchange);
    this.#keptIds.add(exchange.request.cause.operation);
    this.#keepExchange(exchange.carrier);
    this.#keepExchange(this.#model.exchanges.get(exchange.request.follows));
  }

  #keptCause({ operation, action }: Cause): Cause {
    return {
      operation: this.#keptIds.has(operation) ? operation : undefined,
      action: this.#keptIds.has(action) ? action : undefined,
    };
  }

  *#partsOf(body: string, bytes: Uint8Array, offset: number): Generator<Uint8Array> {
    const ranges = this.#ranges.get(body) ?? [];
    for (
      let range = ranges.at(-1);
      range && range[0] < offset + Math.max(bytes.length, 1);
      range = ranges.at(-1)
    ) {
      yield bytes.subarray(Math.max(range[0] - offset, 0), range[1] - offset);
      if (range[1] > offset + bytes.length) return;
      ranges.pop();
    }
  }
}
