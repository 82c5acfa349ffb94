import { concatBytes } from '../../framing/bytes';

export type Bytes = AsyncIterable<Uint8Array>;

export interface Peeked {
  /** The first bytes. They are the same however the source is split into chunks. */
  head: Uint8Array;
  /** Whether the head is all there is. */
  isWhole: boolean;
  /** Every byte, the head included. */
  bytes: Bytes;
  /** Lets go of the source, if `bytes` will not be read. */
  close(): Promise<unknown>;
}

/** Reads the first `size` bytes of a stream without consuming them. */
export async function peek(source: Bytes, size: number): Promise<Peeked> {
  const iterator = source[Symbol.asyncIterator]();
  const pieces: Uint8Array[] = [];
  let held = 0;
  while (held <= size) {
    const next = await iterator.next();
    if (next.done) break;
    pieces.push(next.value);
    held += next.value.length;
  }
  const start = concatBytes(pieces);
  const isWhole = held <= size;
  const close = async (): Promise<unknown> => iterator.return?.();
  async function* bytes(): AsyncGenerator<Uint8Array> {
    try {
      yield start;
      if (!isWhole) yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await close();
    }
  }
  return { head: start.subarray(0, size), isWhole, bytes: bytes(), close };
}
