/** The logs of all taps as one stream, in the order of time, since a capture's time cannot go back. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { TimedObservation } from '../../../core/formats/recording';
import { pack, type FeedRequest, type TapEvent } from '../../../core/relay/messages';
import { BATCH_MS, LogCursor, type LogFile } from '../../tap/log-file';
import type { TapList } from './tap-list';

type Event = TapEvent & { time: number; bytes?: Uint8Array };

/** One tap's events: its introduction, the observations that the reader lacks, and its end. */
class TapReader {
  /** Those that are ready, last first. */
  events: Event[];
  hasEnded = false;
  readonly #log: LogFile;
  readonly #cursor: LogCursor;
  #toSkip: number;

  constructor(log: LogFile, seen: number) {
    this.#log = log;
    this.#cursor = new LogCursor(log);
    this.#toSkip = seen;
    this.events = [{ type: 'tap', tap: log.info, time: log.info.since }];
  }

  get nextTime(): number {
    return this.events.at(-1)?.time ?? Infinity;
  }

  /** Leaves `events` empty only if the log has no more for now. */
  async refill(): Promise<void> {
    const log = this.#log;
    while (this.events.length === 0 && this.#cursor.position < log.size) {
      const batch = await this.#cursor.next();
      this.#toSkip -= batch.splice(0, this.#toSkip).length;
      this.events = batch
        .reverse()
        .map((seen: TimedObservation) => ({ type: 'seen', id: log.info.id, ...seen }));
    }
    if (this.events.length > 0 || !log.ending || this.hasEnded) return;
    this.hasEnded = true;
    this.events = [{ type: 'end', id: log.info.id, isWhole: log.ending === 'whole', time: log.latest }];
  }
}

export async function* feedOf(
  list: TapList,
  { seen = {}, awaited = [], isSnapshot }: FeedRequest,
  signal: AbortSignal,
): AsyncGenerator<Uint8Array, void> {
  const readers = new Map<LogFile, TapReader>();
  const opened = new WeakSet<LogFile>();
  const latest = (): number => Math.max(...list.all.map(({ log }) => log.latest));
  const catchUp = (): Promise<unknown> => Promise.all(list.all.map(async (tap) => tap.catchUp?.()));

  function updateReaders(): void {
    const listed = new Set(list.all.map(({ log }) => log));
    for (const log of readers.keys()) if (!listed.has(log)) readers.delete(log);
    for (const log of listed) {
      const count = seen[log.info.id] ?? 0;
      if (!opened.has(log) && count !== 'all') readers.set(log, new TapReader(log, count));
      opened.add(log);
    }
  }

  async function* eventsUntil(time: number): AsyncGenerator<Uint8Array> {
    for (const reader of readers.values()) await reader.refill();
    while (!signal.aborted) {
      let first: TapReader | undefined;
      for (const reader of readers.values())
        if (reader.nextTime < (first?.nextTime ?? Infinity)) first = reader;
      if (!first || first.nextTime > time) break;
      const { bytes, ...event } = first.events.pop()!;
      yield pack(event, bytes);
      if (first.events.length === 0) await first.refill();
    }
    for (const [log, reader] of readers)
      if (reader.hasEnded && reader.events.length === 0) readers.delete(log);
  }

  list.readers.add(readers);
  signal.addEventListener('abort', () => (list.readers.delete(readers), list.changes.announce()));
  await list.awaitRejoin(awaited);
  await catchUp();
  let version = await list.changes.after(-1);
  for (let isFirst = true; !signal.aborted; isFirst = false) {
    // Once every copy has caught up, no entry can still come that is older than one that we had before.
    const [had, isLast] = [latest(), isSnapshot || list.isClosed];
    await catchUp();
    updateReaders();
    yield* eventsUntil(isLast ? latest() : had);
    if (isFirst) yield pack({ type: 'caught-up' });
    if (isLast) return;
    version = await list.changes.after(version);
    await sleep(BATCH_MS);
  }
}
