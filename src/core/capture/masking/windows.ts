import type { ByteStream } from '../byte-stream';

/** Small enough to stay in the processor's cache, and for its text to be cheap for the garbage collector. */
export const SCAN_BYTES = 120_000;
/** A secret may lie across two chunks, so the end of what was scanned is scanned again. */
export const OVERLAP_BYTES = 8192;

export interface Range {
  start: number;
  end: number;
  /** Set for a response's body, which may grow until this exchange is closed. */
  exchange: number | undefined;
}

/** The part of a body that is scanned at once. */
export interface BodyWindow extends Range {
  body: ByteStream;
  /** Whether more bytes may follow. */
  goesOn: boolean;
}

/** Where to read from, for a scan that begins at `start`. */
export const baseOf = (start: number): number => Math.max(start - OVERLAP_BYTES, 0);

/** An empty range has one window too, since the end of a body can end a value. */
export function windowsOf(body: ByteStream, range: Range, size: number, closed: Set<number>): BodyWindow[] {
  const { exchange } = range;
  const mayGrow = exchange !== undefined && !closed.has(exchange);
  const windows: BodyWindow[] = [];
  let { start } = range;
  do {
    const end = Math.min(start + size, range.end);
    windows.push({ body, start, end, exchange, goesOn: end < range.end || mayGrow });
    start = end;
  } while (start < range.end);
  return windows;
}
