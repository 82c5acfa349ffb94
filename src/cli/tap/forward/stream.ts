import type { Writable } from 'node:stream';
import { reframe } from '../../../core/framing/framers';
import type { Verdict } from '../../../core/intercept/wire';
import { LIMITS } from '../../../core/model/limits';
import { plainReason } from '../../errors';
import { frameTooLarge, tryDecoding, type Codec } from '../codecs';
import type { WirePiece } from '../wire-piece';
import { READ_LIMITS, tooLarge, watchLimit, type Flow, type FrameRewriter, type TappedFrame } from './flow';
import { FrameCutter, type CutFrame } from './frame-cutter';
import { Outlet } from './outlet';
import { maySkip, skippedSize } from './skipping';

/**
 * Passes an event stream, a WebSocket's messages or lines of stdio. While no rule could act, bytes pass as they come,
 * and are only watched. Otherwise each frame waits until it is whole, and one that is held steps aside for the next.
 */
export class FrameStream {
  readonly #flow: Flow;
  readonly #outlet: Outlet;
  readonly #frames: FrameCutter;
  readonly #decode: Codec;
  #rewriter: FrameRewriter | undefined;
  /** Frames wait until they are whole. */
  #isCollecting = false;
  /** The rest of a frame that must not pass is being left out. */
  #isDiscarding = false;
  /** Why the data can no longer be read, once that is so. */
  #unreadable: string | undefined;
  #hasEnded = false;
  /** The frames that have stepped aside. */
  #waitingCount = 0;
  #onVerdict: (() => void) | undefined;
  /** What is to be sent at the next gap between frames. */
  readonly #ready: (() => void)[] = [];

  constructor(flow: Flow, to: Writable) {
    this.#flow = flow;
    this.#outlet = new Outlet(flow, to);
    this.#frames = new FrameCutter(flow.format.framing);
    this.#decode = flow.format.decoder();
    this.#rewriter = flow.rewriter;
    if (flow.dir === 'in') flow.rules.respondWith(this);
    if (flow.format.framing === 'body') this.#unreadable = 'it is of a protocol that Wirelens does not know';
  }

  /** Resolves once the pieces have ended, and no frame of theirs still waits. */
  async pass(pieces: AsyncIterable<WirePiece>): Promise<void> {
    const { dir, format, log, rules } = this.#flow;
    try {
      for await (const piece of format.align?.(pieces, () => !this.#mustCollect) ?? pieces) {
        if (dir === 'out') log.record('client', piece.data);
        if (piece.kind === 'trailer') await this.#end();
        if (piece.kind === 'close') await this.#settle();
        const taken = piece.kind ? this.#outlet.passWire(piece) : this.#take(piece);
        if (taken) await taken;
        if (this.#outlet.sent) await this.#outlet.sent;
        while (this.#waitingCount > 0 && rules.isFull(dir)) await this.#nextVerdict();
      }
      await this.#end();
    } finally {
      await this.#settle();
      this.#hasEnded = true;
      // A call that broke off has not been past the rules, and may be enough for a lenient server.
      if (dir === 'in' || !rules.waits(dir)) this.#release();
      await this.#outlet.sent;
    }
  }

  /** Sends a message of the tap's own. Returns false if it cannot. */
  inject(text: string, intervention: string): boolean {
    const { format, rules } = this.#flow;
    const obstacle = this.#hasEnded ? 'the stream has ended' : (this.#unreadable ?? this.#outlet.obstacle);
    if (obstacle) rules.wire.note('a message could not be sent', `It is lost, since ${obstacle}.`);
    const bytes = Buffer.from(format.frameOf(text, { event: 'message' }));
    if (!obstacle) this.#whenReady(() => this.#outlet.deliver(bytes, bytes, intervention));
    return !obstacle;
  }

  /** Ends the stream with a message of the tap's own. Resolves to false if it cannot. */
  async finish(text: string, intervention: string): Promise<boolean> {
    if (!this.inject(text, intervention)) return false;
    await new Promise((resolve) => this.#whenReady(() => resolve(this.#outlet.close())));
    await this.#outlet.sent;
    return true;
  }

  atGap(act: (wasUnread: boolean) => void): void {
    const { isForgotten } = this.#frames;
    if (this.#hasEnded || this.#unreadable !== undefined) act(false);
    else this.#whenReady(() => act(isForgotten));
  }

  /** Resolves once the frames that have been let pass are written. */
  async flush(): Promise<void> {
    this.#sendWholeFrames();
    await this.#outlet.sent;
  }

  get #mustCollect(): boolean {
    const { dir, rules } = this.#flow;
    return this.#rewriter !== undefined || this.#ready.length > 0 || this.#isDiscarding || rules.waits(dir);
  }

  /** A promise only if the piece must be uncompressed. */
  #take(piece: WirePiece): void | Promise<void> {
    if (this.#unreadable !== undefined) return this.#passUnread(piece, this.#unreadable);
    this.#isCollecting = !this.#outlet.isUnfinished && this.#mustCollect;
    const fail = (error: unknown): void => {
      if (this.#outlet.isEncoding) throw error;
      this.#passUnread(piece, (this.#unreadable = plainReason(error)));
    };
    if (this.#outlet.keptSize > LIMITS.frameBytes) return fail(frameTooLarge());
    if (!this.#isCollecting && maySkip(this.#flow, this.#outlet, piece)) return this.#takeDecoded(piece, []);
    return tryDecoding(this.#decode, piece.data, (decoded) => this.#takeDecoded(piece, decoded), fail);
  }

  #takeDecoded(piece: WirePiece, decoded: Buffer[]): void {
    const outlet = this.#outlet;
    outlet.keep(piece);
    this.#read(decoded);
    const rewriter = this.#rewriter;
    if (
      rewriter &&
      (Math.max(this.#frames.size, outlet.keptSize) > rewriter.maxFrameBytes ||
        rewriter.wants?.(this.#frames.pending) === false)
    )
      this.#rewriter = undefined;
    const isAtGap = !piece.isUnfinished && this.#frames.isBetweenFrames;
    const isInVain = !this.#rewriter && outlet.obstacle !== undefined;
    if (!this.#isCollecting || isAtGap || isInVain || this.#frames.isBegun || !this.#mustCollect)
      this.#release();
    else this.#sendWholeFrames();
    this.#sendReady();
  }

  /** What cannot be decoded is the receiver's to judge, unless the gate is on. */
  #passUnread(piece: WirePiece, why: string): void {
    const { dir, rules } = this.#flow;
    const block = rules.blocksUnread(dir, why);
    if (block) {
      rules.wire.cut(block);
      throw new Error(why);
    }
    this.#outlet.keep(piece);
    this.#outlet.release();
  }

  #read(decoded: Buffer[]): void {
    for (const bytes of decoded) {
      const [start, end] = this.#rewriter ? [0, 0] : this.#frames.wholeFramesIn(bytes);
      if (start > 0) this.#cut(bytes.subarray(0, start));
      const whole = end - start === bytes.length ? bytes : bytes.subarray(start, end);
      if (whole.length > 0) this.#sendReady(true);
      const skipped = whole.length > 0 ? skippedSize(this.#flow, whole) : 0;
      if (skipped > 0) {
        this.#outlet.pass(this.#frames.takePending());
        this.#outlet.pass(skipped === whole.length ? whole : whole.subarray(0, skipped));
      }
      if (start + skipped < bytes.length || end === 0) this.#cut(bytes.subarray(start + skipped));
    }
  }

  #cut(bytes: Buffer): void {
    if (this.#isCollecting) this.#collect(bytes);
    else this.#watch(bytes);
  }

  #watch(bytes: Buffer): void {
    const { dir, rules } = this.#flow;
    const frames = this.#frames;
    if (this.#outlet.isEncoding)
      this.#outlet.pass(frames.pending.length > 0 ? Buffer.concat([frames.takePending(), bytes]) : bytes);
    for (const frame of frames.push(bytes))
      if (frame.end - frame.start <= watchLimit(this.#flow)) rules.see(dir, frame);
    frames.takePending();
    if (frames.size > watchLimit(this.#flow)) frames.forget(bytes);
  }

  #collect(bytes: Buffer): void {
    const { dir, rules } = this.#flow;
    const frames = this.#frames;
    for (const frame of frames.push(bytes)) this.#offer(frame);
    if (frames.size <= READ_LIMITS.acted) return;
    if (!frames.isBegun) this.#isDiscarding = rules.blocksUnread(dir, tooLarge()) !== undefined;
    if (this.#isDiscarding) this.#outlet.startEncoding();
    else this.#outlet.pass(frames.takePending());
    frames.forget(bytes);
  }

  #offer(frame: CutFrame): void {
    const { dir, format, rules } = this.#flow;
    const outlet = this.#outlet;
    if (frame.isBegun) {
      if (!this.#isDiscarding) outlet.pass(frame.bytes);
      this.#isDiscarding = false;
      return rules.see(dir, frame);
    }
    this.#sendReady(true);
    if (frame.bytes.length > READ_LIMITS.acted)
      return rules.blocksUnread(dir, tooLarge()) ? outlet.startEncoding() : outlet.pass(frame.bytes);
    const { obstacle } = outlet;
    const bytes = this.#rewriter?.rewrite(frame, obstacle) ?? frame.bytes;
    if (obstacle) {
      outlet.pass(frame.bytes);
      return rules.see(dir, frame, obstacle);
    }
    const rewritten =
      bytes === frame.bytes || bytes.equals(frame.bytes)
        ? frame
        : { ...reframe(format.framing, bytes), bytes };
    const verdict = rules.offer(dir, rewritten);
    if (!(verdict instanceof Promise)) return this.#carryOut(verdict, rewritten, frame.bytes);
    outlet.startEncoding();
    // A copy, or each frame that waits would keep the whole of its read in memory.
    const kept = { ...rewritten, bytes: Buffer.from(rewritten.bytes) };
    const original = rewritten === frame ? kept.bytes : frame.bytes;
    this.#waitingCount++;
    void verdict.then((decided) => {
      this.#waitingCount--;
      this.#whenReady(() => this.#carryOut(decided, kept, original));
      this.#onVerdict?.();
    });
  }

  #carryOut(verdict: Verdict | undefined, { bytes, text, sse }: TappedFrame, original: Buffer): void {
    const outlet = this.#outlet;
    if (!verdict) return bytes === original ? outlet.pass(bytes) : outlet.deliver(bytes, original);
    outlet.startEncoding();
    for (const [index, sent] of verdict.texts.entries()) {
      const fields = verdict.event ? { ...sse, event: verdict.event } : sse;
      const own = sent === text ? bytes : Buffer.from(this.#flow.format.frameOf(sent, fields));
      if (index === 0 && sent === text) outlet.deliver(bytes, original);
      else outlet.deliver(own, own, verdict.intervention);
    }
  }

  #whenReady(send: () => void): void {
    this.#ready.push(send);
    this.#sendReady();
  }

  #sendReady(isAtGap = this.#isDiscarding || !this.#frames.isBegun): void {
    if (isAtGap && !this.#outlet.isUnfinished) for (const send of this.#ready.splice(0)) send();
  }

  /** A whole frame must not wait for the one that shares a piece with it. */
  #sendWholeFrames(): void {
    const outlet = this.#outlet;
    if (
      outlet.keepsFrames &&
      !outlet.keepsHead &&
      !outlet.obstacle &&
      !outlet.isUnfinished &&
      !this.#rewriter
    )
      outlet.startEncoding();
  }

  /** Sends all that has come, though a frame may be incomplete. */
  #release(): void {
    const pending = this.#frames.takePending();
    if (!this.#outlet.isEncoding) this.#outlet.release();
    else if (!this.#isDiscarding) this.#outlet.pass(pending);
  }

  /** The data is over, though trailers may follow. */
  async #end(): Promise<void> {
    if (this.#hasEnded) return;
    let isWhole = true;
    if (this.#unreadable === undefined) {
      try {
        this.#read(await this.#decode());
      } catch {
        // Compression that broke off is left unfinished, for the receiver to judge.
        isWhole = false;
      }
      if (this.#isCollecting) for (const frame of this.#frames.end()) this.#offer(frame);
    }
    await this.#settle();
    this.#hasEnded = true;
    this.#release();
    this.#sendReady(true);
    if (isWhole) this.#outlet.end();
  }

  /** Waits for the frames that have stepped aside. A client that has ended its side gives up on those that are held. */
  async #settle(): Promise<void> {
    if (this.#flow.dir === 'out') this.#flow.rules.leave();
    while (this.#waitingCount > 0) await this.#nextVerdict();
  }

  #nextVerdict(): Promise<void> {
    return new Promise((resolve) => (this.#onVerdict = resolve));
  }
}
