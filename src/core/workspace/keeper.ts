import type { Capture } from '../capture/capture';
import { CaptureMask } from '../capture/masking/capture-mask';
import { Secrets } from '../capture/masking/secrets';
import { segmentOf } from '../capture/segment-store';
import type { Engine } from '../engine/engine';
import { sleep, type Clock } from '../net/ports';
import { whyNotKept, type Growth, type Store, type StoredCapture } from './store';

const WRITE_DELAY_MS = 150;
const RETRY_MS = 2000;
/** The newest rows are the ones being looked at. */
const HOT_SEGMENTS = 8;

export interface KeeperParts {
  store: Store;
  clock: Clock;
  capture: Capture;
  engine: Engine;
  onChange(): void;
}

/** Streams one capture into the store, masked, and lets what is stored leave memory. */
export class Keeper {
  readonly secrets: Secrets;
  /** Why the last write failed. */
  problem: string | undefined;
  readonly #parts: KeeperParts;
  readonly #mask: CaptureMask;
  #failed: Growth | undefined;
  #writing: Promise<void> | undefined;
  #isDue = false;
  #isStopped = false;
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
    this.#parts.capture.subscribe(() => this.#isDue || void this.#writeSoon(WRITE_DELAY_MS));
  }

  /** Resolves once everything is written, or a write has failed. */
  flush(): Promise<void> {
    return (this.#writing ??= this.#catchUp().finally(() => (this.#writing = undefined)));
  }

  async stop(): Promise<void> {
    await this.flush();
    this.#isStopped = true;
  }

  async #writeSoon(delay: number): Promise<void> {
    this.#isDue = true;
    await sleep(this.#parts.clock, delay);
    await this.flush();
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
        this.stored = { ...growth.capture, name: this.stored.name };
        this.#failed = this.problem = undefined;
        this.#release();
      }
    } catch (error) {
      this.problem = whyNotKept(error);
    }
    if (this.problem !== before || !this.isBehind) this.#parts.onChange();
  }

  async #nextGrowth(): Promise<Growth> {
    const { engine, clock } = this.#parts;
    const { stored } = this;
    const bytesBefore = this.#mask.done.bytes;
    const { records, segments: indexes } = await this.#mask.step();
    const segments = new Map<number, Uint8Array>();
    for (const index of indexes) segments.set(index, await this.#mask.segment(index));

    const connections = engine.connections();
    const { rows, startedAt = stored.startedAt } = engine.totals();
    const credentials = Object.entries({ ...stored.credentials, ...engine.credentialsToKeep() });
    const capture: StoredCapture = {
      ...stored,
      servers: [...new Set(connections.filter(({ identity }) => identity).map(({ name }) => name))]
        .slice(0, 10)
        .map((name) => this.secrets.text(name)),
      startedAt,
      updatedAt: clock.now(),
      rows,
      size: stored.size + this.#mask.done.bytes - bytesBefore + JSON.stringify(records).length,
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
    for (; this.#released < segmentOf(this.#mask.done.bytes) - HOT_SEGMENTS; this.#released++) {
      const index = this.#released;
      capture.segments.release(index, async () =>
        this.#mask.unmasked(await store.segment(this.stored.id, index), index),
      );
    }
  }
}
