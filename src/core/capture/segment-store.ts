const SEGMENT_SIZE = 1 << 20;

/** One append-only run of bytes, kept in segments so that it never has to be copied to grow. */
export class SegmentStore {
  readonly #segments: Uint8Array[] = [];
  #size = 0;

  get size(): number {
    return this.#size;
  }

  /** Returns the position of the first byte. */
  append(bytes: Uint8Array): number {
    const position = this.#size;
    for (let copied = 0; copied < bytes.length;) {
      const offset = this.#size % SEGMENT_SIZE;
      if (offset === 0) this.#segments.push(new Uint8Array(SEGMENT_SIZE));
      const piece = bytes.subarray(copied, copied + SEGMENT_SIZE - offset);
      this.#segments.at(-1)!.set(piece, offset);
      copied += piece.length;
      this.#size += piece.length;
    }
    return position;
  }

  /** Fills `target` from `position` on. Asynchronous, so that callers never rely on a segment being in memory. */
  async readInto(target: Uint8Array, position: number): Promise<void> {
    for (let copied = 0; copied < target.length;) {
      const offset = (position + copied) % SEGMENT_SIZE;
      const segment = this.#segments[Math.floor((position + copied) / SEGMENT_SIZE)]!;
      const piece = segment.subarray(offset, offset + target.length - copied);
      target.set(piece, copied);
      copied += piece.length;
    }
  }
}
