import { concatBytes } from '../../framing/bytes';

export type Bytes = AsyncIterable<Uint8Array>;

export interface Peeked {
  /** Always the same bytes, however the source is split. */
  head: Uint8Array;
  isWhole: boolean;
  /** From the first byte on, the head included. */
  bytes: Bytes;
  /** Lets go of the source, if `bytes` will not be read. */
  close(): Promise<unknown>;
}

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
