import type { ByteStream } from '../byte-stream';
import { SEGMENT_SIZE, segmentOf } from '../segment-store';

type Run = [from: number, to: number];

/** Bytes that cannot be searched, for now or for good. Their masked form is zeros. */
export class Withheld {
  /** By segment and body, the positions at which runs start and end. */
  readonly #runs = new Map<number, Map<ByteStream, Run[]>>();
  /** How far into each body, and in which segments. */
  readonly #bodies = new Map<ByteStream, { end: number; segments: Set<number> }>();

  /** Withholds a body's bytes, past any that are withheld already. Notes in `changed` which segments that changes. */
  add(body: ByteStream, start: number, end: number, changed: Set<number>): void {
    const { end: done, segments } = this.#bodies.get(body) ?? { end: 0, segments: new Set<number>() };
    const from = Math.max(start, done);
    for (const { position, length } of body.runs(from, end - from)) {
      for (let index = segmentOf(position); index * SEGMENT_SIZE < position + length; index++) {
        const runs = this.#runs.get(index) ?? new Map<ByteStream, Run[]>();
        if (!runs.has(body)) runs.set(body, []);
        runs.get(body)!.push([position, position + length]);
        this.#runs.set(index, runs);
        segments.add(index);
        changed.add(index);
      }
    }
    this.#bodies.set(body, { end: Math.max(end, done), segments });
  }

  remove(body: ByteStream, changed: Set<number>): void {
    for (const index of this.#bodies.get(body)?.segments ?? []) {
      this.#runs.get(index)!.delete(body);
      changed.add(index);
    }
    this.#bodies.delete(body);
  }

  has(segment: number): boolean {
    return Boolean(this.#runs.get(segment)?.size);
  }

  /** Changes the segment in place. */
  blank(bytes: Uint8Array, segment: number): void {
    const base = segment * SEGMENT_SIZE;
    for (const runs of this.#runs.get(segment)?.values() ?? [])
      for (const [from, to] of runs) bytes.fill(0, Math.max(from - base, 0), to - base);
  }
}
