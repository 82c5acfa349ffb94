/** A body is one frame. If it may be held or changed, its head waits with it, since that may state the length. */
import type { Writable } from 'node:stream';
import { reframe } from '../../../core/framing/framers';
import { andThen } from '../../../core/intercept/exchange';
import type { Verdict } from '../../../core/intercept/wire';
import { byteSize } from '../../../core/model/phrases';
import { plainReason } from '../../errors';
import { tryDecoding } from '../codecs';
import { NotHttp } from '../http-reader';
import type { WireFormat } from '../wire-formats';
import type { WirePiece } from '../wire-piece';
import { BODY_ROOM, BodyPlace } from './body-room';
import { READ_LIMITS, send, tooLarge, watchLimit, type Flow, type TappedFrame } from './flow';

export interface BodyEnds {
  /** Called when the head is about to go out. */
  open(): Writable;
  /**
   * For a body that comes only once its receiver has seen the head. This takes the head back if a rule stops the body,
   * and returns false if it is too late for that.
   */
  retract?: (() => boolean) | undefined;
  /** All of the body has come, and this is its text if that is known yet. */
  onWhole?(text: string | undefined): void;
  /** The format for a body that a verdict has changed. */
  formatFor?(verdict: Verdict): WireFormat;
}

/** Returns the verdict if the body was not passed on. Throws `NotHttp` for one that the gate cannot read. */
export function forwardBody(
  flow: Flow,
  pieces: AsyncIterable<WirePiece>,
  ends: BodyEnds,
): Promise<Verdict | undefined> {
  if (!flow.rules.waits(flow.dir)) return passBody(flow, pieces, ends, undefined);
  const place = new BodyPlace();
  return passBody(flow, pieces, ends, place).finally(() => place.leave());
}

/** Only a body that waits for the rules has a `place`. */
async function passBody(
  flow: Flow,
  pieces: AsyncIterable<WirePiece>,
  ends: BodyEnds,
  place: BodyPlace | undefined,
): Promise<Verdict | undefined> {
  const { dir, format, log, rules, rewriter } = flow;
  const isRuled = place !== undefined;
  const limit = isRuled ? READ_LIMITS.acted : (rewriter?.maxFrameBytes ?? watchLimit(flow));
  const reader = new BodyReader(format, limit);
  const kept: WirePiece[] = [];
  let to: Writable | undefined;
  /** Where the head has gone ahead of the rules. */
  let announced = isRuled && ends.retract ? ends.open() : undefined;
  if (announced) void send(announced, format.head!);
  function retract(): void {
    if (announced && ends.retract!()) announced = undefined;
  }
  function release(): Promise<undefined> | undefined {
    place?.leave();
    to ??= announced;
    let drained = to ? undefined : send((to = ends.open()), format.head!);
    for (const { wire, data } of kept.splice(0)) {
      if (dir === 'in') log.record('server', data);
      drained = send(to, wire) ?? drained;
    }
    return drained;
  }
  function giveUp(why: string): void {
    if (to || !isRuled || !rules.blocksUnread(dir, why)) return;
    retract();
    throw new NotHttp(
      `the tap asks before destructive tools, and cannot tell whether this calls one, since ${why}`,
    );
  }

  const headDrained = !isRuled && !rewriter ? release() : undefined;
  if (headDrained) await headDrained;
  try {
    for await (const piece of pieces) {
      if (dir === 'out') log.record('client', piece.data);
      kept.push(piece);
      const taken = reader.take(piece);
      if (taken) await taken;
      if (reader.problem) giveUp(reader.problem);
      const drained = to || reader.problem ? release() : undefined;
      if (drained) await drained;
      if (!to && place?.growsPastRoom(reader.size))
        await place.room(() => rules.wire.note('a message waits', noRoom()));
    }
  } catch (error) {
    // A request that broke off has not been past the rules, and may be enough for a lenient server.
    if (to || dir === 'in' || !isRuled) await release();
    throw error;
  }
  if (to) {
    // The receiver can work on it while the rules look.
    to.uncork();
    const ending = reader.end();
    // The end of a body that has passed is recorded at once, and does not wait for a decompressor.
    ends.onWhole?.(ending instanceof Promise ? undefined : ending?.text);
    void andThen(ending, (passed) => passed && rules.see(dir, passed));
    return undefined;
  }
  place?.complete();
  const original = await reader.end();
  ends.onWhole?.(original?.text);
  if (!original) giveUp(reader.problem!);
  if (!original) return release();

  const bytes =
    rewriter && original.bytes.length <= rewriter.maxFrameBytes
      ? rewriter.rewrite(original, undefined)
      : original.bytes;
  const frame = bytes === original.bytes ? original : bodyFrame(bytes);
  const offered = rules.offer(dir, frame);
  if (offered) retract();
  const verdict = await offered;
  if (announced && verdict && verdict.texts[0] !== frame.text) {
    rules.wire.cut(verdict.intervention);
    return undefined;
  }
  if (verdict && (verdict.response || verdict.texts.length === 0)) return verdict;
  const edit = verdict && verdict.texts[0] !== frame.text ? Buffer.from(verdict.texts[0]!) : undefined;
  if (!edit && frame === original) return release();

  to = ends.open();
  if (dir === 'in') log.deliver(edit ?? original.bytes, edit && verdict!.intervention);
  const encode = ((edit && ends.formatFor?.(verdict!)) || format).encoder();
  const trailers = kept.filter(({ kind }) => kind).map(({ wire }) => wire);
  await send(to, Buffer.concat([...(await encode(edit ?? bytes)), ...trailers]));
  return undefined;
}

const noRoom = (): string =>
  `Over ${byteSize(BODY_ROOM.total)} of other bodies wait for the rules. The tap reads on once some have gone.`;

const bodyFrame = (bytes: Buffer): TappedFrame => Object.assign(reframe('body', bytes), { bytes });

class BodyReader {
  /** Why the body cannot be read, once that is so. */
  problem: string | undefined;
  readonly #decode: ReturnType<WireFormat['decoder']>;
  readonly #limit: number;
  #parts: Buffer[] = [];
  #size = 0;
  #wireSize = 0;

  constructor(format: WireFormat, limit: number) {
    this.#decode = format.decoder();
    this.#limit = limit;
  }

  /** As it came, or uncompressed if that is more. */
  get size(): number {
    return Math.max(this.#size, this.#wireSize);
  }

  take({ wire, data }: WirePiece): void | Promise<void> {
    this.#wireSize += wire.length;
    return this.#read(data);
  }

  end(): TappedFrame | undefined | Promise<TappedFrame | undefined> {
    return andThen(this.#read(undefined), () =>
      this.problem
        ? undefined
        : bodyFrame(this.#parts.length === 1 ? this.#parts[0]! : Buffer.concat(this.#parts)),
    );
  }

  /** A promise only for a compressed body. */
  #read(data: Buffer | undefined): void | Promise<void> {
    if (this.problem) return;
    if (data?.length === 0) return this.#add([]);
    return tryDecoding(
      this.#decode,
      data,
      (parts) => this.#add(parts),
      (error) => this.#fail(plainReason(error)),
    );
  }

  #add(parts: Buffer[]): void {
    for (const part of parts) {
      this.#parts.push(part);
      this.#size += part.length;
    }
    if (this.size > this.#limit) this.#fail(tooLarge());
  }

  #fail(problem: string): void {
    this.problem = problem;
    this.#parts = [];
  }
}
