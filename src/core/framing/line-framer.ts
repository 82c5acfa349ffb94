import { concatBytes, decodeUtf8, endsInsideCharacter, withoutBom } from './bytes';
import type { Framer, FrameSink } from './frame';

const LF = 0x0a;

/** For a process's stdout, on which each line should be one message. */
export class LineFramer implements Framer {
  protected readonly type: 'line' | 'stderr' = 'line';
  readonly #sink: FrameSink;
  #pieces: Uint8Array[] = [];
  #start = 0;

  constructor(sink: FrameSink) {
    this.#sink = sink;
  }

  push(bytes: Uint8Array): void {
    for (let position = 0; position < bytes.length;) {
      const next = bytes.indexOf(LF, position) + 1;
      this.#pieces.push(bytes.subarray(position, next || undefined));
      if (next === 0) return;
      this.end();
      position = next;
    }
  }

  end(): void {
    if (this.#pieces.length === 0) return;
    const bytes = concatBytes(this.#pieces.splice(0));
    const start = this.#start;
    this.#start += bytes.length;
    const line = withoutBom(decodeUtf8(bytes));
    const ending = line.endsWith('\r\n') ? 2 : Number(line.endsWith('\n'));
    this.#sink.frame({ type: this.type, start, end: this.#start, text: line.slice(0, line.length - ending) });
  }
}

/** Does not wait for the end of a line: a prompt or a progress bar has none. */
export class StderrFramer extends LineFramer {
  protected override readonly type = 'stderr';
  #tail: Uint8Array = new Uint8Array(0);

  override push(bytes: Uint8Array): void {
    super.push(bytes);
    this.#tail = concatBytes([this.#tail, bytes.subarray(-3)]).subarray(-3);
    if (!endsInsideCharacter(this.#tail)) this.end();
  }
}
