import type { Capture } from '../capture/capture';
import { CaptureMask } from '../capture/masking/capture-mask';
import { Secrets } from '../capture/masking/secrets';
import type { CaptureRecord } from '../capture/records';
import { segmentOf } from '../capture/segment-store';
import type { Engine } from '../engine/engine';
import { sleep, type Clock } from '../net/ports';
import { whyNotKept, type Growth, type Store, type StoredCapture } from './store';
import type { TrueValues } from './true-values';

const WRITE_DELAY_MS = 150;
const RETRY_MS = 2000;
/** The newest rows are the ones being looked at. */
const HOT_SEGMENTS = 8;
const MAX_BACKLOG_BYTES = 8 << 20;
const BACKLOG_PATIENCE_MS = 1000;

interface KeeperParts {
  store: Store;
  clock: Clock;
  capture: Capture;
  engine: Engine;
  trueValues: TrueValues;
  /** Called once the store has the stand-ins that they belong to. */
  saveTrueValues(): void;
  onChange(): void;
}

/** Streams one capture into the store, masked, and lets what is stored leave memory. */
export class Keeper {
  readonly secrets: Secrets;
  /** Why the last write failed. */
  problem: string | undefined;
  isImporting = false;
  readonly #parts: KeeperParts;
  readonly #mask: CaptureMask;
  #failed: Growth | undefined;
  #writing: Promise<void> | undefined;
  #isDue = false;
  #isStopped = false;
  #isStuck = false;
  #storedBytes = 0;
  #released = 0;

  constructor(
    parts: KeeperParts,
    public stored: StoredCapture,
  ) {
    this.#parts = parts;
    this.secrets = new Secrets({}, stored.numbering);
    this.#mask = new CaptureMask(parts.capture, this.secrets);
  }

  get isBehind(): boolean {
    return this.#failed !== undefined || this.#mask.done.records < this.#parts.capture.length;
  }

  /** What the capture holds so far came out of the store. */
  markStored(): void {
    const { length, byteCount } = this.#parts.capture;
    this.#mask.done = { records: length, bytes: byteCount };
    this.#release();
  }

  start(): void {
    this.#mask.adopt(this.#parts.trueValues.inBytes);
    this.#parts.capture.awaitRoom = () => this.#awaitRoom();
    this.#parts.capture.subscribe(() => this.#isDue || void this.#writeSoon(WRITE_DELAY_MS));
  }

  /** Resolves once everything is written, or a write has failed. */
  async flush(): Promise<void> {
    // A write that is under way ends with what there was when it began.
    await this.#writing;
    await this.#write();
  }

  async stop(): Promise<void> {
    await this.flush();
    this.#isStopped = true;
  }

  #write(): Promise<void> {
    return (this.#writing ??= this.#catchUp().finally(() => (this.#writing = undefined)));
  }

  /** Slows a flood to the pace of the store, so that little is ever unwritten. A store that hangs holds nothing up for long. */
  async #awaitRoom(): Promise<void> {
    const { capture, clock } = this.#parts;
    const isFarBehind = (): boolean =>
      !this.problem && !this.#isStopped && capture.byteCount - this.#storedBytes > MAX_BACKLOG_BYTES;
    if (!isFarBehind() || this.#isStuck) return;
    const patience = sleep(clock, BACKLOG_PATIENCE_MS).then(() => true);
    this.#isStuck = await Promise.race([this.#write().then(() => false), patience]);
  }

  async #writeSoon(delay: number): Promise<void> {
    this.#isDue = true;
    await sleep(this.#parts.clock, delay);
    await this.#write();
    this.#isDue = false;
    if (this.isBehind && !this.#isStopped) void this.#writeSoon(this.problem ? RETRY_MS : 0);
  }

  async #catchUp(): Promise<void> {
    const before = this.problem;
    try {
      for (
        const target = this.#parts.capture.length;
        !this.#isStopped && (this.#failed || this.#mask.done.records < target);
      ) {
        const growth = (this.#failed ??= await this.#nextGrowth());
        await this.#parts.store.grow(growth);
        this.stored = { ...growth.capture, name: this.stored.name, remarks: this.stored.remarks };
        this.#failed = this.problem = undefined;
        this.#release();
        this.#parts.saveTrueValues();
      }
    } catch (error) {
      this.problem = whyNotKept(error);
    }
    if (this.problem !== before || !this.isBehind) this.#parts.onChange();
  }

  async #nextGrowth(): Promise<Growth> {
    const { engine, clock, trueValues } = this.#parts;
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
    // Only work of one's own can go on after a reload. A tap sends its traffic again.
    if (!this.isImporting && connections.some(({ isObserved }) => !isObserved)) {
      const originalAt = (index: number): CaptureRecord =>
        this.#parts.capture.at(before.records + index).record;
      trueValues.add(
        replacements,
        records.map(([masked], index) => [masked, originalAt(index)]),
        this.secrets,
      );
    }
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
    return { capture, batch: records, segments };
  }

  #release(): void {
    const { store, capture } = this.#parts;
    this.#storedBytes = this.#mask.done.bytes;
    this.#isStuck = false;
    for (; this.#released < segmentOf(this.#mask.done.bytes) - HOT_SEGMENTS; this.#released++) {
      const index = this.#released;
      capture.segments.release(index, async () =>
        this.#mask.unmasked(await store.segment(this.stored.id, index), index),
      );
    }
  }
}
