import { clock } from '../../browser/clock';
import { Capture } from '../../core/capture/capture';
import type { CloseRecord, Observation, RequestRecord } from '../../core/capture/records';
import { Changes } from '../../core/engine/changes';
import type { Sighted } from '../../core/formats/recording';
import { byteSize } from '../../core/model/phrases';
import type { Ending, Head, HttpResponse, Piece } from '../../core/net/ports';
import { pack } from '../../core/relay/messages';

const MAX_BYTES = 1e9;

export type SeenRequest = Pick<RequestRecord, 'method' | 'url' | 'headers' | 'channel'>;

export interface SeenExchange {
  respond(head: Head): void;
  receive(bytes: Uint8Array, isStderr?: boolean): void;
  /** A message that the client sent on this channel. */
  send(bytes: Uint8Array): void;
  /** Only the first end counts: the other side's follows from it. */
  close(end: Pick<CloseRecord, 'by' | 'reason' | 'code'>): void;
}

/** All that passed through the tap. Pages read it from the start at their own pace, so none can hold the traffic up. */
export class TapLog {
  readonly since = clock.now();
  readonly #capture = new Capture();
  readonly #changes = new Changes();
  /** How many records each open page has been handed. */
  readonly #readers = new Map<AbortSignal, number>();
  #lastExchange = 0;
  #isFull = false;
  #hasEnded = false;

  constructor(readonly address: string) {}

  get length(): number {
    return this.#capture.length;
  }

  get isRead(): boolean {
    return [...this.#readers.values()].every((count) => count === this.#capture.length);
  }

  begin(request: SeenRequest, body?: Uint8Array): SeenExchange {
    const exchange = this.#addRequest(request, body);
    let isOpen = true;
    return {
      respond: (head) => this.#add({ type: 'response', exchange, ...head }),
      receive: (bytes, isStderr) => isOpen && this.#add({ type: 'chunk', exchange, isStderr }, bytes),
      send: (bytes) =>
        this.#addRequest({ method: 'SEND', url: request.url, headers: [], carrier: exchange }, bytes),
      close: (end) => {
        if (isOpen) this.#add({ type: 'close', exchange, ...end });
        isOpen = false;
      },
    };
  }

  note(title: string, text: string): void {
    this.#add({ type: 'note', connection: '', cause: {}, title, text });
  }

  /** Nothing more is recorded, and readers end after the last entry. */
  end(): void {
    this.note('the tap has stopped', 'No more traffic passes.');
    this.#isFull = this.#hasEnded = true;
  }

  /** Every entry from the first, in batches. It waits for more until the log ends. */
  async *read(signal?: AbortSignal): AsyncGenerator<Sighted[]> {
    for (let next = 0; !signal?.aborted && !(this.#hasEnded && next === this.length);) {
      const end = Math.min(await this.#changes.after(next), next + 500);
      const batch: Sighted[] = [];
      while (next < end) {
        const [{ at, ...observation }, bytes] = await this.#capture.entry(next++);
        batch.push({ observation, bytes, time: this.since + at });
      }
      yield batch;
    }
  }

  watch(signal: AbortSignal): HttpResponse {
    let next = 0;
    this.#readers.set(signal, next);
    signal.addEventListener('abort', () => this.#readers.delete(signal));
    return {
      head: { status: 200, statusText: 'OK', headers: [] },
      read: async (): Promise<Piece | Ending> => {
        await this.#changes.after(next);
        if (signal.aborted) return {};
        const [{ at, ...observation }, bytes] = await this.#capture.entry(next++);
        if (!signal.aborted) this.#readers.set(signal, next);
        return { bytes: pack({ observation, time: this.since + at }, bytes) };
      },
    };
  }

  #addRequest(request: SeenRequest & Pick<RequestRecord, 'carrier'>, body: Uint8Array | undefined): number {
    const exchange = ++this.#lastExchange;
    this.#add({ type: 'request', connection: '', cause: {}, exchange, ...request }, body);
    return exchange;
  }

  #add(observation: Observation, bytes?: Uint8Array): void {
    if (this.#isFull) return;
    this.#isFull = this.#capture.byteCount > MAX_BYTES;
    const text = `It holds ${byteSize(MAX_BYTES)}. Traffic still passes, and is no longer recorded.`;
    const recorded: Observation = this.#isFull
      ? { type: 'note', connection: '', cause: {}, title: 'the tap is full', text }
      : observation;
    this.#capture.append({ ...recorded, at: clock.now() - this.since }, this.#isFull ? undefined : bytes);
    // So the version is always the number of records.
    this.#changes.announce();
  }
}
