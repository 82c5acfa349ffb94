import type { Frame, Framer } from '../../../core/framing/frame';
import { createFramer, type Framing } from '../../../core/framing/framers';
import type { TappedFrame } from './flow';

export interface CutFrame extends TappedFrame {
  /** Its start was taken earlier, so `bytes` are only the rest. */
  isBegun: boolean;
}

const NO_BYTES: Buffer = Buffer.alloc(0);
const [CR, LF] = [0x0d, 0x0a];
const isText = (byte: number): boolean => byte !== CR && byte !== LF;
/** What always ends a frame. */
const ENDINGS: Partial<Record<Framing, string[]>> = { lines: ['\n'], sse: ['\n\n', '\r\n\r\n'] };

/** Cuts data into frames where the timeline's own framers do, so that every byte belongs to one frame. */
export class FrameCutter {
  readonly #framing: Framing;
  readonly #found: Frame[] = [];
  #framer: Framer;
  /** What has come of the next frame, and has not been taken. Empty only until the first data has come. */
  #pending: Buffer[] = [];
  /** Where in the data the last frame ended, and where the pending bytes start and end. */
  #lastEnd = 0;
  #start = 0;
  #end = 0;
  /** Where the next frame starts, if some of it has been taken. */
  #begunAt: number | undefined;
  #isForgotten = false;

  constructor(framing: Framing) {
    this.#framing = framing;
    this.#framer = this.#createFramer();
  }

  /** How much of the next frame is being kept. */
  get size(): number {
    return this.#end - this.#lastEnd;
  }

  get pending(): Buffer {
    if (this.#pending.length > 1) this.#pending = [Buffer.concat(this.#pending)];
    return this.#pending[0] ?? NO_BYTES;
  }

  get isForgotten(): boolean {
    return this.#isForgotten;
  }

  get isBegun(): boolean {
    return this.#begunAt !== undefined;
  }

  /** Not before the first data: a gzip header may come alone, and once that is sent no frame can be changed. */
  get isBetweenFrames(): boolean {
    return this.#pending.length > 0 && !this.#pending.some((bytes) => bytes.some(isText));
  }

  push(bytes: Buffer): CutFrame[] {
    if (this.#end === this.#start) this.#pending = [bytes];
    else this.#pending.push(bytes);
    this.#end += bytes.length;
    this.#framer.push(bytes);
    return this.#cut();
  }

  /** Where the whole frames in the next bytes start and end. Those need not be pushed, so a flood can cost little. */
  wholeFramesIn(bytes: Buffer): [start: number, end: number] {
    if (this.#pending.length === 0 && bytes.length > 0) this.#pending.push(NO_BYTES);
    if (this.#framing === 'lines' && this.size === 0) return [0, bytes.lastIndexOf(LF) + 1];
    const ending = ENDINGS[this.#framing]?.find((candidate) => bytes.includes(candidate));
    if (ending === undefined) return [0, 0];
    const start = this.size === 0 ? 0 : bytes.indexOf(ending) + ending.length;
    return [start, bytes.lastIndexOf(ending) + ending.length];
  }

  end(): CutFrame[] {
    this.#framer.end();
    return this.#cut();
  }

  /** Takes what has come of the next frame, which can then no longer be held or changed. */
  takePending(): Buffer {
    if (this.#end === this.#start) return NO_BYTES;
    const first = this.pending.findIndex(isText);
    if (first !== -1) this.#begunAt ??= this.#start + first;
    return this.#take(this.#end - this.#start);
  }

  /** Frees the memory of a frame that is too large. It still ends where it would have, but with no text. */
  forget(last: Buffer): void {
    const standIn = Buffer.concat([Buffer.from('data:'), last.subarray(-1)]);
    this.#framer = this.#createFramer();
    this.#framer.push(standIn);
    this.#pending = [NO_BYTES];
    this.#start = this.#end = standIn.length;
    this.#lastEnd = this.#begunAt = 0;
    this.#isForgotten = true;
  }

  #createFramer(): Framer {
    return createFramer(this.#framing, {
      frame: (frame) => this.#found.push(frame),
      extendLast: (end) => Object.assign(this.#found.at(-1) ?? {}, { end }),
    });
  }

  #take(length: number): Buffer {
    const { pending } = this;
    this.#pending = [pending.subarray(length)];
    this.#start += length;
    return pending.subarray(0, length);
  }

  #cut(): CutFrame[] {
    const frames: CutFrame[] = [];
    for (const frame of this.#found.splice(0)) {
      // A comment among the lines of an event stays part of that event.
      if (frame.type === 'comment' && this.#hasTextBefore(frame.start)) continue;
      if (this.#isForgotten) frame.text = undefined;
      frames.push(
        Object.assign(frame, { bytes: this.#take(frame.end - this.#start), isBegun: this.isBegun }),
      );
      this.#lastEnd = frame.end;
      this.#begunAt = undefined;
      this.#isForgotten = false;
    }
    return frames;
  }

  #hasTextBefore(offset: number): boolean {
    return (
      (this.#begunAt ?? offset) < offset ||
      this.pending.subarray(0, Math.max(offset - this.#start, 0)).some(isText)
    );
  }
}
