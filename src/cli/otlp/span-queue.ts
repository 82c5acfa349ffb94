import { setTimeout as sleep } from 'node:timers/promises';
import { Changes } from '../../core/engine/changes';
import { plainError } from '../errors';

/** In characters of a span's JSON. A span takes about a thousand. */
export const SPAN_QUEUE = { size: 8e6, batch: 500_000, retryMs: 1000 };

export type OnFailure = (reason: string, isRefused: boolean) => void;

/** The collector has turned these spans down, and would do so again. */
export class Refused extends Error {}

/**
 * Spans on their way to a collector, one batch at a time. While the collector takes them, a full queue makes the
 * reader of the log wait. While it does not, the oldest spans give way.
 */
export class SpanQueue {
  /** Why the last batch failed, unless one has arrived since. */
  failure: string | undefined;
  readonly #send: (spans: string[]) => Promise<void>;
  readonly #onFailure: OnFailure;
  readonly #changes = new Changes();
  readonly #closing = new AbortController();
  #waiting: string[] = [];
  #size = 0;
  #unsent = 0;
  #sending: Promise<void> | undefined;

  constructor(send: (spans: string[]) => Promise<void>, onFailure: OnFailure) {
    this.#send = send;
    this.#onFailure = onFailure;
  }

  /** How many spans have been dropped, or have yet to arrive. */
  get unsent(): number {
    return this.#unsent;
  }

  async add(spans: string[]): Promise<void> {
    if (spans.length === 0 || this.#closing.signal.aborted) return;
    this.#waiting = this.#waiting.concat(spans);
    this.#size += sizeOf(spans);
    this.#unsent += spans.length;
    this.#sending ??= this.#sendAll();
    for (let version = 0; this.#size > SPAN_QUEUE.size;) {
      if (this.failure === undefined) version = await this.#changes.after(version);
      else this.#take(this.#size - SPAN_QUEUE.size);
    }
  }

  async drained(): Promise<void> {
    await this.#sending;
  }

  /** Gives up on what is left. */
  close(): void {
    this.#closing.abort();
    this.#take(Infinity);
    this.#changes.announce();
  }

  async #sendAll(): Promise<void> {
    const { signal } = this.#closing;
    let batch: string[] = [];
    while (!signal.aborted && (batch.length > 0 || (batch = this.#take(SPAN_QUEUE.batch)).length > 0)) {
      try {
        await this.#send(batch);
        this.#unsent -= batch.length;
        [this.failure, batch] = [undefined, []];
      } catch (error) {
        this.failure = plainError(error).message;
        if (!signal.aborted) this.#onFailure(this.failure, error instanceof Refused);
        if (error instanceof Refused) batch = [];
      }
      this.#changes.announce();
      if (batch.length > 0) await sleep(SPAN_QUEUE.retryMs, undefined, { signal }).catch(() => {});
    }
    this.#sending = undefined;
  }

  /** Removes the oldest spans, until they make up this size. */
  #take(size: number): string[] {
    let [count, taken] = [0, 0];
    while (count < this.#waiting.length && taken < size) taken += this.#waiting[count++]!.length;
    this.#size -= taken;
    return this.#waiting.splice(0, count);
  }
}

const sizeOf = (spans: string[]): number => spans.reduce((sum, { length }) => sum + length, 0);
