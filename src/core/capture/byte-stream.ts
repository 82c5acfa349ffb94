import type { SegmentStore } from './segment-store';

/** One body as a continuous run of bytes, although its chunks lie among other bodies' in the store. */
export class ByteStream {
  readonly #store: SegmentStore;
  readonly #offsets: number[] = [];
  readonly #positions: number[] = [];
  #size = 0;

  constructor(store: SegmentStore) {
    this.#store = store;
  }

  get size(): number {
    return this.#size;
  }

  get chunkCount(): number {
    return this.#offsets.length;
  }

  append(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    this.#offsets.push(this.#size);
    this.#positions.push(this.#store.append(bytes));
    this.#size += bytes.length;
  }

  async read(start: number, length: number): Promise<Uint8Array<ArrayBuffer>> {
    const result = new Uint8Array(Math.max(Math.min(length, this.#size - start), 0));
    for (let chunk = this.#chunkAt(start), filled = 0; filled < result.length; chunk++) {
      const skipped = start + filled - this.#offsets[chunk]!;
      const available = (this.#offsets[chunk + 1] ?? this.#size) - start - filled;
      const target = result.subarray(filled, filled + available);
      await this.#store.readInto(target, this.#positions[chunk]! + skipped);
      filled += target.length;
    }
    return result;
  }

  #chunkAt(offset: number): number {
    let low = 0;
    let high = this.#offsets.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >>> 1;
      if (this.#offsets[middle]! <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
