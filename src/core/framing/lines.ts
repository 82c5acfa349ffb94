import { concatBytes, decodeUtf8, isLossy } from './bytes';

const LF = 0x0a;
const CR = 0x0d;

export interface LineSink {
  /** `text` lacks the line's ending. `start` and `end` are byte offsets, and `end` is past that ending. */
  line(text: string, start: number, end: number, isLossy: boolean): void;
  /** The last line's CR has turned out to be half of a CRLF. It was not held back for that. */
  lateLf?(end: number): void;
}

/** Where the next of a character is, or else the text's length. */
function next(text: string, character: string, from: number): number {
  const index = text.indexOf(character, from);
  return index === -1 ? text.length : index;
}

/** Cuts UTF-8 into lines. Each chunk is decoded whole, since that is far faster than decoding each line. */
export class LineSplitter {
  readonly #sink: LineSink;
  readonly #endsAtCr: boolean;
  #pieces: Uint8Array[] = [];
  #lineStart = 0;
  #received = 0;
  #afterCr = false;

  /** With `endsAtCr` a line also ends at CR and at CRLF, as in an event stream. */
  constructor(sink: LineSink, endsAtCr: boolean) {
    this.#sink = sink;
    this.#endsAtCr = endsAtCr;
  }

  get received(): number {
    return this.#received;
  }

  /** The line that has not ended yet. */
  get pending(): string | undefined {
    return this.#pieces.length > 0 ? decodeUtf8(concatBytes(this.#pieces)) : undefined;
  }

  push(chunk: Uint8Array): void {
    if (chunk.length === 0) return;
    const hasLateLf = this.#afterCr && chunk[0] === LF;
    if (hasLateLf) this.#sink.lateLf?.((this.#lineStart = ++this.#received));
    this.#afterCr = this.#endsAtCr && chunk.at(-1) === CR;
    this.#split(hasLateLf ? chunk.subarray(1) : chunk);
  }

  /** Passes over whole lines. */
  skip(length: number): void {
    this.#received += length;
    this.#lineStart += length;
  }

  /** Ends the pending line where it stands. */
  flush(): void {
    if (this.#pieces.length > 0) this.#emitPieces(this.#received);
  }

  #split(bytes: Uint8Array): void {
    const base = this.#received;
    this.#received += bytes.length;
    const text = decodeUtf8(bytes);
    // Each is searched for again only once it has been passed.
    let lf = next(text, '\n', 0);
    let cr = this.#endsAtCr ? next(text, '\r', 0) : text.length;
    let replacement = next(text, '\ufffd', 0);
    let position = 0;
    for (let from = 0, to; (to = Math.min(lf, cr)) < text.length;) {
      const ending = to === cr ? CR : LF;
      const endingLength = to === cr && text[to + 1] === '\n' ? 2 : 1;
      // No character has fewer bytes than code units, so the search for the same ending in the bytes can start here.
      let end = position + to - from;
      while (bytes[end] !== ending) end++;
      if (this.#pieces.length === 0 && replacement > to)
        this.#emit(text.slice(from, to), base + end + endingLength, false);
      else {
        this.#pieces.push(bytes.subarray(position, end));
        this.#emitPieces(base + end + endingLength);
      }
      position = end + endingLength;
      from = to + endingLength;
      if (lf < from) lf = next(text, '\n', from);
      if (cr < from) cr = next(text, '\r', from);
      if (replacement < from) replacement = next(text, '\ufffd', from);
    }
    if (position < bytes.length) this.#pieces.push(bytes.subarray(position));
  }

  #emitPieces(end: number): void {
    const bytes = concatBytes(this.#pieces.splice(0));
    const text = decodeUtf8(bytes);
    this.#emit(text, end, isLossy(bytes, text));
  }

  #emit(text: string, end: number, isLossyLine: boolean): void {
    const start = this.#lineStart;
    this.#lineStart = end;
    this.#sink.line(text, start, end, isLossyLine);
  }
}
