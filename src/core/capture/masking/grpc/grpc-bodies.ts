import { countBefore } from '../../count-before';
import { PREFIX_BYTES, sizeAt } from '../../../grpc/messages';
import { messageTypeAt } from '../../../grpc/services';
import type { ByteStream } from '../../byte-stream';
import type { Capture } from '../../capture';
import { hasGrpcFraming } from '../../headers';
import type { CaptureRecord } from '../../records';
import type { Secrets, Span } from '../secrets';
import { messageSpans, type Search } from './protobuf-spans';

export { binaryValuesOf, maskHeaderValue } from './metadata';

/** The secrets in some of a body's bytes, which start at `base`. */
export interface Scanned {
  base: number;
  bytes: Uint8Array;
  spans: Span[];
  /** They are of a message that has not ended, and that will be searched again. */
  isProvisional: boolean;
  /** That message is too large to be searched each time that it grows, so it is withheld from this offset on. */
  withheldFrom?: number;
}

interface Body extends Pick<Search, 'type'> {
  /** Some of the offsets at which a message starts, in order. */
  starts: number[];
  isClosed: boolean;
}

const BATCH_BYTES = 120_000;
/** Up to this size, a message that has not ended is searched from its start each time that it grows. */
const MAX_REPEATED_BYTES = 1 << 20;

/** Searches a capture's gRPC bodies message by message, since only its fields say what a value is. */
export class GrpcBodies {
  readonly #capture: Capture;
  readonly #secrets: Secrets;
  readonly #bodies = new Map<ByteStream, Body>();
  readonly #urls = new Map<number, string>();

  constructor(capture: Capture, secrets: Secrets) {
    this.#capture = capture;
    this.#secrets = secrets;
  }

  /** Is given every record, in order. */
  note(record: CaptureRecord): void {
    if (record.type === 'request' && hasGrpcFraming(record.headers))
      this.#urls.set(record.exchange, record.url);
    if (!('exchange' in record) || !this.#urls.has(record.exchange)) return;
    const from = record.type === 'request' ? 'client' : 'server';
    const stream = this.#capture.body(record.exchange, from);
    if ((record.type === 'request' || record.type === 'response') && hasGrpcFraming(record.headers)) {
      const type = messageTypeAt(this.#urls.get(record.exchange)!, from);
      this.#bodies.set(stream, { type, starts: [0], isClosed: from === 'client' });
    } else if (record.type === 'close' && this.#bodies.has(stream)) this.#bodies.get(stream)!.isClosed = true;
  }

  has(stream: ByteStream): boolean {
    return this.#bodies.has(stream);
  }

  /** Searches every message that has bytes between two offsets, as far as the second. */
  async *scan(stream: ByteStream, start: number, end: number): AsyncGenerator<Scanned> {
    const { type, starts, isClosed } = this.#bodies.get(stream)!;
    const search = { secrets: this.#secrets, type };
    for (let base = starts[countBefore(starts, (offset) => offset > start) - 1]!; base < end;) {
      let bytes = await stream.read(base, Math.min(BATCH_BYTES, end - base));
      let size = 0;
      while (size + sizeAt(bytes, size) <= bytes.length) size += sizeAt(bytes, size);
      const isWhole = size > 0 || base + sizeAt(bytes) <= end;
      size ||= Math.min(sizeAt(bytes), end - base);
      const goesOn = !isWhole && (!isClosed || end < stream.size);
      if (goesOn && size > MAX_REPEATED_BYTES)
        return yield { base, bytes, spans: [], isProvisional: true, withheldFrom: base + PREFIX_BYTES };
      if (base + size > start || !isWhole) {
        bytes = size <= bytes.length ? bytes.subarray(0, size) : await stream.read(base, size);
        const spans = messageSpans(bytes, { ...search, goesOn });
        yield { base, bytes, spans, isProvisional: goesOn };
      }
      base += size;
      if (isWhole && base > starts.at(-1)!) starts.push(base);
    }
  }
}
