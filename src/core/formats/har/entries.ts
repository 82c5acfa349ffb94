import { JSONParser } from '@streamparser/json';
import type { Bytes } from '../input/peek';

const LF = 0x0a;
const STRING_BUFFER_BYTES = 65_536;

/** Hands over each of `log.entries` and forgets it. Resolves to why it could not read to the end, if so. */
export async function eachEntry(bytes: Bytes, take: (entry: unknown) => void): Promise<string | undefined> {
  const parser = new JSONParser({
    paths: ['$.log.entries.*'],
    keepStack: false,
    stringBufferSize: STRING_BUFFER_BYTES,
  });
  const entries: unknown[] = [];
  parser.onValue = ({ value }) => entries.push(value);
  let line = 1;
  for await (const chunk of bytes) {
    // Line by line, since the parser's errors do not say where.
    for (let start = 0, end; start < chunk.length; start = end) {
      end = chunk.indexOf(LF, start) + 1 || chunk.length;
      const isRead = accepts(parser, chunk.subarray(start, end));
      for (const entry of entries.splice(0)) take(entry);
      if (parser.isEnded && isRead) return undefined;
      if (!isRead) return `is not valid JSON from line ${line} on`;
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
