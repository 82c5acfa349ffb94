/** A body is one frame. If it may be held or changed, its head waits with it, since that may state the length. */
import type { Writable } from 'node:stream';
import { reframe } from '../../../core/framing/framers';
import type { Verdict } from '../../../core/intercept/wire';
import { plainReason } from '../../errors';
import { NotHttp } from '../http-reader';
import type { WireFormat } from '../wire-formats';
import type { WirePiece } from '../wire-piece';
import { READ_LIMITS, send, tooLarge, watchLimit, type Flow, type TappedFrame } from './flow';

export interface BodyEnds {
  /** Called once, when the head is about to go out. */
  open(): Writable;
  /** All of the body has come. */
  onWhole?(): void;
  /** The format for a body that a verdict has changed. */
  formatFor?(verdict: Verdict): WireFormat;
}

/** Returns the verdict if the body was not passed on. Throws `NotHttp` for one that the gate cannot read. */
export async function forwardBody(
  flow: Flow,
  pieces: AsyncIterable<WirePiece>,
  ends: BodyEnds,
): Promise<Verdict | undefined> {
  const { dir, format, log, rules, rewriter } = flow;
  const isRuled = rules.waits(dir);
  const limit = isRuled ? READ_LIMITS.acted : (rewriter?.maxFrameBytes ?? watchLimit(flow));
  const reader = new BodyReader(format, limit);
  const kept: WirePiece[] = [];
  let to: Writable | undefined;
  async function release(): Promise<undefined> {
    let drained = to ? undefined : send((to = ends.open()), format.head!);
    for (const { wire, data } of kept.splice(0)) {
      if (dir === 'in') log.record('server', data);
      drained = send(to, wire) ?? drained;
    }
    await drained;
  }
  function giveUp(why: string): void {
    if (!to && isRuled && rules.blocksUnread(dir, why))
      throw new NotHttp(
        `the tap asks before destructive tools, and cannot tell whether this calls one, since ${why}`,
      );
  }

  if (!isRuled && !rewriter) await release();
  try {
    for await (const piece of pieces) {
      if (dir === 'out') log.record('client', piece.data);
      kept.push(piece);
      await reader.take(piece);
      if (reader.problem) giveUp(reader.problem);
      if (to || reader.problem) await release();
    }
  } catch (error) {
    // A request that broke off has not been past the rules, and may be enough for a lenient server.
    if (to || dir === 'in' || !isRuled) await release();
    throw error;
  }
  ends.onWhole?.();
  if (to) return void reader.end().then((passed) => passed && rules.see(dir, passed));
  const original = await reader.end();
  if (!original) giveUp(reader.problem!);
  if (!original) return release();

  const bytes =
    rewriter && original.bytes.length <= rewriter.maxFrameBytes
      ? rewriter.rewrite(original, undefined)
      : original.bytes;
  const frame = bytes === original.bytes ? original : bodyFrame(bytes);
  const verdict = await rules.offer(dir, frame);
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

const bodyFrame = (bytes: Buffer): TappedFrame => ({ ...reframe('body', bytes), bytes });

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

  async take({ wire, data }: WirePiece): Promise<void> {
    this.#wireSize += wire.length;
    await this.#read(data);
  }

  async end(): Promise<TappedFrame | undefined> {
    await this.#read(undefined);
    return this.problem ? undefined : bodyFrame(Buffer.concat(this.#parts));
  }

  async #read(data: Buffer | undefined): Promise<void> {
    if (this.problem) return;
    try {
      for (const part of data?.length === 0 ? [] : await this.#decode(data)) {
        this.#parts.push(part);
        this.#size += part.length;
      }
      if (Math.max(this.#size, this.#wireSize) > this.#limit) this.problem = tooLarge();
    } catch (error) {
      this.problem = plainReason(error);
    }
    if (this.problem) this.#parts = [];
  }
}
