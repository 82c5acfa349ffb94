/** A framer cuts a body's bytes into frames as they arrive. There is one for each way in which a body can be divided. */
import { concatBytes, decodeUtf8, endsInsideCharacter, withoutBom } from './bytes';
import type { Frame, Framer, FrameSink } from './frame';
import { LenientSseParser, SseParser } from './sse-parser';

const LF = 0x0a;

/** For a body that is one document: its only frame is complete when the body ends. */
class BodyFramer implements Framer {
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

/** For a process's stdout, on which each line should be one message. */
class LineFramer implements Framer {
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
class StderrFramer extends LineFramer {
  protected override readonly type = 'stderr';
  #tail: Uint8Array = new Uint8Array(0);

  override push(bytes: Uint8Array): void {
    super.push(bytes);
    this.#tail = concatBytes([this.#tail, bytes.subarray(-3)]).subarray(-3);
    if (!endsInsideCharacter(this.#tail)) this.end();
  }
}

/** For a WebSocket or a webhook, whose every chunk is one whole message. */
class MessageFramer implements Framer {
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

const FRAMERS = {
  body: BodyFramer,
  sse: SseParser,
  'unterminated-sse': LenientSseParser,
  lines: LineFramer,
  stderr: StderrFramer,
  messages: MessageFramer,
};

export type Framing = keyof typeof FRAMERS;

export const createFramer = (framing: Framing, sink: FrameSink): Framer => new FRAMERS[framing](sink);

/** The frames of a body that is all there, such as a file's. */
export function framesIn(framing: Framing, bytes: Uint8Array): Frame[] {
  const frames: Frame[] = [];
  const framer = createFramer(framing, {
    frame: (frame) => frames.push(frame),
    extendLast: (end) => (frames.at(-1)!.end = end),
  });
  framer.push(bytes);
  framer.end();
  return frames;
}

/** Parses one stored frame again. Comments among an event's lines come out first, so the last frame is the one meant. */
export const reframe = (framing: Framing, bytes: Uint8Array): Frame =>
  framesIn(framing, bytes).at(-1) ?? { type: 'body', start: 0, end: 0, text: '' };
