import { detached } from '../../json/values';
import type { ByteStream } from '../byte-stream';
import type { Capture, PlacedRecord } from '../capture';
import type { SizedRecord } from '../entries';
import { hasGrpcFraming } from '../headers';
import { SEGMENT_SIZE, segmentOf } from '../segment-store';
import { loadGrpcMasking } from './grpc';
import type { GrpcBodies } from './grpc/grpc-bodies';
import { asCharacters } from './known/spellings';
import { maskRecord } from './mask-record';
import { Patches, patchesFor, textOf, write, type Patch } from './patches';
import type { Secrets, Span } from './secrets';
import { Unsearchable } from './unsearchable';
import { baseOf, OVERLAP_BYTES, SCAN_BYTES, windowsOf, type BodyWindow, type Range } from './windows';
import { Withheld } from './withheld';

/** One step takes on about this much, so that the engine can answer commands between steps. */
const STEP_BYTES = 4 << 20;
const STEP_RECORDS = 4000;
/** Less than this is scanned sooner than another thread would answer. */
const MIN_PRESCAN_BYTES = 1 << 20;
/** A value that has not ended is scanned again from its name on, up to this size. */
const MAX_OPEN_BYTES = 1 << 20;
const NOTHING = new Uint8Array();

/** A payload value or a session id that was masked in the capture's bytes. It can be stored as JSON. */
export interface Replacement {
  /** For `Secrets.isCredential`, since a value may turn out to be a credential later. */
  value: string;
  name: string;
  /** A value that spans chunks or segments has several pieces. One that was only in a record has none. */
  pieces: Patch[];
}

/** A number of records, and of the bytes that they have. */
export interface Progress {
  records: number;
  bytes: number;
}

interface MaskedBytes {
  /** The segments to store again: those that have grown, and earlier ones in which more has been masked. */
  segments: Set<number>;
  /** Credentials are left out. */
  replacements: Replacement[];
}

interface MaskStep extends MaskedBytes {
  records: SizedRecord[];
}

/** Says how many of the windows, from the first on, hold nothing for these secrets. It may say too few. */
export type Prescan = (windows: BodyWindow[], secrets: Secrets) => Promise<number> | number;

/** Gives a stored segment its true values back, in place, wherever it holds what they were replaced with. */
export function restoreSegment(bytes: Uint8Array, index: number, replacements: Replacement[]): Uint8Array {
  for (const patch of replacements.flatMap(({ pieces }) => pieces)) {
    const { position, original, masked } = patch;
    if (segmentOf(position) !== index) continue;
    const stored = bytes.subarray(position % SEGMENT_SIZE).subarray(0, masked.length);
    if (textOf(stored) === masked) write(bytes, patch, original);
  }
  return bytes;
}

/** Scans a capture step by step, and gives its records and segments in masked form. The capture itself is not changed. */
export class CaptureMask {
  prescan: Prescan | undefined;
  readonly #capture: Capture;
  readonly #secrets: Secrets;
  readonly #scratch = new Uint8Array(OVERLAP_BYTES + SCAN_BYTES);
  readonly #patches = new Patches();
  readonly #withheld = new Withheld();
  readonly #unsearchable = new Unsearchable();
  /** The bodies that are zeros for good, wholly or in part. */
  readonly blanked = new Set<ByteStream>();
  /** The bodies that end in a value which may go on. */
  readonly #open = new Map<ByteStream, Range & { patches: Patch[] }>();
  /** Set once the capture has gRPC in it. */
  #grpc: GrpcBodies | undefined;
  #noted = 0;

  constructor(
    capture: Capture,
    secrets: Secrets,
    public done: Progress = { records: 0, bytes: 0 },
  ) {
    this.#capture = capture;
    this.#secrets = secrets;
  }

  /** Masks the next few records, up to the one at `limit`, and scans their bytes. */
  async step(limit = this.#capture.length): Promise<MaskStep> {
    const { known } = this.#secrets;
    for (const [value, name] of this.#capture.withheld) known.learn(value, name, 'given');
    for (const [value, name] of this.#capture.restored) known.learn(value, name, 'guessed');
    const step: MaskStep = { records: [], segments: new Set(), replacements: [] };
    let { records, bytes } = this.done;
    const end = Math.min(limit, records + STEP_RECORDS);
    while (records < end && bytes - this.done.bytes < STEP_BYTES) {
      const placed = this.#capture.at(records++);
      const { record, length } = placed;
      const blanking = this.#blankUnsearchable(placed, step);
      if (blanking) await blanking;
      if (!this.#noteGrpc(records)) await this.#loadGrpc(records);
      step.records.push([maskRecord(record, this.#secrets), length]);
      bytes += length;
    }
    if (bytes > this.done.bytes)
      for (let index = segmentOf(this.done.bytes); index <= segmentOf(bytes - 1); index++)
        step.segments.add(index);
    await this.#maskBytes(this.done.records, records, step, false);
    this.done = { records, bytes };
    return step;
  }

  /** Scans the bytes of records that are done once more, for the secrets that have been learned since. */
  async stepBack(first: number, count: number): Promise<MaskedBytes> {
    const step: MaskedBytes = { segments: new Set(), replacements: [] };
    if (!this.#noteGrpc(this.done.records)) await this.#loadGrpc(this.done.records);
    await this.#maskBytes(first, first + count, step, true);
    return step;
  }

  /** Keeps these values masked in a capture that was read back through `restoreSegment`, without scanning it again. */
  adopt(replacements: Replacement[]): void {
    for (const { value, name, pieces } of replacements) {
      this.#capture.restored.push([value, name]);
      this.#secrets.known.learn(value, name, 'guessed');
      this.#patches.set(pieces);
    }
  }

  /** Returns a segment in masked form, as far as it has been scanned. */
  async segment(index: number): Promise<Uint8Array> {
    const size = this.done.bytes - index * SEGMENT_SIZE;
    const bytes = await this.#capture.segments.segment(index);
    if (size >= SEGMENT_SIZE && !this.changes(index)) return bytes;
    const masked = this.#patches.applied(bytes.slice(0, size), index, 'masked');
    this.#withheld.blank(masked, index);
    return masked;
  }

  /** Whether a segment's masked form may differ from its true one. */
  changes(index: number): boolean {
    return this.#patches.has(index) || this.withholds(index);
  }

  /** Whether a segment's masked form lacks bytes, which `unmasked` could not give back. */
  withholds(index: number): boolean {
    return this.#withheld.has(index);
  }

  /** Gives a stored segment its secrets back, so that the page goes on showing what was on the wire. */
  unmasked(bytes: Uint8Array, index: number): Uint8Array {
    return this.#patches.applied(bytes, index, 'original');
  }

  /** A promise only if bytes must be read, which most chunks of a flood need not. */
  #blankUnsearchable({ record, start, length }: PlacedRecord, step: MaskedBytes): Promise<void> | undefined {
    const body = this.#unsearchable.bodyOf(record);
    if (!body || length === 0) return undefined;
    const blank = (bytes: Uint8Array): undefined => {
      for (const [from, to] of body.next(bytes, length)) {
        const stream = this.#capture.bodyOf(record)!;
        this.#withheld.add(stream, start + from, start + to, step.segments);
        this.blanked.add(stream);
      }
    };
    const wanted = Math.min(length, body.wanted);
    const bytes = wanted === 0 ? NOTHING : this.#capture.bodyOf(record)!.view(start, wanted);
    return bytes ? blank(bytes) : this.#capture.bodyOf(record)!.read(start, wanted).then(blank);
  }

  /** Looks for gRPC in the records before `limit`. Returns false if it must stop until that is loaded. */
  #noteGrpc(limit: number): boolean {
    for (; this.#noted < limit; this.#noted++) {
      const { record } = this.#capture.at(this.#noted);
      if (!this.#grpc && record.type === 'request' && hasGrpcFraming(record.headers)) return false;
      this.#grpc?.note(record);
    }
    return true;
  }

  async #loadGrpc(limit: number): Promise<void> {
    const { GrpcBodies } = await loadGrpcMasking();
    this.#grpc ??= new GrpcBodies(this.#capture, this.#secrets);
    this.#noteGrpc(limit);
  }

  async #maskBytes(first: number, last: number, step: MaskedBytes, isRescan: boolean): Promise<void> {
    const ranges = new Map<ByteStream, Range>();
    const closed = new Set<number>();
    for (let index = first; index < last; index++) {
      const { record, start, length } = this.#capture.at(index);
      if (record.type === 'close') closed.add(record.exchange);
      if (length === 0) continue;
      const body = this.#capture.bodyOf(record)!;
      const exchange = record.type === 'chunk' ? record.exchange : undefined;
      ranges.set(body, { start: ranges.get(body)?.start ?? start, end: start + length, exchange });
    }
    for (const [body, { end, exchange }] of isRescan ? [] : this.#open)
      if (closed.has(exchange!) && !ranges.has(body)) ranges.set(body, { start: end, end, exchange });
    const windows = [...ranges].flatMap(([body, range]) =>
      windowsOf(body, range, this.#grpc?.has(body) ? Infinity : SCAN_BYTES, closed),
    );
    for (const window of windows.slice(await this.#countClean(windows)))
      await (this.#grpc?.has(window.body)
        ? this.#scanGrpc(window.body, window, step, isRescan)
        : this.#scan(window, step, isRescan));
  }

  /** The scan of a gRPC body, or of one with an open value, rests on more than its window. */
  #countClean(windows: BodyWindow[]): Promise<number> | number {
    const first = windows.findIndex(({ body }) => this.#grpc?.has(body) || this.#open.has(body));
    const plain = first === -1 ? windows : windows.slice(0, first);
    const size = plain.reduce((sum, { start, end }) => sum + end - start, 0);
    return this.prescan && size >= MIN_PRESCAN_BYTES ? this.prescan(plain, this.#secrets) : 0;
  }

  async #scan(window: BodyWindow, step: MaskedBytes, isRescan: boolean): Promise<void> {
    const { body, start, end, exchange, goesOn } = window;
    const open = isRescan ? undefined : this.#open.get(body);
    const isReopened = open !== undefined && start - open.start < MAX_OPEN_BYTES;
    const from = isReopened ? open.start : start;
    const base = baseOf(from);
    const room = end - base > this.#scratch.length ? new Uint8Array(end - base) : this.#scratch;
    const bytes = await body.readInto(room.subarray(0, end - base), base);
    if (open) this.#open.delete(body);
    if (isReopened) this.#patches.remove(open.patches, step.segments);
    for (const span of this.#secrets.spansIn(asCharacters(bytes), { seenUpTo: from - base, goesOn, bytes })) {
      if (span.standIn === span.value || (span.isOpen && isRescan)) continue;
      const added = this.#mask(span, [...patchesFor(span, body, base, bytes)], span.isOpen, step);
      if (span.isOpen) this.#open.set(body, { start: base + span.start, end, exchange, patches: added });
    }
  }

  async #scanGrpc(body: ByteStream, range: Range, step: MaskedBytes, isRescan: boolean): Promise<void> {
    for await (const scanned of this.#grpc!.scan(body, range.start, range.end)) {
      const { base, bytes, spans, isProvisional, withheldFrom } = scanned;
      const open = this.#open.get(body);
      if (isRescan && isProvisional && open?.end !== range.end) continue;
      if (open && (isProvisional || !isRescan)) {
        this.#patches.remove(open.patches, step.segments);
        this.#open.delete(body);
      }
      if (withheldFrom !== undefined) this.#withheld.add(body, withheldFrom, range.end, step.segments);
      else if (!isRescan && !this.blanked.has(body)) this.#withheld.remove(body, step.segments);
      const patches = spans.flatMap((span) =>
        this.#mask(span, [...patchesFor(span, body, base, bytes)], isProvisional, step),
      );
      if (isProvisional) this.#open.set(body, { ...range, patches });
    }
  }

  /** Returns the patches that were added. A provisional value is not yet the one to keep for a reload. */
  #mask(span: Span, pieces: Patch[], isProvisional: boolean | undefined, step: MaskedBytes): Patch[] {
    const added = this.#patches.add(pieces, span.isRewritten);
    for (const { position } of added) step.segments.add(segmentOf(position));
    const { spelled: value = span.value, name } = span;
    const isKept = !isProvisional && !span.isUnread && added.length > 0;
    if (isKept && ![value, span.value].some((form) => this.#secrets.isCredential(form)))
      step.replacements.push({ value: detached(value), name: detached(name), pieces });
    return added;
  }
}
