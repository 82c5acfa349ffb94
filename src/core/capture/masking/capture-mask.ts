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

/** A payload value or a session id that was masked in the capture's bytes. It survives JSON. */
export interface Replacement {
  /** For `Secrets.isCredential`, since a value may turn out to be a credential later. */
  value: string;
  name: string;
  /** Where its bytes lie in the capture, each byte as one character. Chunks and segments divide it. */
  pieces: { position: number; original: string; masked: string }[];
}

const bytesOf = (text: string): Uint8Array => Uint8Array.from(text, (character) => character.charCodeAt(0));
const textOf = (bytes: Uint8Array): string => Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');

/** Gives a stored segment its true values back, in place, wherever it holds what they were replaced with. */
export function restoreSegment(bytes: Uint8Array, index: number, replacements: Replacement[]): Uint8Array {
  for (const { position, original, masked } of replacements.flatMap(({ pieces }) => pieces)) {
    const offset = position - index * SEGMENT_SIZE;
    if (segmentOf(position) === index && textOf(bytes.subarray(offset, offset + masked.length)) === masked)
      bytes.set(bytesOf(original), offset);
  }
  return bytes;
}

interface MaskStep {
  /** Credentials are left out. */
  replacements: Replacement[];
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
    const step: MaskStep = { records: [], segments: new Set(), replacements: [] };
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
        await this.#scan(body, from, Math.min(from + SCAN_BYTES, end), step);
    }
    this.done = { records: index, bytes };
    return step;
  }

  /** For a capture that was read back through `restoreSegment`: these stay masked, although they are not scanned again. */
  adopt(replacements: Replacement[]): void {
    for (const { value, name, pieces } of replacements) {
      this.#secrets.known.learn(value, name, 'guessed');
      for (const { position, original, masked } of pieces)
        this.#patch(position, { original: bytesOf(original), masked: bytesOf(masked) }, new Set(), []);
    }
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

  async #scan(body: ByteStream, from: number, to: number, step: MaskStep): Promise<void> {
    const base = Math.max(from - OVERLAP_BYTES, 0);
    const bytes = await body.readInto(this.#scratch.subarray(0, to - base), base);
    // A value is recognised by what closes it, which may be the first thing that is new.
    const seenUpTo = from - base - '\\"'.length;
    for (const { start, value, spelled = value, name, standIn } of this.#secrets.spansIn(
      asCharacters(bytes),
      seenUpTo,
    )) {
      const masked = new TextEncoder().encode(fitted(standIn, value.length));
      const pieces: Replacement['pieces'] = [];
      const original = Uint8Array.from(bytes.subarray(start, start + value.length));
      for (const { position, length, skipped } of body.runs(base + start, value.length)) {
        const part = (whole: Uint8Array): Uint8Array => whole.subarray(skipped, skipped + length);
        this.#patch(position, { original: part(original), masked: part(masked) }, step.segments, pieces);
      }
      if (standIn !== value && !this.#secrets.isCredential(spelled))
        step.replacements.push({ value: spelled, name, pieces });
    }
  }

  #patch(
    position: number,
    { original, masked }: Patch,
    touched: Set<number>,
    pieces: Replacement['pieces'],
  ): void {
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
    pieces.push({
      position,
      original: textOf(original.subarray(0, room)),
      masked: textOf(masked.subarray(0, room)),
    });
    if (masked.length > room)
      this.#patch(
        position + room,
        { original: original.subarray(room), masked: masked.subarray(room) },
        touched,
        pieces,
      );
  }
}
