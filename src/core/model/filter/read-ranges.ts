import type { ByteStream } from '../../capture/byte-stream';
import type { Payloads } from '../rows/payloads';
import type { RowClass } from '../rows/row-index';

/** Rows that lie near one another in one body, and so are read as one. Without a body, each is read alone. */
export interface ReadRange {
  body: ByteStream | undefined;
  start: number;
  end: number;
  rows: number[];
}

/** A request or a response without a message. Its row shows what its body lacks, such as a status or an address. */
export const isPlainHttp = ({ method, kind }: RowClass): boolean =>
  method === undefined && (kind === 'request' || kind === 'response');

const RANGE_BYTES = 1 << 17;
/** What is asked of the store at once, so that its waits overlap. */
const BATCH_BYTES = 1 << 21;
const BATCH_RANGES = 64;
const BATCH_ROWS = 1 << 15;

/** The next batch of the rows that are wanted, from `first` on. */
export function rangesFrom(
  payloads: Payloads,
  first: number,
  isWanted: (row: number) => boolean,
): ReadRange[] {
  const { rows } = payloads.model;
  const ranges: ReadRange[] = [];
  const latest = new Map<ByteStream | undefined, ReadRange>();
  const limit = Math.min(first + BATCH_ROWS, rows.length);
  let bytes = 0;
  let rowClass: RowClass | undefined;
  let body: ByteStream | undefined;
  for (let row = first; row < limit && bytes < BATCH_BYTES && ranges.length < BATCH_RANGES; row++) {
    if (!isWanted(row)) continue;
    if (rows.classOf(row) !== rowClass) {
      rowClass = rows.classOf(row);
      // Every element of a batch spans its whole frame.
      body = rowClass.item || isPlainHttp(rowClass) ? undefined : payloads.bodyOf(row);
    }
    const start = body ? rows.start(row) : 0;
    const end = body ? start + rows.size(row) : 0;
    let range = latest.get(body);
    if (!range || start < range.start || end - range.start > RANGE_BYTES) {
      range = { body, start, end: start, rows: [] };
      ranges.push(range);
      latest.set(body, range);
    }
    range.rows.push(row);
    bytes += Math.max(end - range.end, 0);
    range.end = Math.max(range.end, end);
  }
  return ranges;
}
