/** No secret can be found in compressed bytes, though anyone could unpack them. So they are masked whole, as zeros. */
/* oxlint-disable no-control-regex -- control characters are what tells binary from text */
import { codingOf, hasGrpcFraming, headerValue, isKnownCoding, mediaType } from '../headers';
import type { CaptureRecord, Header } from '../records';

/** How much of its start shows whether a body or a message is text. */
const SAMPLE_BYTES = 256;
/** These stay, since they name the compression. */
const KEPT_BYTES = 4;
const LF = 0x0a;
/** How a line begins, in gzip and in JSON. */
const [GZIP, JSON_OBJECT] = [
  [0x1f, 0x8b],
  [0x7b, 0x22],
] as const;

const PLAIN_START = /^(?:\[?\{"|(?:data|event): )/;
const JSON_LINE = /^\{"[^\0-\x1f\ufffd]*\}\r?\n/;
/** Four ASCII characters or a line's end. Less could be chance. */
const UTF_16 = /(?:[ -~]\0){4}|\r\0\n\0/;
/** The first bytes of gzip, zstd, LZ4, bzip2, xz and ZIP, as they read in UTF-8. */
const COMPRESSED_START = /^(?:\x1f\ufffd\x08|\(\ufffd\/\ufffd|\x04"M\x18|BZh\d1AY|\ufffd7zXZ|PK\x03\x04)/;
/** And those of common images, sounds, videos and documents. */
const FILE_START =
  /^(?:\ufffdPNG|\ufffd{4}\0[C\ufffd]\0|\ufffd{3,4}..(?:JFIF|Exif)|GIF8|RIFF|OggS|ID3|fLaC|\0\0\0.ftyp|\x1aE\u07e3|%PDF)/s;
/** Short JSON or SSE in deflate may have no control at all. It starts like this, with zlib's header or without. */
const DEFLATE_START = /^(?:x[\x01^\ufffd]|\ufffdV|K[I-])/;
/** Not those that logs and a terminal's output have, such as backspace, shift-in, escape and a NUL at the end. */
const CONTROL = /[\x01-\x06\x10-\x1a\x1c-\x1f]|\0[^\0\r\n]/g;
const NOT_UTF_8 = /\ufffd/g;
const TEXT_TYPE = /^$|^text\/|json|xml$|urlencoded|grpc/;
const ANY_TYPE = 'application/octet-stream';

const utf8 = new TextDecoder();
const sampleOf = (bytes: Uint8Array): string => utf8.decode(bytes.subarray(0, SAMPLE_BYTES));

/**
 * Of compressed bytes about 8% are such controls, and 40% are not UTF-8. Text in any charset has next to no controls.
 * `isSuspect` is for bytes that were said to be compressed, or that follow some which are. One control is then enough.
 */
function isBinary(bytes: Uint8Array, isSuspect: boolean): boolean {
  const sample = sampleOf(bytes);
  if (COMPRESSED_START.test(sample)) return true;
  if (PLAIN_START.test(sample) || FILE_START.test(sample) || UTF_16.test(sample)) return false;
  const shareOf = (pattern: RegExp): number => (sample.match(pattern)?.length ?? 0) / sample.length;
  if (DEFLATE_START.test(sample) && shareOf(NOT_UTF_8) > 0.2) return true;
  return isSuspect ? shareOf(CONTROL) > 0 : shareOf(CONTROL) > 0.01 && shareOf(NOT_UTF_8) > 0.1;
}

/** Where the next line after `from` is that begins with these two bytes, or else the end. */
function nextLine(bytes: Uint8Array, [first, second]: readonly [number, number], from: number): number {
  for (let at = from; (at = bytes.indexOf(first, at + 1)) !== -1;)
    if (bytes[at - 1] === LF && bytes[at + 1] === second) return at;
  return bytes.length;
}

/** How many compressed bytes come before lines of JSON. Among many, a few look like the start of one by chance. */
function beforePlainLines(bytes: Uint8Array): number {
  const isPlain = (sample: string): boolean => JSON_LINE.test(sample) || sample.search(CONTROL) === -1;
  let at = 0;
  do at = nextLine(bytes, JSON_OBJECT, at);
  while (!isPlain(sampleOf(bytes.subarray(at))));
  return at;
}

/** Where the lines of JSON that begin at `from` end. */
function afterPlainLines(bytes: Uint8Array, from: number): number {
  let at = from;
  while (bytes[at] === JSON_OBJECT[0] && bytes[at + 1] === JSON_OBJECT[1])
    at = bytes.indexOf(LF, at) + 1 || bytes.length;
  return at;
}

type Zeros = [from: number, to: number][];

interface Body {
  /** How much of the next piece it must be shown. */
  readonly wanted: number;
  /** Which parts of its next piece become zeros. */
  next(bytes: Uint8Array, length: number): Zeros;
}

/** A socket or a pipe, on which each message stands alone. One chunk may hold several. */
class Messages implements Body {
  readonly wanted = Infinity;
  #wasBinary = false;

  next(bytes: Uint8Array): Zeros {
    const zeros: Zeros = [];
    for (let start = 0, nextGzip = 0, end; start < bytes.length; start = end) {
      end = afterPlainLines(bytes, start);
      if (end > start) {
        this.#wasBinary = false;
        continue;
      }
      if (nextGzip <= start) nextGzip = nextLine(bytes, GZIP, start);
      end = nextGzip;
      const part = bytes.subarray(start, end);
      const from = start + (this.#wasBinary && !COMPRESSED_START.test(sampleOf(part)) ? 0 : KEPT_BYTES);
      this.#wasBinary = isBinary(part, this.#wasBinary);
      // Any bytes may follow a line feed in a file.
      if (end < bytes.length && FILE_START.test(sampleOf(part))) break;
      if (!this.#wasBinary) continue;
      const length = beforePlainLines(part);
      // A last line feed stays, or the next line would be lost with it.
      const to = start + length - Number(part[length - 1] === LF);
      if (to > from) zeros.push([from, to]);
      this.#wasBinary = length === part.length;
      end = start + length;
    }
    return zeros;
  }
}

/** A request's or a response's body, which is judged by its start. */
class HttpBody implements Body {
  readonly #headers: Header[];
  /** Whether gRPC's own masking covers it, if it really is in gRPC's framing. */
  readonly #mayBeGrpc: boolean;
  #sample: Uint8Array | undefined;
  #size = 0;
  #isBinary = false;

  constructor(headers: Header[], mayBeGrpc = false) {
    this.#headers = headers;
    this.#mayBeGrpc = mayBeGrpc;
  }

  get wanted(): number {
    return this.#isBinary ? 0 : Math.max(SAMPLE_BYTES - this.#size, 0);
  }

  next(bytes: Uint8Array, length: number): Zeros {
    if (this.wanted > 0) {
      const start = bytes.subarray(0, this.wanted);
      this.#sample = this.#sample ? Uint8Array.of(...this.#sample, ...start) : start.slice();
      const hasUnknownCoding = !isKnownCoding(codingOf(this.#headers));
      this.#isBinary = isBinary(this.#sample, hasUnknownCoding) && !this.#isExempt(hasUnknownCoding);
    }
    const kept = Math.max(KEPT_BYTES - this.#size, 0);
    this.#size += length;
    return this.#isBinary && length > kept ? [[kept, length]] : [];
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
      return new HttpBody(record.headers, isGrpc);
    }
    const exchange = 'exchange' in record && this.#open.get(record.exchange);
    if (!exchange) return undefined;
    const { isChannel, isGrpc } = exchange;
    if (record.type === 'close') this.#open.delete(record.exchange);
    if (record.type === 'response')
      exchange.response = isChannel ? new Messages() : new HttpBody(record.headers, isGrpc);
    if (record.type === 'intervention' || record.type === 'delivery') return new HttpBody([]);
    if (record.type !== 'chunk') return undefined;
    if (record.isStderr) return new Messages();
    return record.headers ? new HttpBody(record.headers) : exchange.response;
  }

  /** Returns a record's bytes with those zeros in them. */
  blanked(record: CaptureRecord, bytes: Uint8Array): Uint8Array {
    const zeros = this.bodyOf(record)?.next(bytes, bytes.length) ?? [];
    const blanked = zeros.length > 0 ? Uint8Array.from(bytes) : bytes;
    for (const [from, to] of zeros) blanked.fill(0, from, to);
    return blanked;
  }
}
