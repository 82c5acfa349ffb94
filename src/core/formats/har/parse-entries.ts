import { JSONParser } from '@streamparser/json';
import { encodeUtf8, utf8Text } from '../../framing/bytes';
import { Json } from '../../json/json';
import { LIMITS } from '../../model/limits';
import { byteSize } from '../../model/phrases';
import type { Bytes } from '../input/peek';
import { ObjectCutter, type Piece } from './cut-objects';

const LF = 0x0a;
const STRING_BUFFER_BYTES = 65_536;
/** An entry may hold a request and a response of the largest size, and still be shorter than V8's longest string. */
const MAX_ENTRY_FRAMES = 4;
/** An entry lies in the file's object, in `log` and in `entries`. */
const ENTRY_DEPTH = 3;
const EMPTY_OBJECT = encodeUtf8('{}');

/** An `entry` is one of `log.entries`, and a `record` one of `log._wirelens.records`. */
type Handlers = Record<'entry' | 'record', (value: unknown) => void>;

/**
 * Parses a HAR as a stream, one entry at a time. If it cannot reach the end, resolves to the reason. It reads on past
 * the end of the JSON, since a gzipped file's checksum comes last.
 */
export async function eachEntry(bytes: Bytes, handlers: Handlers): Promise<string | undefined> {
  const cutter = new ObjectCutter(ENTRY_DEPTH);
  const parser = new HarParser(handlers);
  const readHeld = (): string | undefined => parser.read(cutter.takeHeld().map((held) => ({ bytes: held })));
  for await (const chunk of bytes) {
    if (parser.isEnded) continue;
    const fault = parser.read(cutter.cut(chunk));
    if (fault) return fault;
    // It may only seem so large because a quote is missing, and the parser knows which.
    if (cutter.heldBytes > parser.maxBytes) return readHeld();
  }
  return readHeld() ?? (parser.isEnded ? undefined : `is cut off at line ${parser.line}`);
}

/**
 * The streaming parser says where a value lies and where the file is broken, but `JSON.parse` is many times faster. So
 * an object that parses is shown to the streaming parser as an empty one.
 */
class HarParser {
  readonly maxBytes = MAX_ENTRY_FRAMES * LIMITS.frameBytes;
  line = 1;
  readonly #handlers: Handlers;
  readonly #parser = new JSONParser({
    paths: ['$.log.entries.*', '$.log._wirelens.records.*'],
    keepStack: false,
    stringBufferSize: STRING_BUFFER_BYTES,
  });
  #values: [kind: keyof Handlers, value: unknown][] = [];
  /** The bytes that have been read since the last value. */
  #held = 0;

  constructor(handlers: Handlers) {
    this.#handlers = handlers;
    this.#parser.onValue = ({ value, stack }) =>
      this.#values.push([stack.at(-1)?.key === 'entries' ? 'entry' : 'record', value]);
  }

  get isEnded(): boolean {
    return this.#parser.isEnded;
  }

  /** Returns what is wrong with the HAR, if these pieces show it. */
  read(pieces: Piece[]): string | undefined {
    for (const { bytes, lineFeeds } of pieces) {
      if (this.isEnded) break;
      const isWhole = lineFeeds !== undefined && bytes.length <= this.maxBytes;
      const object = isWhole && Json.tryParse(utf8Text(bytes) ?? '');
      const fault = object ? this.#write(EMPTY_OBJECT, object.value) : this.#writeLines(bytes);
      if (fault) return fault;
      if (object) this.line += lineFeeds;
    }
    return undefined;
  }

  /** The parser is fed line by line, since its errors do not say where they are. */
  #writeLines(bytes: Uint8Array): string | undefined {
    for (let start = 0, end; start < bytes.length && !this.isEnded; start = end) {
      end = bytes.indexOf(LF, start) + 1 || bytes.length;
      const fault = this.#write(bytes.subarray(start, end));
      if (fault) return fault;
      if (bytes[end - 1] === LF) this.line++;
    }
    return undefined;
  }

  #write(bytes: Uint8Array, object?: unknown): string | undefined {
    const fault = faultIn(this.#parser, bytes, this.line);
    this.#held = this.#values.length > 0 ? 0 : this.#held + bytes.length;
    for (const [kind, value] of this.#values.splice(0)) this.#handlers[kind](object ?? value);
    if (fault || this.#held <= this.maxBytes) return fault;
    return `has an entry of over ${byteSize(this.maxBytes)} at line ${this.line}`;
  }
}

/** Gives the parser more bytes. If it refuses them, returns what is wrong with the HAR. */
function faultIn(parser: JSONParser, bytes: Uint8Array, line: number): string | undefined {
  try {
    parser.write(bytes);
    return undefined;
  } catch (error) {
    // The parser's TextDecoder throws a TypeError.
    if (error instanceof TypeError)
      return `is not UTF-8 from line ${line} on (save it as UTF-8 to read it all)`;
    return `is not valid JSON from line ${line} on`;
  }
}
