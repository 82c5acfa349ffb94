import { JSONParser } from '@streamparser/json';
import { LIMITS } from '../../model/limits';
import { byteSize } from '../../model/phrases';
import type { Bytes } from '../input/peek';

const LF = 0x0a;
const STRING_BUFFER_BYTES = 65_536;
/** An entry may hold a request and a response of the largest size, and still be shorter than V8's longest string. */
const MAX_ENTRY_FRAMES = 4;

/** An `entry` is one of `log.entries`, and a `record` one of `log._wirelens.records`. */
type Handlers = Record<'entry' | 'record', (value: unknown) => void>;

/**
 * Parses a HAR as a stream, one entry at a time. If it cannot reach the end, resolves to the reason. It reads on past
 * the end of the JSON, since a gzipped file's checksum comes last.
 */
export async function eachEntry(bytes: Bytes, handlers: Handlers): Promise<string | undefined> {
  const parser = new JSONParser({
    paths: ['$.log.entries.*', '$.log._wirelens.records.*'],
    keepStack: false,
    stringBufferSize: STRING_BUFFER_BYTES,
  });
  const values: [kind: keyof Handlers, value: unknown][] = [];
  parser.onValue = ({ value, stack }) =>
    values.push([stack.at(-1)?.key === 'entries' ? 'entry' : 'record', value]);
  const maxBytes = MAX_ENTRY_FRAMES * LIMITS.frameBytes;
  let line = 1;
  let held = 0;
  for await (const chunk of bytes) {
    // The parser is fed line by line, since its errors do not say where they are.
    for (let start = 0, end; start < chunk.length && !parser.isEnded; start = end) {
      end = chunk.indexOf(LF, start) + 1 || chunk.length;
      const fault = faultIn(parser, chunk.subarray(start, end), line);
      held = values.length > 0 ? 0 : held + end - start;
      for (const [kind, value] of values.splice(0)) handlers[kind](value);
      if (fault) return fault;
      if (held > maxBytes) return `has an entry of over ${byteSize(maxBytes)} at line ${line}`;
      if (chunk[end - 1] === LF) line++;
    }
  }
  return parser.isEnded ? undefined : `is cut off at line ${line}`;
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
