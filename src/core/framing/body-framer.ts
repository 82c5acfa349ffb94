import { concatBytes, decodeUtf8, withoutBom } from './bytes';
import type { Framer, FrameSink } from './frame';

/** For a body that is one document: its only frame is complete when the body ends. */
export class BodyFramer implements Framer {
  readonly #sink: FrameSink;
  readonly #pieces: Uint8Array[] = [];

  constructor(sink: FrameSink) {
    this.#sink = sink;
  }

  push(bytes: Uint8Array): void {
    this.#pieces.push(bytes);
  }

  end(): void {
    const bytes = concatBytes(this.#pieces.splice(0));
    this.#sink.frame({ type: 'body', start: 0, end: bytes.length, text: withoutBom(decodeUtf8(bytes)) });
  }
}
