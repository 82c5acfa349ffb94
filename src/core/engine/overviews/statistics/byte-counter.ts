import type { Capture } from '../../../capture/capture';
import { BoundedMap } from '../../../model/bounded-map';
import { isOnChannel, isSuccess, type Exchange } from '../../../model/exchanges/exchange';
import type { RowClass, RowIndex } from '../../../model/rows/row-index';
import {
  headerBytes,
  requestHeadBytes,
  responseHeadBytes,
  socketHeaderBytes,
  sseBytes,
} from './framing-bytes';
import type { Tally } from './tally';

const BLOCK_BYTES = 1 << 16;
/** Enough for many streams that take turns. */
const KEPT_BLOCKS = 256;

const isSseEvent = ({ framing, kind, item }: RowClass): boolean =>
  !item && kind !== 'comment' && (framing === 'sse' || framing === 'unterminated-sse');

/** Splits each row's size into payload and framing. Only an SSE event's bytes have to be read for that. */
export class ByteCounter {
  readonly #capture: Capture;
  readonly #rows: RowIndex;
  readonly #blocks = new BoundedMap<{ start: number; bytes: Uint8Array }, Exchange>(KEPT_BLOCKS);
  readonly #responded = new Set<Exchange>();

  constructor(capture: Capture, rows: RowIndex) {
    this.#capture = capture;
    this.#rows = rows;
  }

  isReadyFor(row: number, rowClass: RowClass): boolean {
    if (!isSseEvent(rowClass)) return true;
    const block = this.#blocks.get(rowClass.exchange!);
    const start = this.#rows.start(row);
    return (
      !!block && block.start <= start && start + this.#rows.size(row) <= block.start + block.bytes.length
    );
  }

  async prepare(row: number, exchange: Exchange): Promise<void> {
    const start = this.#rows.start(row);
    const body = this.#capture.body(exchange.request.exchange, 'server');
    const bytes = await body.read(start, Math.max(this.#rows.size(row), BLOCK_BYTES));
    this.#blocks.set(exchange, { start, bytes });
  }

  release(): void {
    this.#blocks.clear();
  }

  count(row: number, rowClass: RowClass, tallies: Tally[]): void {
    const { from, framing, item } = rowClass;
    const exchange = rowClass.exchange!;
    // The rows of a batch share one frame.
    if (item || framing === 'stderr') return;
    const { channel } = (exchange.carrier ?? exchange).request;
    if (!isOnChannel(exchange) && channel !== 'stdio' && channel !== 'webhook')
      this.#countHeads(row, exchange, tallies);
    if (!from) return;
    const { size, payload } = this.#measure(row, rowClass);
    const headers = channel === 'webhook' && this.#rows.headers.get(row);
    const isSocketFrame = channel === 'websocket' && (framing === 'messages' || isOnChannel(exchange));
    const added = isSocketFrame ? socketHeaderBytes(size, from) : headers ? headerBytes(headers) : 0;
    for (const tally of tallies) tally.addBytes(from, payload, size - payload + added);
  }

  #countHeads(row: number, exchange: Exchange, tallies: Tally[]): void {
    if (row === exchange.firstRow) {
      for (const tally of tallies) tally.addBytes('client', 0, requestHeadBytes(exchange));
    } else if (exchange.response && !this.#responded.has(exchange)) {
      this.#responded.add(exchange);
      const { client, server } = responseHeadBytes(exchange);
      for (const tally of tallies) {
        tally.addBytes('client', 0, client);
        tally.addBytes('server', 0, server);
      }
    }
  }

  #measure(row: number, rowClass: RowClass): { size: number; payload: number } {
    const { kind, from, framing, exchange, method } = rowClass;
    const size = this.#rows.size(row);
    if (isSseEvent(rowClass)) {
      const { start, bytes } = this.#blocks.get(exchange!)!;
      const offset = this.#rows.start(row) - start;
      const { data, comments } = sseBytes(bytes, offset, offset + size);
      // A comment is counted as a row of its own.
      return { size: size - comments, payload: data };
    }
    if (framing === 'lines') return { size, payload: Math.max(size - 1, 0) };
    const isReceipt = from === 'server' && exchange!.carrier && isSuccess(exchange!) && method === undefined;
    return { size, payload: kind === 'comment' || isReceipt ? 0 : size };
  }
}
