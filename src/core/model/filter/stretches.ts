import type { ByteStream } from '../../capture/byte-stream';
import type { Payloads } from '../rows/payloads';
import type { RowClass } from '../rows/row-index';

/** Rows that lie near one another in one body, and so are read as one. Without a body, each is read alone. */
export interface Stretch {
  body: ByteStream | undefined;
  start: number;
  end: number;
  rows: number[];
}

/** A request or a response without a message. Its row shows what its body lacks, such as a status or an address. */
export const isPlainHttp = ({ method, kind }: RowClass): boolean =>
  method === undefined && (kind === 'request' || kind === 'response');

const STRETCH_BYTES = 1 << 17;
/** What is asked of the store at once, so that its waits overlap. */
const BATCH_BYTES = 1 << 21;
const BATCH_STRETCHES = 64;
const BATCH_ROWS = 1 << 15;

/** The next batch of the rows that are wanted, from `first` on. */
export function stretchesFrom(
  payloads: Payloads,
  first: number,
  isWanted: (row: number) => boolean,
): Stretch[] {
  const { rows } = payloads.model;
  const stretches: Stretch[] = [];
  const latest = new Map<ByteStream | undefined, Stretch>();
  const limit = Math.min(first + BATCH_ROWS, rows.length);
  let bytes = 0;
  let rowClass: RowClass | undefined;
  let body: ByteStream | undefined;
  for (let row = first; row < limit && bytes < BATCH_BYTES && stretches.length < BATCH_STRETCHES; row++) {
    if (!isWanted(row)) continue;
    if (rows.classOf(row) !== rowClass) {
      rowClass = rows.classOf(row);
      // Every element of a batch spans its whole frame.
      body = rowClass.item || isPlainHttp(rowClass) ? undefined : payloads.bodyOf(row);
    }
    const start = body ? rows.start(row) : 0;
    const end = body ? start + rows.size(row) : 0;
    let stretch = latest.get(body);
    if (!stretch || start < stretch.start || end - stretch.start > STRETCH_BYTES) {
      stretch = { body, start, end: start, rows: [] };
      stretches.push(stretch);
      latest.set(body, stretch);
    }
    stretch.rows.push(row);
    bytes += Math.max(end - stretch.end, 0);
    stretch.end = Math.max(stretch.end, end);
  }
  return stretches;
}
