import type { Frame, Framer } from '../../core/framing/frame';
import { createFramer } from '../../core/framing/framers';
import type { Codec } from './codecs';
import type { WireFormat } from './wire-formats';
import type { WirePiece } from './wire-piece';

/** A body, an SSE event or comment, a line of stdio or a WebSocket message, uncompressed. */
export interface TappedFrame extends Frame {
  bytes: Buffer;
}

/** The one place where a frame can be held or changed, on any transport. */
export interface Interceptor {
  /** After a larger frame, the rest of the flow passes as it comes. */
  maxFrameBytes: number;
  /** Gets the start of the next frame. Once it returns false, the rest of the flow passes as it comes. */
  wants?: (start: Buffer) => boolean;
  /**
   * Returns the bytes to deliver: the frame's own, others, or none to drop it. A promise holds the frame, and all
   * that follows it. With an `obstacle`, which says why, the frame is delivered unchanged whatever is returned.
   */
  intercept(frame: TappedFrame, obstacle: string | undefined): Buffer | Promise<Buffer>;
}

/**
 * Takes one flow through its interceptor. Until a frame changes, the bytes go out exactly as they came. From then on
 * they are encoded anew, since chunk sizes and compression depend on all that came before.
 */
export class Interception {
  readonly #format: WireFormat;
  readonly #send: (bytes: Buffer) => Promise<void> | undefined;
  readonly #frames: FrameCutter;
  readonly #decode: Codec;
  /** Absent once the flow has been released. */
  #interceptor: Interceptor | undefined;
  /** Present once the flow is being encoded anew. */
  #encode: Codec | undefined;
  /** What has not been sent yet, in two forms: `wire` goes out if nothing changes, and `frames` if encoding starts. */
  #held: { wire: Buffer[]; size: number; frames: TappedFrame[] } = { wire: [], size: 0, frames: [] };
  #hasSentData = false;
  #hasEnded = false;

  constructor(
    format: WireFormat,
    interceptor: Interceptor,
    send: (bytes: Buffer) => Promise<void> | undefined,
  ) {
    this.#format = format;
    this.#interceptor = interceptor;
    this.#send = send;
    this.#frames = new FrameCutter(format);
    this.#decode = format.decoder();
  }

  /** The head of a body that is one frame waits with it, since it may state the length. */
  async start(): Promise<void> {
    const { head, framing } = this.#format;
    if (head && framing === 'body') this.#held.wire.push(head);
    else if (head) await this.#send(head);
  }

  async take({ wire, data, kind, isUnfinished }: WirePiece): Promise<void> {
    if (kind === 'trailer') await this.end();
    if (kind || !(this.#interceptor || this.#encode)) return this.#send(wire);
    if (!this.#encode) {
      this.#held.wire.push(wire);
      this.#held.size += wire.length;
    }
    await this.#read(data);
    const pending = this.#frames.pendingSize;
    const { maxFrameBytes = 0, wants } = this.#interceptor ?? {};
    if (Math.max(pending, this.#held.size) > maxFrameBytes || wants?.(this.#frames.pending) === false)
      await this.release();
    else if (!isUnfinished && this.#frames.isBetweenFrames) await this.#sendHeld();
    else await this.#sendWaitingMessages();
  }

  /** The data is over, though trailers may follow. */
  async end(): Promise<void> {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    if (this.#interceptor || this.#encode) await this.#read(undefined);
    await this.release();
    if (this.#encode) await this.#sendEncoded(undefined);
  }

  /** Sends all that is held, and lets the rest of the flow pass as it comes. */
  async release(): Promise<void> {
    this.#interceptor = undefined;
    await this.#sendHeld();
  }

  /** `undefined` is the end of the data. */
  async #read(data: Buffer | undefined): Promise<void> {
    let decoded: Buffer[];
    try {
      decoded = await this.#decode(data);
    } catch (error) {
      if (this.#encode && data) throw error;
      // What cannot be decoded is the receiver's to judge, so compression that broke off is left unfinished.
      await this.release();
      this.#encode = undefined;
      return;
    }
    for (const bytes of decoded) {
      if (bytes.length > (this.#interceptor?.maxFrameBytes ?? Infinity)) await this.release();
      if (this.#interceptor) for (const frame of this.#frames.push(bytes)) await this.#offer(frame);
      else if (this.#encode) await this.#sendEncoded(bytes);
    }
    if (!data && this.#interceptor) for (const frame of this.#frames.end()) await this.#offer(frame);
  }

  async #offer(frame: TappedFrame): Promise<void> {
    const obstacle = this.#obstacle;
    const verdict = this.#interceptor!.intercept(frame, obstacle);
    if (verdict instanceof Promise) await this.#sendWaitingMessages();
    const bytes = await verdict;
    if (!obstacle && !bytes.equals(frame.bytes)) await this.#startEncoding();
    // A dropped body still needs its head.
    const isDropped = bytes.length === 0 && frame.bytes.length > 0 && frame.type !== 'body';
    if (!this.#encode) this.#held.frames.push(frame);
    else if (!isDropped) await this.#sendEncoded(bytes);
  }

  get #obstacle(): string | undefined {
    return this.#encode ? undefined : this.#format.obstacle?.(this.#hasSentData);
  }

  /** A whole message must not wait for the frame that shares a piece with it. */
  async #sendWaitingMessages(): Promise<void> {
    const isMessage = ({ type, text }: Frame): boolean => type !== 'comment' && text !== undefined;
    if (!this.#obstacle && this.#held.frames.some(isMessage)) await this.#startEncoding();
  }

  async #startEncoding(): Promise<void> {
    const { frames } = this.#held;
    this.#held = { wire: [], size: 0, frames: [] };
    this.#encode ??= this.#format.encoder();
    for (const { bytes } of frames) await this.#sendEncoded(bytes);
  }

  async #sendHeld(): Promise<void> {
    const { wire, size } = this.#held;
    const pending = this.#frames.takePending();
    this.#held = { wire: [], size: 0, frames: [] };
    this.#hasSentData ||= size > 0;
    if (!this.#encode) await this.#send(Buffer.concat(wire));
    else if (pending.length > 0) await this.#sendEncoded(pending);
  }

  async #sendEncoded(bytes: Buffer | undefined): Promise<void> {
    await this.#send(Buffer.concat(await this.#encode!(bytes)));
  }
}

/** Cuts data into frames where the timeline's own framers do, so that every byte belongs to one frame. */
class FrameCutter {
  readonly #framer: Framer;
  readonly #isOneFrame: boolean;
  readonly #found: Frame[] = [];
  /** Empty only until the first data has come. */
  #pending: Buffer[] = [];
  /** Where in the data the pending bytes start and end. */
  #start = 0;
  #end = 0;

  constructor({ framing }: WireFormat) {
    this.#isOneFrame = framing === 'body';
    this.#framer = createFramer(framing, {
      frame: (frame) => this.#found.push(frame),
      extendLast: (end) => Object.assign(this.#found.at(-1) ?? {}, { end }),
    });
  }

  get pendingSize(): number {
    return this.#end - this.#start;
  }

  /** What has come of the next frame. */
  get pending(): Buffer {
    if (this.#pending.length > 1) this.#pending = [Buffer.concat(this.#pending)];
    return this.#pending[0] ?? Buffer.of();
  }

  /** Not before the first data: a gzip header may come alone, and once that is sent no frame can be changed. */
  get isBetweenFrames(): boolean {
    return !this.#isOneFrame && this.#pending.length > 0 && this.#pending.every(isBlank);
  }

  push(bytes: Buffer): TappedFrame[] {
    this.#pending.push(bytes);
    this.#end += bytes.length;
    this.#framer.push(bytes);
    return this.#cut();
  }

  end(): TappedFrame[] {
    this.#framer.end();
    return this.#cut();
  }

  takePending(length = this.pendingSize): Buffer {
    const { pending } = this;
    this.#pending = [pending.subarray(length)];
    this.#start += length;
    return pending.subarray(0, length);
  }

  #cut(): TappedFrame[] {
    return this.#found.splice(0).flatMap((frame) => {
      // A comment among the lines of an event stays part of that event.
      if (frame.type === 'comment' && !isBlank(this.pending.subarray(0, frame.start - this.#start)))
        return [];
      return [{ ...frame, bytes: this.takePending(frame.end - this.#start) }];
    });
  }
}

const [CR, LF] = [0x0d, 0x0a];
const isBlank = (bytes: Buffer): boolean => bytes.every((byte) => byte === CR || byte === LF);
