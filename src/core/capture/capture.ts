import { ByteStream } from './byte-stream';
import type { CaptureRecord, Observation, Side } from './records';
import { SegmentStore } from './segment-store';

type CaptureListener = (record: CaptureRecord, bytes: Uint8Array) => void;
export type Entry = [record: CaptureRecord, bytes: Uint8Array];
type BodyName = Side | 'stderr' | 'tap';

/** A record, and where in its body its bytes lie. */
export interface PlacedRecord {
  record: CaptureRecord;
  start: number;
  length: number;
}

const NO_BYTES = new Uint8Array(0);

/** The append-only log of everything observed, and the only source of truth. */
export class Capture {
  readonly #records: CaptureRecord[] = [];
  /** Two numbers for each record: the start and the length of its bytes. */
  readonly #places: number[] = [];
  readonly segments = new SegmentStore();
  /** By the id of their exchange. */
  readonly #bodies: Record<BodyName, ByteStream[]> = { client: [], server: [], stderr: [], tap: [] };
  readonly #listeners: CaptureListener[] = [];
  /** Secrets that were kept out of its records. A server may still repeat one, so masking looks for them. */
  readonly withheld: [value: string, name: string][] = [];
  /** Values that a reloaded tab got back. Whatever masks the capture must know them. */
  readonly restored: [value: string, name: string][] = [];
  /** Backpressure from the store. Resolves once it can take more. */
  awaitRoom: (() => Promise<void>) | undefined;

  get length(): number {
    return this.#records.length;
  }

  get byteCount(): number {
    return this.segments.size;
  }

  subscribe(listener: CaptureListener): void {
    this.#listeners.push(listener);
  }

  append(record: CaptureRecord, bytes: Uint8Array = NO_BYTES): void {
    const body = this.bodyOf(record);
    this.#records.push(record);
    this.#places.push(body?.size ?? 0, body ? bytes.length : 0);
    body?.append(bytes);
    for (const listener of this.#listeners) listener(record, bytes);
  }

  body(exchange: number, name: BodyName): ByteStream {
    return (this.#bodies[name][exchange] ??= new ByteStream(this.segments));
  }

  at(index: number): PlacedRecord {
    return {
      record: this.#records[index]!,
      start: this.#places[2 * index]!,
      length: this.#places[2 * index + 1]!,
    };
  }

  async entry(index: number): Promise<Entry> {
    const { record, start, length } = this.at(index);
    return [record, (await this.bodyOf(record)?.read(start, length)) ?? NO_BYTES];
  }

  /** Appending these to an empty capture gives the same rows, times and states. */
  async *replay(): AsyncGenerator<Entry> {
    for (let index = 0; index < this.length; index++) yield await this.entry(index);
  }

  bodyOf(record: Observation): ByteStream | undefined {
    if (record.type === 'request') return this.body(record.exchange, 'client');
    if (record.type === 'chunk') return this.body(record.exchange, record.isStderr ? 'stderr' : 'server');
    if (record.type === 'intervention' || record.type === 'delivery')
      return this.body(record.exchange, 'tap');
    return undefined;
  }
}
