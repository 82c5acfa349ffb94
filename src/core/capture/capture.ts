import { ByteStream } from './byte-stream';
import type { CaptureRecord, Observation, Side } from './records';
import { SegmentStore } from './segment-store';

export type CaptureListener = (record: CaptureRecord, bytes: Uint8Array) => void;

const NO_BYTES = new Uint8Array(0);

/** The append-only log of everything observed, and the only source of truth. */
export class Capture {
  readonly #records: { record: CaptureRecord; start: number; length: number }[] = [];
  readonly #store = new SegmentStore();
  readonly #bodies = new Map<number, Record<Side, ByteStream>>();
  readonly #listeners: CaptureListener[] = [];

  get byteCount(): number {
    return this.#store.size;
  }

  subscribe(listener: CaptureListener): void {
    this.#listeners.push(listener);
  }

  append(record: CaptureRecord, bytes: Uint8Array = NO_BYTES): void {
    const body = this.#bodyOf(record);
    this.#records.push({ record, start: body?.size ?? 0, length: bytes.length });
    body?.append(bytes);
    for (const listener of this.#listeners) listener(record, bytes);
  }

  body(exchange: number, from: Side): ByteStream {
    let bodies = this.#bodies.get(exchange);
    if (!bodies) {
      bodies = { client: new ByteStream(this.#store), server: new ByteStream(this.#store) };
      this.#bodies.set(exchange, bodies);
    }
    return bodies[from];
  }

  /** Appending these to an empty capture gives the same rows, times and states. */
  async *replay(): AsyncGenerator<[CaptureRecord, Uint8Array]> {
    for (const { record, start, length } of this.#records) {
      yield [record, (await this.#bodyOf(record)?.read(start, length)) ?? NO_BYTES];
    }
  }

  #bodyOf(record: Observation): ByteStream | undefined {
    if (record.type === 'request') return this.body(record.exchange, 'client');
    if (record.type === 'chunk') return this.body(record.exchange, 'server');
    return undefined;
  }
}
