import type { Capture } from '../capture/capture';
import type { SizedRecord } from '../capture/entries';
import { CaptureMask, type Prescan, type Replacement } from '../capture/masking/capture-mask';
import { Secrets } from '../capture/masking/secrets';
import type { CaptureRecord } from '../capture/records';
import { segmentOf } from '../capture/segment-store';
import type { Engine } from '../engine/engine';
import { sleep, type Clock } from '../net/ports';
import { LookBack } from './look-back';
import type { RunIndex } from './run-index';
import { whyNotKept, type StoreAppend, type Store, type StoredCapture } from './store';
import type { TrueValues } from './true-values';

const WRITE_DELAY_MS = 150;
const RETRY_MS = 2000;
/** How many stored segments stay in memory, since the newest rows are the ones being looked at. */
const HOT_SEGMENTS = 8;
const MAX_BACKLOG_BYTES = 8 << 20;
const BACKLOG_PATIENCE_MS = 1000;
/** How long a look back may run after each write, so that it never holds up live traffic. */
const LOOK_BACK_MS = 50;

interface WriterParts {
  store: Store;
  clock: Clock;
  prescan: Prescan | undefined;
  capture: Capture;
  engine: Engine;
  runIndex: RunIndex;
  trueValues: TrueValues;
  /** Called once the store has the stand-ins that they belong to. */
  saveTrueValues(): void;
  onChange(): void;
}

/** Streams one capture into the store, masked, and drops stored bytes from memory. */
export class CaptureWriter {
  readonly secrets: Secrets;
  /** Why the last write failed. */
  problem: string | undefined;
  isImporting = false;
  readonly #parts: WriterParts;
  readonly #mask: CaptureMask;
  readonly #lookBack: LookBack;
  /** The addition that is being written, or whose write has failed. */
  #unwritten: StoreAppend | undefined;
  #writing: Promise<void> | undefined;
  #isScheduled = false;
  #isStopped = false;
  #isStuck = false;
  #storedBytes = 0;
  /** Reading goes on as soon as there is room, and so overlaps with the next write. */
  readonly #waitingForRoom: (() => void)[] = [];
  #released = 0;
  /** Segments that leave memory as soon as the store has all of their bytes. */
  readonly #cold = new Set<number>();

  constructor(
    parts: WriterParts,
    public stored: StoredCapture,
  ) {
    this.#parts = parts;
    this.secrets = new Secrets({}, stored.numbering);
    this.#mask = new CaptureMask(parts.capture, this.secrets);
    this.#mask.prescan = parts.prescan;
    // Before any loading, since the rows that show meanwhile need their true values too.
    this.#mask.adopt(parts.trueValues.inBytes);
    this.#lookBack = new LookBack({
      store: parts.store,
      mask: this.#mask,
      secrets: this.secrets,
      onMasked: (...masked) => this.#keepTrueValues(...masked),
    });
  }

  get isBehind(): boolean {
    return this.#unwritten !== undefined || this.#mask.done.records < this.#parts.capture.length;
  }

  /** The store may still hold, unmasked, a value that has since turned out to be a secret. */
  get isLookingBack(): boolean {
    return (
      this.#lookBack.isDue || (this.#lookBack.isComing && !!this.#unwritten && this.stored.batchCount > 0)
    );
  }

  /** Marks all records so far as stored, since they were just read from the store. */
  markStored(): void {
    const { length, byteCount } = this.#parts.capture;
    this.#mask.done = { records: length, bytes: byteCount };
    this.#release();
  }

  start(): void {
    this.#parts.capture.awaitRoom = () => this.#awaitRoom();
    this.#parts.capture.subscribe(() => this.#isScheduled || void this.#writeSoon(WRITE_DELAY_MS));
    this.#parts.capture.subscribe(({ type }) => type === 'connection' && this.#dropFileName());
    // A reload may have cut the last look back short.
    this.#lookBack.notice(this.stored.batchCount);
    if (this.#lookBack.isDue) void this.#writeSoon(WRITE_DELAY_MS);
  }

  /** Resolves once everything is written, or a write has failed. */
  async flush(): Promise<void> {
    // A write that is under way ends with what there was when it began.
    await this.#writing;
    await this.#write();
  }

  async stop(): Promise<void> {
    do await this.flush();
    while (this.#lookBack.isDue && !this.problem && !this.#isStopped);
    this.#isStopped = true;
  }

  /** With another connection in it, the capture is no longer the file that it was opened from. */
  #dropFileName(): void {
    const { name, fileName } = this.stored;
    if (this.isImporting || name === undefined || name !== fileName) return;
    this.stored.name = undefined;
    this.#parts.store.amend(this.stored.id, { name: undefined }).catch(() => {});
  }

  #write(): Promise<void> {
    return (this.#writing ??= this.#catchUp().finally(() => (this.#writing = undefined)));
  }

  get #isFarBehind(): boolean {
    const backlog = this.#parts.capture.byteCount - this.#storedBytes;
    return !this.problem && !this.#isStopped && backlog > MAX_BACKLOG_BYTES;
  }

  /** Slows a flood to the pace of the store, so that little is ever unwritten. A store that hangs holds nothing up for long. */
  async #awaitRoom(): Promise<void> {
    if (!this.#isFarBehind || this.#isStuck) return;
    const patience = sleep(this.#parts.clock, BACKLOG_PATIENCE_MS).then(() => true);
    const room = new Promise<void>((resolve) => this.#waitingForRoom.push(resolve));
    this.#isStuck = await Promise.race([Promise.race([room, this.#write()]).then(() => false), patience]);
  }

  async #writeSoon(delay: number): Promise<void> {
    this.#isScheduled = true;
    await sleep(this.#parts.clock, delay);
    await this.#write();
    this.#isScheduled = false;
    if (this.#isStopped || !(this.isBehind || this.#lookBack.isDue)) return;
    void this.#writeSoon(this.problem ? RETRY_MS : this.isBehind ? 0 : WRITE_DELAY_MS);
  }

  async #catchUp(): Promise<void> {
    const before = this.problem;
    try {
      for (
        const target = this.#parts.capture.length;
        !this.#isStopped && (this.#unwritten || this.#mask.done.records < target);
      ) {
        const addition = (this.#unwritten ??= await this.#nextAddition());
        if (this.isLookingBack) this.#parts.onChange();
        await this.#parts.store.append(addition);
        this.stored = { ...addition.capture, name: this.stored.name, remarks: this.stored.remarks };
        this.#unwritten = this.problem = undefined;
        this.#release();
        this.#parts.saveTrueValues();
        this.#lookBack.notice(this.stored.batchCount);
      }
      if (this.#lookBack.isDue) this.#parts.onChange();
      await this.#lookBackBriefly();
    } catch (error) {
      this.problem = whyNotKept(error);
    }
    if (this.problem !== before || !this.isBehind) this.#parts.onChange();
  }

  async #lookBackBriefly(): Promise<void> {
    const { capture, clock } = this.#parts;
    const end = clock.now() + LOOK_BACK_MS;
    while (this.#lookBack.isDue && !this.#isStopped && clock.now() < end) {
      await this.#lookBack.step(this.stored.id);
      this.problem = undefined;
      this.#parts.saveTrueValues();
      if (!this.#lookBack.isDue) capture.segments.clearCache();
    }
  }

  async #nextAddition(): Promise<StoreAppend> {
    const { engine, clock, runIndex } = this.#parts;
    const { stored } = this;
    const before = this.#mask.done;
    const { records, segments: indexes, replacements } = await this.#mask.step();
    const segments = new Map<number, Uint8Array>();
    try {
      for (const index of indexes) segments.set(index, await this.#mask.segment(index));
    } catch (error) {
      this.#mask.done = before;
      throw error;
    }

    const connections = engine.connections();
    this.#keepTrueValues(before.records, records, replacements);
    const { startedAt = stored.startedAt } = engine.totals();
    const credentials = Object.entries({ ...stored.credentials, ...engine.credentialsToKeep() });
    const capture: StoredCapture = {
      ...stored,
      servers: [...new Set(connections.filter(({ identity }) => identity).map(({ name }) => name))]
        .slice(0, 10)
        .map((name) => this.secrets.text(name)),
      startedAt,
      updatedAt: clock.now(),
      rows: engine.rowsIn(this.#mask.done.records),
      size: stored.size + this.#mask.done.bytes - before.bytes + JSON.stringify(records).length,
      batchCount: stored.batchCount + 1,
      numbering: this.secrets.numbering,
      // Closing a connection forgets what was kept for it.
      credentials: Object.fromEntries(
        credentials.filter(
          ([id]) => connections.find((connection) => connection.id === id)?.phase !== 'closed',
        ),
      ),
    };
    const isMasked = [...indexes].some((index) => this.#mask.changes(index));
    return { capture, batch: runIndex.addTo(records, before.records, isMasked), segments };
  }

  #keepTrueValues(first: number, records: SizedRecord[], replacements: Replacement[]): void {
    const { capture, engine, trueValues } = this.#parts;
    // Only work of one's own can go on after a reload. A tap sends its traffic again.
    if (this.isImporting || engine.connections().every(({ isObserved }) => isObserved)) return;
    const originalAt = (index: number): CaptureRecord => capture.at(first + index).record;
    trueValues.add(
      replacements,
      records.map(([masked], index) => [masked, originalAt(index)]),
      this.secrets,
    );
  }

  #release(): void {
    const { store, capture } = this.#parts;
    this.#storedBytes = this.#mask.done.bytes;
    this.#isStuck = false;
    if (!this.#isFarBehind) for (const wake of this.#waitingForRoom.splice(0)) wake();
    for (; this.#released < segmentOf(this.#mask.done.bytes) - HOT_SEGMENTS; this.#released++)
      this.#cold.add(this.#released);
    for (const index of this.#cold) {
      if (this.#mask.withholds(index)) continue;
      this.#cold.delete(index);
      capture.segments.release(index, async () =>
        this.#mask.unmasked(await store.segment(this.stored.id, index), index),
      );
    }
  }
}
