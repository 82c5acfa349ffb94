import type { Capture, Entry } from '../../capture/capture';
import type { Observation } from '../../capture/records';
import type { Message } from '../../model/exchanges/exchange';
import { LIMITS } from '../../model/limits';
import type { Model } from '../../model/model';
import { Redactor } from '../credentials/redactor';
import type { Clock, Networks, Network } from '../ports/index';
import { Slots } from './slots';

const COUNTERS = ['connection', 'operation', 'action', 'exchange'] as const;
type Counter = (typeof COUNTERS)[number];

/** The door through which live traffic enters the capture, and what all live connections share. */
export class Recorder {
  readonly redactor: Redactor;
  readonly #capture: Capture;
  readonly #listeners = new Map<string, (message: Message) => void>();
  readonly #counters = new Map<string, number>();
  readonly #slots = new Map<string, Slots>();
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
    this.redactor = new Redactor(capture);
    capture.subscribe((record, bytes) => this.#deliver(model.ingest(record, bytes)));
  }

  /** The capture's time. */
  now(): number {
    return this.#origin === undefined ? 0 : this.#toCaptureTime(this.#seenAt ?? this.clock.now());
  }

  record(observation: Observation, bytes?: Uint8Array): void {
    this.#origin ??= this.#seenAt ?? this.clock.now();
    this.#latest = this.now();
    this.#capture.append({ ...this.redactor.observation(observation), at: this.#latest }, bytes);
    if (this.model.reporter.unrecorded.length > 0)
      for (const finding of this.model.reporter.unrecorded.splice(0)) this.record(finding);
  }

  /** A break for a fast source: commands are heard, and storage keeps up. */
  async rest(): Promise<void> {
    await this.#capture.awaitRoom?.();
    await this.clock.nextTask();
  }

  get isFull(): boolean {
    return this.#capture.byteCount > LIMITS.captureBytes || this.model.rows.length > LIMITS.rows;
  }

  get startedAt(): number | undefined {
    return this.#origin;
  }

  /** Appends a record that was made earlier. What is recorded from here on takes none of its ids. */
  replay([record, bytes]: Entry, startedAt: number): void {
    this.#origin = startedAt;
    this.#latest = record.at;
    for (const [counter, id] of Object.entries(record)) {
      const number = COUNTERS.includes(counter as Counter) ? Number(/\d{1,15}$/.exec(String(id))) : 0;
      if (number > (this.#counters.get(counter) ?? 0)) this.#counters.set(counter, number);
    }
    this.#capture.append(record, bytes);
    // They follow as records of their own.
    this.model.reporter.unrecorded.length = 0;
  }

  /** Whatever `work` records was seen at that clock time, by someone else. */
  asOf<T>(time: number, work: () => T): T {
    this.#seenAt = time;
    try {
      return work();
    } finally {
      this.#seenAt = undefined;
    }
  }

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

  /** Hands drivers the very messages that the timeline shows. */
  #deliver(messages: Message[]): void {
    for (const message of messages) {
      if (message.from === 'server') this.#listeners.get(message.exchange.request.connection)?.(message);
    }
  }

  #toCaptureTime(time: number): number {
    return Math.max(time - this.#origin!, this.#latest);
  }
}
