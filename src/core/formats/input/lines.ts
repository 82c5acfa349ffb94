import { concatBytes, decodeUtf8, utf8Text } from '../../framing/bytes';
import type { Bytes } from './peek';
import type { Problems } from './problems';
import { utf8Check } from './text';

export interface Line {
  number: number;
  /** Without the white space at its end. */
  text: string;
}

const LF = 0x0a;
/** Half of the longest string that V8 can make. */
const MAX_LINE_BYTES = 2 ** 28;
const BATCH_LINES = 1000;

export const NOT_UTF8 = 'Skipped as not UTF-8 (save the file as UTF-8 to read it all)';

/** Yields the lines that are not blank. They come in batches, since awaiting each line costs more than reading it. */
export async function* lineBatches(source: Bytes, problems: Problems): AsyncGenerator<Line[]> {
  let batch: Line[] = [];
  let pieces: Uint8Array[] = [];
  let size = 0;
  let number = 0;

  function endLine(isLast = false): void {
    number++;
    if (size > MAX_LINE_BYTES) problems.add('Skipped as too long', number);
    else {
      const bytes = concatBytes(pieces);
      // A file that is cut off inside a character is incomplete, not in another encoding.
      const text = isLast && utf8Check()(bytes) ? decodeUtf8(bytes) : utf8Text(bytes);
      if (text === undefined) problems.add(NOT_UTF8, number);
      else if (text.trim() !== '') batch.push({ number, text: text.trimEnd() });
    }
    pieces = [];
    size = 0;
  }

  for await (const chunk of source) {
    for (let start = 0; start < chunk.length;) {
      const found = chunk.indexOf(LF, start);
      const end = found === -1 ? chunk.length : found;
      size += end - start;
      if (size <= MAX_LINE_BYTES) pieces.push(chunk.subarray(start, end));
      start = end + 1;
      if (found !== -1) endLine();
      if (batch.length < BATCH_LINES) continue;
      yield batch;
      batch = [];
    }
    if (batch.length > 0) yield batch;
    batch = [];
  }
  endLine(true);
  if (batch.length > 0) yield batch;
}
