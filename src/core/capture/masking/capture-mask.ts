import type { ByteStream } from '../byte-stream';
import type { Capture } from '../capture';
import type { Sized } from '../entries';
import { SEGMENT_SIZE, segmentOf } from '../segment-store';
import { asCharacters } from './known-values';
import { maskRecord } from './mask-record';
import type { Secrets } from './secrets';
import { fitted } from './stand-ins';

/** One step takes on about this much, so that commands are heard between steps. */
const STEP_BYTES = 4 << 20;
const STEP_RECORDS = 4000;
/** Small enough to stay in the processor's cache, and for its text to be collected young. */
const SCAN_BYTES = 120_000;
/** A secret may lie across two chunks, so the end of what was scanned is scanned again. */
const OVERLAP_BYTES = 8192;

interface Patch {
  original: Uint8Array;
  masked: Uint8Array;
}

interface MaskStep {
  records: Sized[];
  /** Those that have grown, and earlier ones in which a secret turned out to start. */
  segments: Set<number>;
}

/** Works through a capture, and shows it with its secrets masked. The capture itself stays as it is. */
export class CaptureMask {
  readonly #capture: Capture;
  readonly #secrets: Secrets;
  readonly #scratch = new Uint8Array(OVERLAP_BYTES + SCAN_BYTES);
  /** By segment, and then by offset. */
  readonly #patches = new Map<number, Map<number, Patch>>();

  constructor(
    capture: Capture,
    secrets: Secrets,
    /** How many records, and how many bytes, are done. */
    public done = { records: 0, bytes: 0 },
  ) {
    this.#capture = capture;
    this.#secrets = secrets;
  }

  async step(limit = this.#capture.length): Promise<MaskStep> {
    for (const [value, name] of this.#capture.withheld) this.#secrets.known.learn(value, name, 'given');
    const step: MaskStep = { records: [], segments: new Set() };
    const grown = new Map<ByteStream, { start: number; end: number }>();
    let { records: index, bytes } = this.done;
    for (
      ;
      index < limit && bytes - this.done.bytes < STEP_BYTES && step.records.length < STEP_RECORDS;
      index++
    ) {
      const { record, start, length } = this.#capture.at(index);
      step.records.push([maskRecord(record, this.#secrets), length]);
      if (length === 0) continue;
      const body = this.#capture.bodyOf(record)!;
      grown.set(body, { start: grown.get(body)?.start ?? start, end: start + length });
      for (let segment = segmentOf(bytes); segment <= segmentOf(bytes + length - 1); segment++)
        step.segments.add(segment);
      bytes += length;
    }
    for (const [body, { start, end }] of grown) {
      for (let from = start; from < end; from += SCAN_BYTES)
        await this.#scan(body, from, Math.min(from + SCAN_BYTES, end), step.segments);
    }
    this.done = { records: index, bytes };
    return step;
  }

  /** As far as it has been scanned. */
  async segment(index: number): Promise<Uint8Array> {
    const size = this.done.bytes - index * SEGMENT_SIZE;
    const bytes = await this.#capture.segments.segment(index);
    const isAsItIs = size >= SEGMENT_SIZE && !this.#patches.has(index);
    return isAsItIs ? bytes : this.#patched(bytes.slice(0, size), index, 'masked');
  }

  /** Gives a stored segment its secrets back, so that the page goes on showing what was on the wire. */
  unmasked(bytes: Uint8Array, index: number): Uint8Array {
    return this.#patched(bytes, index, 'original');
  }

  #patched(bytes: Uint8Array, index: number, form: keyof Patch): Uint8Array {
    for (const [offset, patch] of this.#patches.get(index) ?? []) bytes.set(patch[form], offset);
    return bytes;
  }

  async #scan(body: ByteStream, from: number, to: number, touched: Set<number>): Promise<void> {
    const base = Math.max(from - OVERLAP_BYTES, 0);
    const bytes = await body.readInto(this.#scratch.subarray(0, to - base), base);
    // A value is recognised by what closes it, which may be the first thing that is new.
    const seenUpTo = from - base - '\\"'.length;
    for (const { start, value, standIn, isNumber } of this.#secrets.spansIn(asCharacters(bytes), seenUpTo)) {
      const masked = new TextEncoder().encode(
        isNumber ? standIn.padEnd(value.length) : fitted(standIn, value.length),
      );
      const original = Uint8Array.from(bytes.subarray(start, start + value.length));
      for (const { position, length, skipped } of body.runs(base + start, value.length)) {
        const part = (whole: Uint8Array): Uint8Array => whole.subarray(skipped, skipped + length);
        this.#patch(position, { original: part(original), masked: part(masked) }, touched);
      }
    }
  }

  #patch(position: number, { original, masked }: Patch, touched: Set<number>): void {
    const index = segmentOf(position);
    const room = (index + 1) * SEGMENT_SIZE - position;
    const patches = this.#patches.get(index) ?? new Map<number, Patch>();
    this.#patches.set(
      index,
      patches.set(position % SEGMENT_SIZE, {
        original: original.subarray(0, room),
        masked: masked.subarray(0, room),
      }),
    );
    touched.add(index);
    if (masked.length > room)
      this.#patch(
        position + room,
        { original: original.subarray(room), masked: masked.subarray(room) },
        touched,
      );
  }
}
