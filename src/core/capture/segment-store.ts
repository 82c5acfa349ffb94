/** Small enough to write again whenever the last one grows. */
export const SEGMENT_SIZE = 1 << 18;
/** The first segment is only this long while that is enough, as it is for a short session. */
const OPENING_SIZE = 1 << 14;
/** How many segments that were read back stay in memory. */
const CACHED_SEGMENTS = 16;
/** A pass over the store, such as an export or a search, has this many more on their way. */
const READ_AHEAD = 4;

type Loader = () => Promise<Uint8Array>;

export const segmentOf = (position: number): number => Math.floor(position / SEGMENT_SIZE);

/** Fills `target` from `position` on, out of a run of segments. */
export async function readSegments(
  target: Uint8Array,
  position: number,
  segmentAt: (index: number) => Uint8Array | Promise<Uint8Array>,
): Promise<void> {
  for (let copied = 0; copied < target.length;) {
    const offset = (position + copied) % SEGMENT_SIZE;
    const segment = await segmentAt(segmentOf(position + copied));
    const piece = segment.subarray(offset, offset + target.length - copied);
    if (piece.length === 0) throw new Error('Some of the capture’s bytes are missing');
    target.set(piece, copied);
    copied += piece.length;
  }
}

/** One append-only run of bytes, kept in segments so that it never has to be copied to grow. */
export class SegmentStore {
  readonly #segments: (Uint8Array | Loader)[] = [];
  readonly #cache = new Map<number, Promise<Uint8Array>>();
  #size = 0;

  get size(): number {
    return this.#size;
  }

  get bytesInMemory(): number {
    return (
      (this.#segments.filter((segment) => segment instanceof Uint8Array).length + this.#cache.size) *
      SEGMENT_SIZE
    );
  }

  /** Returns the position of the first byte. */
  append(bytes: Uint8Array): number {
    const position = this.#size;
    for (let copied = 0; copied < bytes.length;) {
      const offset = this.#size % SEGMENT_SIZE;
      if (offset === 0) this.#segments.push(new Uint8Array(this.#size === 0 ? OPENING_SIZE : SEGMENT_SIZE));
      const piece = bytes.subarray(copied, copied + SEGMENT_SIZE - offset);
      this.#lastSegment(offset + piece.length).set(piece, offset);
      copied += piece.length;
      this.#size += piece.length;
    }
    return position;
  }

  /** Drops a full segment from memory, once `load` can read it back. */
  release(index: number, load: Loader): void {
    this.#segments[index] = load;
  }

  /** A pass over the whole store fills the cache with segments that nobody is looking at. */
  clearCache(): void {
    this.#cache.clear();
  }

  readInto(target: Uint8Array, position: number): Promise<void> {
    return readSegments(target, position, (index) => this.segment(index));
  }

  /** The stored bytes themselves, if they lie in one segment that is in memory. The caller must not change them. */
  view(position: number, length: number): Uint8Array | undefined {
    const [segment, offset] = [this.#segments[segmentOf(position)], position % SEGMENT_SIZE];
    const isAtHand = segment instanceof Uint8Array && offset + length <= SEGMENT_SIZE;
    return isAtHand ? segment.subarray(offset, offset + length) : undefined;
  }

  /** Returns the stored bytes themselves, which the caller must not change. */
  segment(index: number): Uint8Array | Promise<Uint8Array> {
    const segment = this.#cached(index);
    const isPass = this.#cache.has(index - 1) && this.#cache.has(index - 2);
    const last = isPass ? Math.min(index + READ_AHEAD, this.#segments.length - 1) : index;
    for (let next = index + 1; next <= last; next++) void this.#cached(next);
    return segment;
  }

  #lastSegment(neededLength: number): Uint8Array {
    const last = this.#segments.at(-1) as Uint8Array;
    if (neededLength <= last.length) return last;
    const whole = new Uint8Array(SEGMENT_SIZE);
    whole.set(last);
    return (this.#segments[0] = whole);
  }

  #cached(index: number): Uint8Array | Promise<Uint8Array> {
    const segment = this.#segments[index]!;
    if (segment instanceof Uint8Array) return segment;
    const loading = this.#cache.get(index) ?? segment();
    if (!this.#cache.delete(index)) loading.catch(() => this.#cache.delete(index));
    this.#cache.set(index, loading);
    if (this.#cache.size > CACHED_SEGMENTS) this.#cache.delete(this.#cache.keys().next().value!);
    return loading;
  }
}
