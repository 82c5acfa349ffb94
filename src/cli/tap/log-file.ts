import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { GivenSecret } from '../../core/capture/masking/known/given-secrets';
import { SEGMENT_SIZE } from '../../core/capture/segment-store';
import { Changes } from '../../core/engine/changes';
import type { TimedObservation } from '../../core/formats/recording';
import type { TapInfo } from '../../core/relay/messages';
import { blocksIn, entriesIn, latestIn, OpenBlock, PREFIX, sizeOfBlock, type TimedEntry } from './log-block';
import { LogDecoder, type LogEntry } from './log-decoder';
import { Spool } from './spool';

/** A block is closed once it has either, or when a reader asks. */
const BLOCK = { entries: 400, bytes: 1 << 17 };
/** Small blocks are read this much at a time. */
const READ_BYTES = 1 << 16;
/** A reader that has caught up lets entries gather for this long. */
export const BATCH_MS = 5;

/**
 * The entries of a tap's log, in the tap or as a companion's copy. Each reader decodes them from the start at its own
 * pace, so none can hold the traffic up.
 */
export class LogFile {
  readonly changes = new Changes();
  /** Where its tap has passed gRPC calls, which often have a port of their own. A copy has none. */
  readonly grpcOrigins = new Set<string>();
  /** The time of its latest entry. */
  latest: number;
  /** A copy is `broken` if its tap went before the last entry came. */
  ending: 'whole' | 'broken' | undefined;
  #open = new OpenBlock();
  #isDiscarded = false;

  /** `secrets` are those that the user gave, in the address and the headers. */
  constructor(
    readonly info: TapInfo,
    readonly secrets: GivenSecret[],
    readonly spool = new Spool(),
  ) {
    this.latest = info.since;
  }

  get size(): number {
    this.#closeBlock();
    return this.spool.size;
  }

  /** Why nothing more should be added. */
  get problem(): string | undefined {
    return this.spool.problem;
  }

  /** Neither the entry nor its bytes may change afterwards. */
  append(entry: LogEntry, time: number, bytes?: Uint8Array): void {
    const block = this.#open;
    block.add(entry, time, bytes);
    this.latest = Math.max(this.latest, time);
    if (block.count >= BLOCK.entries || block.byteCount >= BLOCK.bytes) this.#closeBlock();
    else if (block.count === 1) this.changes.announce();
  }

  /** Adds some of another log's `blocks`. */
  appendBlocks(blocks: Buffer): void {
    for (const block of blocksIn(blocks)) this.latest = Math.max(this.latest, latestIn(block));
    this.spool.append(blocks);
    this.changes.announce();
  }

  /** Readers end after the last entry. */
  seal(ending: 'whole' | 'broken'): void {
    this.ending ??= ending;
    this.changes.announce();
  }

  /** Gives the temporary file's room back. */
  discard(): Promise<void> {
    this.#isDiscarded = true;
    this.seal('broken');
    return this.spool.close();
  }

  /** At least one whole block, from one that starts at `position`. */
  async blocksAt(position: number): Promise<Buffer> {
    const read = (length: number): Promise<Buffer> => {
      if (this.#isDiscarded) throw new Error('The log has been discarded.');
      return this.spool.read(position, Math.min(length, this.spool.size - position));
    };
    const bytes = await read(Math.max(sizeOfBlock(await read(PREFIX.end)), READ_BYTES));
    let size = 0;
    for (const { length } of blocksIn(bytes)) size += length;
    return bytes.subarray(0, size);
  }

  /** Waits until the log has grown past `position`. Resolves to false if it ends there, or once the reader has left. */
  async growsPast(position: number, signal?: AbortSignal): Promise<boolean> {
    for (let version = -1; position === this.size && !this.ending && !signal?.aborted;) {
      version = await this.changes.after(version);
      await sleep(BATCH_MS);
    }
    return position < this.size && !signal?.aborted;
  }

  /** Every entry from the first, undecoded. It waits for more until the log ends. */
  async *blocks(signal: AbortSignal): AsyncGenerator<Buffer, void> {
    for (let position = 0; await this.growsPast(position, signal); await nextTurn()) {
      const blocks = await this.blocksAt(position);
      position += blocks.length;
      yield blocks;
    }
    if (this.ending === 'broken') throw new Error('The log breaks off.');
  }

  /** Every entry from the first, in batches. It waits for more until the log ends. */
  async *read(signal?: AbortSignal): AsyncGenerator<TimedObservation[]> {
    const cursor = new LogCursor(this);
    while (await this.growsPast(cursor.position, signal)) {
      const batch = await cursor.next();
      if (batch.length > 0) yield batch;
    }
  }

  #closeBlock(): void {
    if (this.#open.count === 0) return;
    for (const piece of this.#open.encode()) this.spool.append(piece);
    this.#open = new OpenBlock();
    this.changes.announce();
  }
}

/** One reader's place in a log. */
export class LogCursor {
  position = 0;
  readonly #log: LogFile;
  readonly #decoder: LogDecoder;
  /** What is left of the blocks from `position` to `#end`, last first. */
  #unread: TimedEntry[] = [];
  #end = 0;

  constructor(log: LogFile) {
    this.#log = log;
    this.#decoder = new LogDecoder(log.secrets);
  }

  /** Decodes some more, of which there must be some. That may complete no record. */
  async next(): Promise<TimedObservation[]> {
    await nextTurn();
    if (this.#unread.length === 0) {
      const blocks = await this.#log.blocksAt(this.position);
      this.#unread = [...blocksIn(blocks)].flatMap(entriesIn).reverse();
      this.#end += blocks.length;
    }
    while (this.#unread.length > 0 && this.#decoder.byteCount < SEGMENT_SIZE)
      await this.#decoder.decode(...this.#unread.pop()!);
    if (this.#unread.length === 0) this.position = this.#end;
    return this.#decoder.take();
  }
}
