import type { Capture } from '../../../capture/capture';
import type { Header, Side } from '../../../capture/records';
import { BoundedMap } from '../../../model/bounded-map';
import { isOnChannel, isSuccess, type Exchange } from '../../../model/exchanges/exchange';
import type { RowClass, RowIndex } from '../../../model/rows/row-index';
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
    if (framing === 'grpc') return { size, payload: Math.max(size - 5, 0) };
    if (framing === 'lines') return { size, payload: Math.max(size - 1, 0) };
    const isReceipt = from === 'server' && exchange!.carrier && isSuccess(exchange!) && method === undefined;
    return { size, payload: kind === 'comment' || isReceipt ? 0 : size };
  }
}

const [LF, CR, SPACE, COLON] = [0x0a, 0x0d, 0x20, 0x3a];
const DATA = [0x64, 0x61, 0x74, 0x61];

/**
 * The length of an SSE event's data, as a client would join it, and of the comments among its lines.
 * It runs for every event of a flood and needs bytes, not text, so it does not use the parser.
 */
export function sseBytes(bytes: Uint8Array, start: number, end: number): { data: number; comments: number } {
  let [total, lines, comments] = [0, 0, 0];
  const hasBom = bytes[start] === 0xef && bytes[start + 1] === 0xbb && bytes[start + 2] === 0xbf;
  for (let line = hasBom ? start + 3 : start; line < end;) {
    let stop = line;
    while (stop < end && bytes[stop] !== LF && bytes[stop] !== CR) stop++;
    const length = stop - line;
    const isData =
      (length === 4 || (length > 4 && bytes[line + 4] === COLON)) &&
      DATA.every((byte, i) => bytes[line + i] === byte);
    if (isData) {
      total += Math.max(length - (bytes[line + 5] === SPACE ? 6 : 5), 0);
      lines++;
    }
    const next = stop + (bytes[stop] === CR && bytes[stop + 1] === LF ? 2 : 1);
    if (bytes[line] === COLON && stop < end) comments += Math.min(next, end) - line;
    line = next;
  }
  return { data: total + Math.max(lines - 1, 0), comments };
}

/** Of one unfragmented, uncompressed frame: https://www.rfc-editor.org/rfc/rfc6455#section-5.2 */
export const socketHeaderBytes = (payload: number, from: Side): number =>
  (payload < 126 ? 2 : payload < 65_536 ? 4 : 10) + (from === 'client' ? 4 : 0);

/** As HTTP/1.1 writes them, with the blank line. */
const headerBytes = (headers: Header[]): number =>
  headers.reduce((sum, [name, value]) => sum + name.length + value.length + 4, 2);

function requestHeadBytes({ request: { method, url, headers } }: Exchange): number {
  const target = url.replace(/^[^/]*\/\/[^/?]*/, '') || '/';
  return `${method} ${target} HTTP/1.1\r\n`.length + headerBytes(headers);
}

/** With the request headers that are known only once there is a response. */
function responseHeadBytes({ response }: Exchange): Record<Side, number> {
  const { status, statusText, headers, addedHeaders = [] } = response!;
  return {
    client: headerBytes(addedHeaders) - 2,
    server: status === 0 ? 0 : `HTTP/1.1 ${status} ${statusText}\r\n`.length + headerBytes(headers),
  };
}
