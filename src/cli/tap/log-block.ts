/**
 * A log is a run of blocks, since entries cost far less to encode together than each between two messages. A block has
 * a prefix, each entry's time and byte count, all the entries as one JSON list, and then their bytes.
 */
import type { LogEntry } from './log-decoder';

export const PREFIX = { size: 0, count: 4, jsonSize: 8, latest: 12, end: 20 };
const ROW = { time: 0, byteCount: 8, end: 12 };
/** Pieces that are smaller on average are copied into one. */
const SMALL_BYTES = 2048;

export type TimedEntry = [entry: LogEntry, bytes: Buffer, time: number];

/** The entries of a block to come. Neither they nor their bytes may change meanwhile. */
export class OpenBlock {
  byteCount = 0;
  readonly #entries: LogEntry[] = [];
  readonly #times: number[] = [];
  readonly #byteCounts: number[] = [];
  readonly #bytes: Uint8Array[] = [];

  get count(): number {
    return this.#entries.length;
  }

  add(entry: LogEntry, time: number, bytes: Uint8Array | undefined): void {
    this.#entries.push(entry);
    this.#times.push(time);
    this.#byteCounts.push(bytes?.length ?? 0);
    if (!bytes) return;
    this.#bytes.push(bytes);
    this.byteCount += bytes.length;
  }

  encode(): Uint8Array[] {
    const { count } = this;
    const json = Buffer.from(JSON.stringify(this.#entries));
    const table = new DataView(new ArrayBuffer(PREFIX.end + count * ROW.end));
    const size = table.byteLength + json.length + this.byteCount;
    table.setUint32(PREFIX.size, size);
    table.setUint32(PREFIX.count, count);
    table.setUint32(PREFIX.jsonSize, json.length);
    table.setFloat64(PREFIX.latest, Math.max(...this.#times));
    for (let index = 0, row = PREFIX.end; index < count; index++, row += ROW.end) {
      table.setFloat64(row + ROW.time, this.#times[index]!);
      table.setUint32(row + ROW.byteCount, this.#byteCounts[index]!);
    }
    const pieces = [new Uint8Array(table.buffer), json, ...this.#bytes];
    return this.byteCount < pieces.length * SMALL_BYTES ? [Buffer.concat(pieces, size)] : pieces;
  }
}

/** It takes only the block's prefix. */
export const sizeOfBlock = (block: Buffer): number => block.readUInt32BE(PREFIX.size);

export const latestIn = (block: Buffer): number => block.readDoubleBE(PREFIX.latest);

/** Leaves out a last block of which there is only a part. */
export function* blocksIn(bytes: Buffer): Generator<Buffer> {
  for (let rest = bytes; rest.length >= PREFIX.end && rest.length >= sizeOfBlock(rest);) {
    yield rest.subarray(0, sizeOfBlock(rest));
    rest = rest.subarray(sizeOfBlock(rest));
  }
}

export function entriesIn(block: Buffer): TimedEntry[] {
  const jsonStart = PREFIX.end + block.readUInt32BE(PREFIX.count) * ROW.end;
  let end = jsonStart + block.readUInt32BE(PREFIX.jsonSize);
  return (JSON.parse(block.toString('utf8', jsonStart, end)) as LogEntry[]).map((entry, index) => {
    const row = PREFIX.end + index * ROW.end;
    const bytes = block.subarray(end, (end += block.readUInt32BE(row + ROW.byteCount)));
    // A copy, or a piece that waits for the rest of its message would keep the whole block in memory.
    return [entry, Buffer.from(bytes), block.readDoubleBE(row + ROW.time)];
  });
}
