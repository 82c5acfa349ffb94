import { Capture, type Entry } from '../capture/capture';
import { entriesOf, type SizedRecord } from '../capture/entries';
import { restoreSegment, type Prescan } from '../capture/masking/capture-mask';
import { NO_NUMBERS, type Numbering } from '../capture/masking/numbering';
import { readingAhead } from '../capture/read-ahead';
import { segmentOf } from '../capture/segment-store';
import type { Changes } from '../engine/changes';
import { createEngine, type Engine, type Ports } from '../engine/engine';
import type { Recording } from '../formats/recording';
import { randomId } from '../net/random-id';
import { CaptureWriter } from './capture-writer';
import { RunIndex } from './run-index';
import type { Store, StoredCapture } from './store';
import { TrueValues } from './true-values';

/** What the tab remembers of one capture, in storage that ends with the tab. */
export interface TabCopy {
  capture: string;
  trueValues: string;
}

export interface WorkspacePorts extends Ports {
  store: Store;
  /** Takes a flood's search for secrets to another thread. */
  prescan?: Prescan;
  /** Changes whenever the code does. Without it, no index is stored or used. */
  build?: string | undefined;
  tab: { get(): TabCopy | undefined; set(copy: TabCopy | undefined): void };
  changes: Changes;
}

interface LoadWatcher {
  begin(capture: OpenCapture): void;
  advanceTo(part: number): void;
}

/** A smaller capture loads in a moment. */
const LARGE = { bytes: 1 << 20, records: 2000 };
/** How many batches and segments are on their way from the store while one is read. */
const READ_AHEAD = 8;

const UNFINISHED = 'The import did not finish. This is the part that had been read.';
const STOPPED = 'You stopped the import. This is the part that had been read.';

async function* until<T>(mustStop: () => boolean, items: AsyncIterable<T>): AsyncGenerator<T> {
  for await (const item of items) {
    yield item;
    if (mustStop()) return;
  }
}

/** A file is untrusted, so it cannot say which origins the user trusts, or that credentials may be kept. */
async function* distrusted(entries: AsyncIterable<Entry>): AsyncGenerator<Entry> {
  for await (const [record, bytes] of entries) {
    if (record.type === 'route') yield [{ ...record, trustedOrigins: undefined }, bytes];
    else if (record.type !== 'connection') yield [record, bytes];
    else
      yield [
        { ...record, pins: { ...record.pins, trustedOrigins: undefined, keepsCredentials: undefined } },
        bytes,
      ];
  }
}

/** One capture with its engine and its writer, for as long as this tab has it open. */
export class OpenCapture {
  readonly engine: Engine;
  readonly writer: CaptureWriter;
  /** The stand-in numbers of the part that came out of the store, which is masked already. */
  readonly numbering: Numbering;
  readonly #capture = new Capture();
  readonly #store: Store;
  readonly #runIndex: RunIndex;
  readonly #trueValues: TrueValues;
  readonly #lock: Promise<(() => void) | undefined>;

  private constructor(
    { store, prescan, build, tab, changes, ...ports }: WorkspacePorts,
    stored: StoredCapture,
    lock: Promise<(() => void) | undefined>,
  ) {
    this.numbering = stored.numbering;
    this.#store = store;
    this.#lock = lock;
    const runIndex = (this.#runIndex = new RunIndex(this.#capture, build));
    this.engine = createEngine(ports, this.#capture, changes, runIndex.stretches);
    const copy = tab.get();
    const trueValues = (this.#trueValues = new TrueValues(
      copy?.capture === stored.id ? copy.trueValues : undefined,
    ));
    const parts = {
      trueValues,
      saveTrueValues() {
        if (trueValues.isUnsaved) tab.set({ capture: stored.id, trueValues: trueValues.text });
        trueValues.isUnsaved = false;
      },
      store,
      prescan,
      runIndex,
      clock: ports.clock,
      capture: this.#capture,
      engine: this.engine,
      onChange: () => changes.announce(),
    };
    this.writer = new CaptureWriter(parts, stored);
  }

  /** It is not stored until it has a record. */
  static blank(ports: WorkspacePorts, names?: Pick<StoredCapture, 'name' | 'fileName'>): OpenCapture {
    const [id, now] = [randomId(), ports.clock.now()];
    const stored = {
      id,
      ...names,
      servers: [],
      startedAt: now,
      updatedAt: now,
      rows: 0,
      size: 0,
      batchCount: 0,
      numbering: NO_NUMBERS,
      credentials: {},
    };
    const opened = new OpenCapture(
      ports,
      stored,
      ports.store.lock(id, 0).catch(() => undefined),
    );
    opened.writer.start();
    return opened;
  }

  static async restored(
    ports: WorkspacePorts,
    stored: StoredCapture,
    unlock: () => void,
    watcher?: LoadWatcher,
  ): Promise<OpenCapture> {
    const opened = new OpenCapture(ports, stored, Promise.resolve(unlock));
    watcher?.begin(opened);
    await opened.engine.load({
      type: 'capture',
      startedAt: stored.startedAt,
      remarks: [],
      entries: opened.#storedEntries((part) => watcher?.advanceTo(part)),
    });
    opened.writer.start();
    return opened;
  }

  get isEmpty(): boolean {
    return this.#capture.length === 0;
  }

  get isLarge(): boolean {
    const { byteCount, length } = this.#capture;
    return Math.max(byteCount, this.writer.stored.size) > LARGE.bytes || length > LARGE.records;
  }

  get bytesInMemory(): number {
    return this.#capture.segments.bytesInMemory;
  }

  /** Imports a file. Until that ends, the stored capture says that it is unfinished, in case the tab is closed. */
  async fill(recording: Recording, mustStop: () => boolean): Promise<void> {
    this.writer.stored.remarks = [UNFINISHED];
    this.writer.isImporting = true;
    await this.engine.load(
      recording.type === 'capture'
        ? { ...recording, entries: distrusted(until(mustStop, recording.entries)) }
        : { ...recording, observations: until(mustStop, recording.observations) },
    );
    await this.writer.flush();
    this.writer.isImporting = false;
    const remarks = mustStop() ? [STOPPED, ...recording.remarks] : recording.remarks;
    this.writer.stored.remarks = remarks;
    await this.#store.amend(this.writer.stored.id, { remarks }).catch(() => {});
  }

  async close(): Promise<void> {
    this.engine.hangUp();
    await this.writer.stop();
    (await this.#lock)?.();
  }

  async *#storedEntries(onProgress: (part: number) => void): AsyncGenerator<Entry> {
    const [store, trueValues, runIndex] = [this.#store, this.#trueValues, this.#runIndex];
    const { id, batchCount, size } = this.writer.stored;
    const batch = readingAhead((index) => store.batch(id, index), batchCount, READ_AHEAD);
    async function* records(): AsyncGenerator<SizedRecord> {
      for (let index = 0; index < batchCount; onProgress(++index / batchCount))
        for (const stored of await batch(index)) {
          const record = trueValues.restore(stored[0]);
          runIndex.restore(record, stored);
          yield [record, stored[1]];
        }
    }
    const segment = async (index: number): Promise<Uint8Array> =>
      restoreSegment(await store.segment(id, index), index, trueValues.inBytes);
    // The size counts the records too, so the last few of these may not exist. Nothing asks for them.
    for await (const entry of entriesOf(records(), readingAhead(segment, segmentOf(size) + 1, READ_AHEAD))) {
      yield entry;
      runIndex.stretches.clear();
      this.writer.markStored();
    }
  }
}
