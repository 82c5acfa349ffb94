import { concatBytes, utf8Text } from '../../framing/bytes';
import type { Bytes } from './peek';
import type { Problems } from './problems';
import { decodeTextFile } from './text';

export interface Line {
  number: number;
  /** Without the white space at its end. */
  text: string;
}

const LF = 0x0a;
/** Half of the longest string that V8 can make. */
const MAX_LINE_BYTES = 2 ** 28;
const BATCH_LINES = 1000;

/** The lines that are not blank. They come in batches, since waiting for each costs more than reading it. */
export async function* lineBatches(source: Bytes, problems: Problems): AsyncGenerator<Line[]> {
  let batch: Line[] = [];
  let pieces: Uint8Array[] = [];
  let size = 0;
  let number = 0;

  function endLine(): void {
    number++;
    if (size > MAX_LINE_BYTES) problems.add('Skipped as too long', number);
    else {
      const bytes = concatBytes(pieces);
      const exact = utf8Text(bytes);
      if (exact === undefined) problems.add('Not UTF-8, so read as Windows-1252', number);
      const text = (exact ?? decodeTextFile(bytes)).trimEnd();
      if (text !== '') batch.push({ number, text });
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
  endLine();
  if (batch.length > 0) yield batch;
}
