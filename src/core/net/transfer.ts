import type { Cause, CloseRecord, ProtocolId } from '../capture/records';
import { encodeUtf8 } from '../framing/bytes';
import type { Exchange, Message } from '../model/exchange';
import type { HttpRequest } from './ports';
import type { Recorder } from './recorder';
import type { Pace, Slots, SlotUser } from './slots';

export interface Outgoing extends HttpRequest {
  protocol?: ProtocolId;
  cause: Cause;
  purpose?: string;
  pace: Pace;
}

/** A fast stream never makes the reader wait, so without a break a Cancel would not be heard. */
const WORK_SLICE_MS = 8;

/** Carries out one HTTP request, recording every part of it as it happens. */
export class Transfer implements SlotUser {
  /** The first answer to its JSON-RPC request; nothing if it ends without one. */
  readonly reply: Promise<Message | undefined>;
  /** Nothing if it was closed before it was sent. */
  readonly ended: Promise<Exchange | undefined>;
  readonly #recorder: Recorder;
  readonly #connection: string;
  readonly #outgoing: Outgoing;
  readonly #slots: Slots;
  readonly #abort = new AbortController();
  #resolveReply!: (message: Message | undefined) => void;
  #resolveEnded!: (exchange: Exchange | undefined) => void;
  #exchange: Exchange | undefined;
  #isOpen = true;

  constructor(recorder: Recorder, connection: string, outgoing: Outgoing, slots: Slots) {
    this.#recorder = recorder;
    this.#connection = connection;
    this.#outgoing = outgoing;
    this.#slots = slots;
    this.reply = new Promise((resolve) => (this.#resolveReply = resolve));
    this.ended = new Promise((resolve) => (this.#resolveEnded = resolve));
  }

  get pace(): Pace {
    return this.#outgoing.pace;
  }

  /** Absent while it waits for a slot. */
  get exchange(): Exchange | undefined {
    return this.#exchange;
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  start(): void {
    const { protocol, cause, purpose, method, url, headers, body } = this.#outgoing;
    const exchange = this.#recorder.next('exchange');
    this.#recorder.record(
      {
        type: 'request',
        connection: this.#connection,
        exchange,
        protocol,
        cause,
        purpose,
        method,
        url,
        headers,
      },
      encodeUtf8(body ?? ''),
    );
    this.#exchange = this.#recorder.model.exchanges.get(exchange);
    this.#pump(exchange).then(
      () => this.#finish('server'),
      (error: unknown) => this.#finish('network', error instanceof Error ? error.message : String(error)),
    );
  }

  answer(message: Message): void {
    this.#resolveReply(message);
  }

  close(reason: string, cause: Cause = {}): void {
    if (!this.#isOpen) return;
    this.#abort.abort();
    this.#finish('client', reason, cause.action);
  }

  evict(): void {
    this.close('unanswered, and a cancel needed the last free connection');
  }

  async #pump(exchange: number): Promise<void> {
    const recorder = this.#recorder;
    const response = await recorder.network.send(this.#outgoing, this.#abort.signal);
    if (!this.#isOpen) return;
    const { status, statusText, headers, redirectedTo } = response;
    recorder.record({ type: 'response', exchange, status, statusText, headers, redirectedTo });

    let worked = 0;
    for (let bytes = await response.read(); bytes && this.#isOpen; bytes = await response.read()) {
      const before = recorder.now();
      recorder.record({ type: 'chunk', exchange }, bytes);
      worked += recorder.now() - before;
      if (worked < WORK_SLICE_MS) continue;
      worked = 0;
      await recorder.clock.nextTask();
    }
  }

  #finish(by: CloseRecord['by'], reason?: string, action?: string): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    const exchange = this.#exchange?.request.exchange;
    if (exchange !== undefined) this.#recorder.record({ type: 'close', exchange, by, reason, action });
    this.#resolveReply(undefined);
    this.#resolveEnded(this.#exchange);
    this.#slots.release(this);
  }
}
