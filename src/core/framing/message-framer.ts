import { decodeUtf8, withoutBom } from './bytes';
import type { Framer, FrameSink } from './frame';

/** For a WebSocket or a webhook, whose every chunk is one whole message. */
export class MessageFramer implements Framer {
  readonly #sink: FrameSink;
  #received = 0;

  constructor(sink: FrameSink) {
    this.#sink = sink;
  }

  push(bytes: Uint8Array): void {
    const start = this.#received;
    this.#received += bytes.length;
    this.#sink.frame({ type: 'message', start, end: this.#received, text: withoutBom(decodeUtf8(bytes)) });
  }

  end(): void {}
}
