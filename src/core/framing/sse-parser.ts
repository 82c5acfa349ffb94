import { detached } from '../json/values';
import { withoutBom } from './bytes';
import type { Frame, Framer, FrameSink, SseFields } from './frame';
import { LineSplitter } from './lines';

type Block = Frame & { sse: SseFields };

/**
 * Parses an event stream as in https://html.spec.whatwg.org/multipage/server-sent-events.html#event-stream-interpretation
 * and also reports what a client would drop: comments, blocks without data, stray lines and an unfinished event.
 * It works on bytes, so that every frame knows its place in the stream.
 */
export class SseParser implements Framer {
  readonly #sink: FrameSink;
  readonly #lastType: 'event' | 'unfinished';
  readonly #lines = new LineSplitter(
    {
      line: (text, start, end, isLossy) => this.#readLine(text, start, end, isLossy),
      lateLf: (end) => this.#last.end === end - 1 && this.#extendLast(end),
    },
    true,
  );
  #block: Block | undefined;
  readonly #last: Pick<Frame, 'type' | 'end'> = { type: 'event', end: -1 };

  /** `lastType` is what to make of a last event that lacks its blank line. */
  constructor(sink: FrameSink, lastType: 'event' | 'unfinished' = 'unfinished') {
    this.#sink = sink;
    this.#lastType = lastType;
  }

  push(bytes: Uint8Array): void {
    this.#lines.push(bytes);
  }

  skip(length: number): void {
    this.#lines.skip(length);
  }

  end(): void {
    this.flush(this.#lastType);
  }

  /** The data of the event that is waiting for its blank line. */
  get pendingText(): string | undefined {
    const block: Block = { type: 'event', start: 0, end: 0, text: this.#block?.text, sse: {} };
    const line = this.#lines.pending;
    if (line !== undefined) readField(line, block);
    return block.text;
  }

  /** Ends the pending event where it stands. */
  flush(type: 'event' | 'unfinished'): void {
    this.#lines.flush();
    if (this.#block) this.#emit({ ...this.#block, type, end: this.#lines.received });
    this.#block = undefined;
  }

  #readLine(text: string, start: number, end: number, isLossy: boolean): void {
    const line = start === 0 ? withoutBom(text) : text;
    if (line === '') return this.#finishBlock(start, end);
    if (line[0] === ':') return this.#emit({ type: 'comment', start, end, text: line });
    const block = (this.#block ??= { type: 'event', start, end, text: undefined, sse: {} });
    readField(line, block);
    if (isLossy && line.startsWith('data')) block.isLossy = true;
  }

  #finishBlock(blankLineStart: number, end: number): void {
    const block = this.#block;
    this.#block = undefined;
    if (block) {
      block.end = end;
      this.#emit(block);
    } else if (this.#last.type === 'comment' && this.#last.end === blankLineStart) {
      this.#extendLast(end);
    }
  }

  #emit(frame: Frame): void {
    this.#last.type = frame.type;
    this.#last.end = frame.end;
    this.#sink.frame(frame);
  }

  #extendLast(end: number): void {
    this.#last.end = end;
    this.#sink.extendLast(end);
  }
}

function readField(line: string, block: Block): void {
  // Nearly every line is one of these two.
  if (block.text === undefined && line.startsWith('data: '))
    return void (block.text = line.slice('data: '.length));
  if (line === 'event: message') return void (block.sse.event = 'message');
  const colon = line.indexOf(':');
  const name = colon === -1 ? line : line.slice(0, colon);
  const value = colon === -1 ? '' : line.slice(line[colon + 1] === ' ' ? colon + 2 : colon + 1);
  if (name === 'data') block.text = block.text === undefined ? value : `${block.text}\n${value}`;
  else if (name === 'event') block.sse.event = value;
  else if (name === 'id' && !value.includes('\0')) block.sse.id = detached(value);
  else if (name === 'retry' && /^\d+$/.test(value)) block.sse.retry = Number(value);
  else block.sse.stray ??= line;
}
