import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { GivenSecret } from '../../core/capture/masking/known/given-secrets';
import { SEGMENT_SIZE } from '../../core/capture/segment-store';
import { Changes } from '../../core/engine/changes';
import type { TimedObservation } from '../../core/formats/recording';
import type { TapInfo } from '../../core/relay/messages';
import { LogDecoder, type LogEntry } from './log-decoder';
import { Spool } from './spool';

/** Each entry starts with its time, the length of its JSON and the length of its bytes. */
const PREFIX = { time: 0, jsonLength: 8, byteLength: 12, size: 16 };
/** Holds each entry's start until the spool has copied it. */
const scratch = Buffer.alloc(16_384);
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
  readonly #spool = new Spool();
  #isDiscarded = false;

  /** `secrets` are those that the user gave, in the address and the headers. */
  constructor(
    readonly info: TapInfo,
    readonly secrets: GivenSecret[],
  ) {
    this.latest = info.since;
  }

  get size(): number {
    return this.#spool.size;
  }

  /** Why nothing more should be added. */
  get problem(): string | undefined {
    return this.#spool.problem;
  }

  append(entry: LogEntry, time: number, bytes?: Uint8Array): void {
    const json = JSON.stringify(entry);
    const room =
      PREFIX.size + 3 * json.length <= scratch.length
        ? scratch
        : Buffer.alloc(PREFIX.size + Buffer.byteLength(json));
    const head = room.subarray(0, PREFIX.size + room.write(json, PREFIX.size));
    head.writeDoubleLE(time, PREFIX.time);
    head.writeUInt32LE(head.length - PREFIX.size, PREFIX.jsonLength);
    head.writeUInt32LE(bytes?.length ?? 0, PREFIX.byteLength);
    this.#spool.append(head);
    if (bytes) this.#spool.append(bytes);
    this.latest = Math.max(this.latest, time);
    this.changes.announce();
  }

  /** Adds one of another log's `blocks`. */
  appendBlock(block: Buffer): void {
    for (const [start] of entriesIn(block))
      this.latest = Math.max(this.latest, block.readDoubleLE(start + PREFIX.time));
    this.#spool.append(block);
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
    return this.#spool.close();
  }

  /** At least one whole entry, from one that starts at `position`. */
  async blockAt(position: number): Promise<Buffer> {
    for (let wanted = SEGMENT_SIZE; ; wanted *= 2) {
      if (this.#isDiscarded) throw new Error('The log has been discarded.');
      const block = await this.#spool.read(position, Math.min(wanted, this.size - position));
      const last = [...entriesIn(block)].at(-1);
      if (last) return block.subarray(0, last[1]);
    }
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
      const block = await this.blockAt(position);
      position += block.length;
      yield block;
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
}

/** One reader's place in a log. */
export class LogCursor {
  position = 0;
  readonly #log: LogFile;
  readonly #decoder: LogDecoder;
  #unread: Buffer = Buffer.alloc(0);

  constructor(log: LogFile) {
    this.#log = log;
    this.#decoder = new LogDecoder(log.secrets);
  }

  /** Decodes some more, of which there must be some. That may complete no record. */
  async next(): Promise<TimedObservation[]> {
    await nextTurn();
    const block = this.#unread.length > 0 ? this.#unread : await this.#log.blockAt(this.position);
    for (const [start, end] of entriesIn(block)) {
      const jsonEnd = start + PREFIX.size + block.readUInt32LE(start + PREFIX.jsonLength);
      await this.#decoder.decode(
        JSON.parse(block.toString('utf8', start + PREFIX.size, jsonEnd)) as LogEntry,
        // A copy, or a piece that waits for the rest of its message would keep the whole block in memory.
        Buffer.from(block.subarray(jsonEnd, end)),
        block.readDoubleLE(start + PREFIX.time),
      );
      this.position += end - start;
      this.#unread = block.subarray(end);
      if (this.#decoder.byteCount >= SEGMENT_SIZE) break;
    }
    return this.#decoder.take();
  }
}

/** Leaves out a last entry that the block has only a part of. */
function* entriesIn(block: Buffer): Generator<[start: number, end: number]> {
  for (let start = 0; start + PREFIX.size <= block.length;) {
    const length =
      block.readUInt32LE(start + PREFIX.jsonLength) + block.readUInt32LE(start + PREFIX.byteLength);
    const end = start + PREFIX.size + length;
    if (end > block.length) return;
    yield [start, end];
    start = end;
  }
}
