import { JSONParser } from '@streamparser/json';
import { LIMITS } from '../../model/limits';
import { byteSize } from '../../model/phrases';
import type { Bytes } from '../input/peek';

const LF = 0x0a;
const STRING_BUFFER_BYTES = 65_536;
/** Room for a request and a response of the largest size, and still less than the longest string that V8 can make. */
const MAX_ENTRY_FRAMES = 4;

export interface HarHandlers {
  entry(value: unknown): void;
  /** One of `log._wirelens.records`. */
  record(value: unknown): void;
}

/** Hands over each of `log.entries` and forgets it. Resolves to why it could not read to the end, if so. */
export async function eachEntry(bytes: Bytes, take: HarHandlers): Promise<string | undefined> {
  const parser = new JSONParser({
    paths: ['$.log.entries.*', '$.log._wirelens.records.*'],
    keepStack: false,
    stringBufferSize: STRING_BUFFER_BYTES,
  });
  const values: [kind: keyof HarHandlers, value: unknown][] = [];
  parser.onValue = ({ value, stack }) =>
    values.push([stack.at(-1)?.key === 'entries' ? 'entry' : 'record', value]);
  const maxBytes = MAX_ENTRY_FRAMES * LIMITS.frameBytes;
  let line = 1;
  let held = 0;
  for await (const chunk of bytes) {
    // Line by line, since the parser's errors do not say where.
    for (let start = 0, end; start < chunk.length; start = end) {
      end = chunk.indexOf(LF, start) + 1 || chunk.length;
      const isRead = accepts(parser, chunk.subarray(start, end));
      held = values.length > 0 ? 0 : held + end - start;
      for (const [kind, value] of values.splice(0)) take[kind](value);
      if (parser.isEnded && isRead) return undefined;
      if (!isRead) return `is not valid JSON from line ${line} on`;
      if (held > maxBytes) return `has an entry of over ${byteSize(maxBytes)} at line ${line}`;
      if (chunk[end - 1] === LF) line++;
    }
  }
  return `is cut off at line ${line}`;
}

function accepts(parser: JSONParser, bytes: Uint8Array): boolean {
  try {
    parser.write(bytes);
    return true;
  } catch {
    return false;
  }
}
