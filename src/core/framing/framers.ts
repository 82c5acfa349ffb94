import { BodyFramer } from './body-framer';
import type { Frame, Framer, FrameSink } from './frame';
import { LineFramer, StderrFramer } from './line-framer';
import { MessageFramer } from './message-framer';
import { LenientSseParser, SseParser } from './sse-parser';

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

/** Parses the bytes of one stored frame again. */
export function reframe(framing: Framing, bytes: Uint8Array): Frame {
  let last: Frame = { type: 'body', start: 0, end: 0, text: '' };
  // An event may have comments among its lines. They come out first, so the last frame is the one meant.
  const framer = createFramer(framing, { frame: (frame) => (last = frame), extendLast() {} });
  framer.push(bytes);
  framer.end();
  return last;
}
