import type { Capture, Entry } from '../../capture/capture';
import type { Observation } from '../../capture/records';
import { SharedHeaders } from '../../capture/shared-headers';
import { extended } from '../../json/values';
import type { Message } from '../../model/exchanges/exchange';
import { LIMITS } from '../../model/limits';
import type { Model } from '../../model/model';
import { Redactor } from '../credentials/redactor';
import type { Clock, Networks, Network } from '../ports';
import { PauseMeter } from './pause-meter';
import { Slots } from './slots';

const COUNTERS = ['connection', 'operation', 'action', 'exchange'] as const;
type Counter = (typeof COUNTERS)[number];

/** Appends live traffic to the capture and feeds the model. It also holds the ids and slots that connections share. */
export class Recorder {
  readonly redactor: Redactor;
  readonly #capture: Capture;
  readonly #listeners = new Map<string, (message: Message) => void>();
  readonly #counters = new Map<string, number>();
  readonly #slots = new Map<string, Slots>();
  readonly #headers = { request: new SharedHeaders(), response: new SharedHeaders() };
  readonly #pauses: PauseMeter;
  #origin: number | undefined;
  #seenAt: number | undefined;
  #latest = 0;

  constructor(
    capture: Capture,
    readonly model: Model,
    readonly networks: Networks,
    readonly clock: Clock,
  ) {
    this.#capture = capture;
    this.#pauses = new PauseMeter(clock);
    this.redactor = new Redactor(capture);
    // Drivers are given the same decoded messages that the timeline shows.
    capture.subscribe((record, bytes) => {
      for (const message of model.ingest(record, bytes))
        if (message.from === 'server') this.#listeners.get(message.exchange.request.connection)?.(message);
    });
  }

  /** Milliseconds since the capture's first record. The value never decreases. */
  now(): number {
    if (this.#origin === undefined) return 0;
    return Math.max((this.#seenAt ?? this.clock.now()) - this.#origin, this.#latest);
  }

  record(observation: Observation, bytes?: Uint8Array): void {
    this.#origin ??= this.#seenAt ?? this.clock.now();
    this.#latest = this.now();
    const milliseconds = this.#seenAt === undefined && 'exchange' in observation ? this.#pauses.take() : 0;
    if (milliseconds > 0) this.#capture.append({ type: 'pause', milliseconds, at: this.#latest });
    const lateBy = this.#seenAt === undefined ? 0 : this.#latest - (this.#seenAt - this.#origin);
    const at = this.#latest;
    const isLate = observation.type === 'request' && lateBy > 0;
    const record = extended(this.redactor.observation(observation), isLate ? { lateBy, at } : { at });
    if (record.type === 'request' || record.type === 'response')
      record.headers = this.#headers[record.type].of(record.headers);
    this.#capture.append(record, bytes);
    if (this.model.reporter.unrecorded.length > 0)
      for (const finding of this.model.reporter.unrecorded.splice(0)) this.record(finding);
  }

  /** A fast source awaits this now and then, so that commands can run and storage can keep up. */
  async takeBreak(): Promise<void> {
    await this.#capture.awaitRoom?.();
    await this.clock.nextTask();
  }

  get isFull(): boolean {
    return this.#capture.byteCount > LIMITS.captureBytes || this.model.rows.length > LIMITS.rows;
  }

  get startedAt(): number | undefined {
    return this.#origin;
  }

  /** Appends a stored record, and makes sure that new records do not reuse its ids. */
  replay([record, bytes]: Entry, startedAt: number): void {
    this.#origin = startedAt;
    this.#latest = record.at;
    for (const counter of COUNTERS) {
      const id = (record as Partial<Record<Counter, string | number>>)[counter];
      const number = id === undefined ? 0 : Number(/\d{1,15}$/.exec(String(id)));
      if (number > (this.#counters.get(counter) ?? 0)) this.#counters.set(counter, number);
    }
    this.#capture.append(record, bytes);
    // The stored capture has these findings as records of their own.
    this.model.reporter.unrecorded.length = 0;
  }

  /** Dates whatever `work` records at the given clock time, for traffic that was observed earlier. */
  asOf<T>(time: number, work: () => T): T {
    this.#seenAt = time;
    try {
      return work();
    } finally {
      this.#seenAt = undefined;
    }
  }

  /** Returns the next free id of this kind. */
  next(counter: Counter): number {
    const value = (this.#counters.get(counter) ?? 0) + 1;
    this.#counters.set(counter, value);
    return value;
  }

  slotsFor(network: Network, url: string): Slots {
    const { origin } = new URL(url);
    const key = `${network.route} ${origin}`;
    const slots = this.#slots.get(key) ?? new Slots(network.slots(origin), this.clock);
    this.#slots.set(key, slots);
    return slots;
  }

  listen(connection: string, listener: (message: Message) => void): void {
    this.#listeners.set(connection, listener);
  }
}
