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

  read(start: number, length: number): Promise<Uint8Array<ArrayBuffer>> {
    return this.readInto(new Uint8Array(Math.max(Math.min(length, this.#size - start), 0)), start);
  }

  async readInto<T extends Uint8Array>(result: T, start: number): Promise<T> {
    for (const run of this.runs(start, result.length)) {
      await this.#store.readInto(result.subarray(run.skipped, run.skipped + run.length), run.position);
    }
    return result;
  }

  /** Where a range of the body lies in the store. `skipped` is how much of the range comes before each run. */
  *runs(start: number, length: number): Generator<{ position: number; length: number; skipped: number }> {
    for (let chunk = this.#chunkAt(start), skipped = 0; skipped < length; chunk++) {
      const position = this.#positions[chunk]! + start + skipped - this.#offsets[chunk]!;
      const available = (this.#offsets[chunk + 1] ?? this.#size) - start - skipped;
      yield { position, length: Math.min(available, length - skipped), skipped };
      skipped += available;
    }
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
