/** No secret can be found in compressed bytes, though anyone could unpack them. So they are masked whole, as zeros. */
/* oxlint-disable no-control-regex -- control characters are what tells binary from text */
import { codingOf, hasGrpcFraming, headerValue, isKnownCoding, mediaType } from '../headers';
import type { CaptureRecord, Header } from '../records';

/** How much of its start shows whether a body or a message is text. */
export const SAMPLE_BYTES = 256;
/** These stay, since they name the compression. */
const KEPT_BYTES = 4;
const LF = 0x0a;

const PLAIN_START = /^(?:\[?\{"|(?:data|event): )/;
/** Not those that a terminal's output has, such as backspace and escape. */
const CONTROL = /[\0-\x06\x0e-\x1a\x1c-\x1f]/;
const UTF_16 = /(?:[ -~]\0){4}/;
/** The first bytes of common images, sounds and documents, as they read in UTF-8. */
const FILE_START = /^(?:\ufffdPNG|\ufffd{3,4}..(?:JFIF|Exif)|GIF8|RIFF|OggS|ID3|fLaC|%PDF)/s;
const TEXT_TYPE = /^$|^text\/|json|xml$|urlencoded|grpc/;
const ANY_TYPE = 'application/octet-stream';

const utf8 = new TextDecoder();

/** `isSuspect` is for bytes that were said to be compressed, or that follow some which are. One sign is then enough. */
function isBinary(sample: string, isSuspect: boolean): boolean {
  if (PLAIN_START.test(sample) || FILE_START.test(sample)) return false;
  // The sample may end inside a character.
  const signs = [CONTROL.test(sample), sample.slice(0, -1).includes('\ufffd')];
  return UTF_16.test(sample) || (isSuspect ? signs.includes(true) : !signs.includes(false));
}

/** What one side sends in an exchange. */
class Body {
  readonly #headers: Header[];
  readonly #isChannel: boolean;
  /** Whether gRPC's own masking covers it, if it really is in gRPC's framing. */
  readonly #mayBeGrpc: boolean;
  #sample: Uint8Array | undefined;
  #size = 0;
  #isBinary = false;

  constructor(headers: Header[], { isChannel = false, mayBeGrpc = false } = {}) {
    this.#headers = headers;
    this.#isChannel = isChannel;
    this.#mayBeGrpc = mayBeGrpc;
  }

  /** Whether all of it is known to stay. A channel's chunks are judged one by one, and any other body by its start. */
  get isKept(): boolean {
    return !this.#isChannel && !this.#isBinary && this.#size >= SAMPLE_BYTES;
  }

  /** Where its next piece becomes zeros, if it does. `sample` is that piece, or its start. */
  next(length: number, sample: Uint8Array): number | undefined {
    const wasBinary = this.#isBinary;
    if (this.#isChannel) [this.#sample, this.#size] = [undefined, 0];
    if (this.#isChannel || (!wasBinary && !this.isKept)) {
      const start = sample.subarray(0, SAMPLE_BYTES);
      this.#sample = this.#sample ? Uint8Array.of(...this.#sample, ...start) : start;
      const hasUnknownCoding = !isKnownCoding(codingOf(this.#headers));
      this.#isBinary =
        isBinary(utf8.decode(this.#sample), wasBinary || hasUnknownCoding) &&
        !this.#isExempt(hasUnknownCoding);
    }
    const kept = Math.max(KEPT_BYTES - this.#size, 0);
    this.#size += length;
    return this.#isBinary ? kept : undefined;
  }

  #isExempt(hasUnknownCoding: boolean): boolean {
    const type = mediaType(this.#headers);
    if (this.#mayBeGrpc && hasGrpcFraming(this.#headers)) return this.#sample![0]! <= 1;
    if (/^attachment/i.test(headerValue(this.#headers, 'content-disposition') ?? '')) return true;
    return type === ANY_TYPE ? !hasUnknownCoding : !TEXT_TYPE.test(type);
  }
}

/** Finds the bodies and messages that should be text and are not. One that is sent as an image or another file is left alone. */
export class Unsearchable {
  readonly #open = new Map<number, { isChannel: boolean; isGrpc: boolean; response?: Body }>();

  /** Is given every record, in order. Returns the body that the record's bytes are a piece of. */
  bodyOf(record: CaptureRecord): Body | undefined {
    if (record.type === 'request') {
      const isGrpc = hasGrpcFraming(record.headers);
      // A message on a channel has no response of its own.
      if (record.method !== 'SEND')
        this.#open.set(record.exchange, { isChannel: record.channel !== undefined, isGrpc });
      return new Body(record.headers, { mayBeGrpc: isGrpc });
    }
    const exchange = 'exchange' in record && this.#open.get(record.exchange);
    if (!exchange) return undefined;
    const { isChannel, isGrpc } = exchange;
    if (record.type === 'close') this.#open.delete(record.exchange);
    if (record.type === 'response')
      exchange.response = new Body(record.headers, { isChannel, mayBeGrpc: isGrpc });
    if (record.type === 'intervention' || record.type === 'delivery') return new Body([]);
    if (record.type !== 'chunk') return undefined;
    return record.headers || record.isStderr ? new Body(record.headers ?? []) : exchange.response;
  }

  /** Returns a record's bytes with those zeros in them. */
  blanked(record: CaptureRecord, bytes: Uint8Array): Uint8Array {
    const body = this.bodyOf(record);
    const from = bytes.length > 0 ? body?.next(bytes.length, bytes) : undefined;
    return from === undefined ? bytes : Uint8Array.from(bytes).fill(0, from, bytes.length - keptAtEnd(bytes));
  }
}

/** A last line feed stays, or the next line of stdio would be lost with it. */
export const keptAtEnd = (bytes: Uint8Array): number => Number(bytes.at(-1) === LF);
