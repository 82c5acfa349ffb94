import { countBefore } from './count-before';
import type { SegmentStore } from './segment-store';

/** One body as a continuous run of bytes, although its chunks lie among other bodies' in the store. */
export class ByteStream {
  readonly #store: SegmentStore;
  /** Where the first chunk lies in the store. Most bodies have no other, and so need no lists. */
  #firstPosition = 0;
  /** Where each later chunk starts, in the body and in the store. */
  #later: { offsets: number[]; positions: number[] } | undefined;
  #size = 0;

  constructor(store: SegmentStore) {
    this.#store = store;
  }

  get size(): number {
    return this.#size;
  }

  get chunkCount(): number {
    return this.#size === 0 ? 0 : 1 + (this.#later?.offsets.length ?? 0);
  }

  append(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    const position = this.#store.append(bytes);
    if (this.#size === 0) this.#firstPosition = position;
    else {
      this.#later ??= { offsets: [], positions: [] };
      this.#later.offsets.push(this.#size);
      this.#later.positions.push(position);
    }
    this.#size += bytes.length;
  }

  read(start: number, length: number): Promise<Uint8Array<ArrayBuffer>> {
    return this.readInto(new Uint8Array(Math.max(Math.min(length, this.#size - start), 0)), start);
  }

  /** What `read` would give, if that needs no copy and no wait. The caller must neither change nor keep it. */
  view(start: number, length: number): Uint8Array | undefined {
    const run = this.#runAt(start);
    return length > 0 && length <= run.length ? this.#store.view(run.position, length) : undefined;
  }

  async readInto<T extends Uint8Array>(result: T, start: number): Promise<T> {
    const view = this.view(start, result.length);
    if (view) result.set(view);
    else
      for (const run of this.runs(start, result.length))
        await this.#store.readInto(result.subarray(run.skipped, run.skipped + run.length), run.position);
    return result;
  }

  /** Where a range of the body lies in the store. `skipped` is how much of the range comes before each run. */
  *runs(start: number, length: number): Generator<{ position: number; length: number; skipped: number }> {
    for (let skipped = 0; skipped < length;) {
      const run = this.#runAt(start + skipped);
      yield { position: run.position, length: Math.min(run.length, length - skipped), skipped };
      skipped += run.length;
    }
  }

  /** The rest of the chunk that holds this byte of the body. */
  #runAt(start: number): { position: number; length: number } {
    if (!this.#later) return { position: this.#firstPosition + start, length: this.#size - start };
    const { offsets, positions } = this.#later;
    const chunk = countBefore(offsets, (offset) => offset > start);
    const shift = chunk === 0 ? this.#firstPosition : positions[chunk - 1]! - offsets[chunk - 1]!;
    return { position: shift + start, length: (offsets[chunk] ?? this.#size) - start };
  }
}
