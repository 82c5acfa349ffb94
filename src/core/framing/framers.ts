/** A framer cuts a body's bytes into frames as they arrive. There is one for each way in which a body can be divided. */
import { concatBytes, decodeUtf8, endsInsideCharacter, isLossy, withoutBom } from './bytes';
import type { Frame, Framer, FrameSink } from './frame';
import { LineSplitter, type LineSink } from './lines';
import { SseParser } from './sse-parser';

function frameOf(type: Frame['type'], start: number, bytes: Uint8Array): Frame {
  const frame = { type, start, end: start + bytes.length, text: withoutBom(decodeUtf8(bytes)) };
  return isLossy(bytes, frame.text) ? { ...frame, isLossy: true } : frame;
}

/** For a body that is one document: its only frame is complete when the body ends. */
function bodyFramer(sink: FrameSink): Framer {
  const pieces: Uint8Array[] = [];
  return {
    push: (bytes) => pieces.push(bytes),
    end: () => sink.frame(frameOf('body', 0, concatBytes(pieces.splice(0)))),
  };
}

/** For a WebSocket or a webhook, whose every chunk is one whole message. */
function messageFramer(sink: FrameSink): Framer {
  let end = 0;
  return {
    push(bytes) {
      end += bytes.length;
      sink.frame(frameOf('message', end - bytes.length, bytes));
    },
    end() {},
  };
}

/** For a process's stdout, on which each line should be one message. */
class LineFramer implements Framer {
  protected readonly type: 'line' | 'stderr' = 'line';
  readonly #lines: LineSplitter;
  #isCutShort = false;

  constructor(sink: FrameSink) {
    const line: LineSink['line'] = (whole, start, end, isLossyLine) => {
      const text = withoutBom(whole.endsWith('\r') && !this.#isCutShort ? whole.slice(0, -1) : whole);
      const frame = { type: this.type, start, end, text };
      sink.frame(isLossyLine ? { ...frame, isLossy: true } : frame);
    };
    this.#lines = new LineSplitter({ line }, false);
  }

  push(bytes: Uint8Array): void {
    this.#isCutShort = false;
    this.#lines.push(bytes);
  }

  skip(length: number): void {
    this.#lines.skip(length);
  }

  end(): void {
    this.#isCutShort = true;
    this.#lines.flush();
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

const FRAMERS = {
  body: bodyFramer,
  sse: (sink) => new SseParser(sink),
  'unterminated-sse': (sink) => new SseParser(sink, 'event'),
  lines: (sink) => new LineFramer(sink),
  stderr: (sink) => new StderrFramer(sink),
  messages: messageFramer,
} satisfies Record<string, (sink: FrameSink) => Framer>;

/** The framings that need nothing but the bytes. */
export type Framing = keyof typeof FRAMERS;

export const createFramer = (framing: Framing, sink: FrameSink): Framer => FRAMERS[framing](sink);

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
