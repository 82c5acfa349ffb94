import { awaitsCarrier, isOpen, type Exchange } from '../../exchanges/exchange';
import type { Operation } from '../../operations/operation';
import { isActive, isWaiting } from '../../operations/states';

interface Request {
  exchange: Exchange;
  isBlocking: boolean;
}

export interface Silence {
  /** The oldest request that is still owed something. */
  exchange: Exchange;
  since: number;
}

/** One operation's open requests. A task with none, between two polls, is not waiting on the server. */
export class Wait {
  #requests: Request[] = [];
  #wasPolled = false;
  /** Part of a large message is news too. */
  lastByteAt = 0;
  /** The start of the latest silence that was judged. */
  judged: number | undefined;

  constructor(readonly operation: Operation) {}

  add(exchange: Exchange, isBlocking: boolean): void {
    // A new round or a restart takes the place of what went before.
    if (exchange.call?.method === this.operation.method) this.#requests = [];
    else if (!isBlocking) this.#wasPolled = true;
    this.#requests = [...this.#open, { exchange, isBlocking }];
  }

  /** Absent while it is not the server's turn. */
  get silence(): Silence | undefined {
    const { state, trail, lastHeardAt = 0 } = this.operation;
    const owed = this.#open.find(({ exchange: { request, call }, isBlocking }) => {
      // Our own client always polls beside such a request.
      if (isBlocking) return isActive(state) && request.isObserved && !this.#wasPolled;
      // An answer leaves a task waiting for input until the server says otherwise.
      return isActive(state) || (isWaiting(state) && !call!.answered && request.at > lastHeardAt);
    });
    if (!owed) return undefined;
    const { exchange } = owed;
    return { exchange, since: Math.max(exchange.request.at, trail.at(-1)!.at, lastHeardAt, this.lastByteAt) };
  }

  get #open(): Request[] {
    return this.#requests.filter(
      ({ exchange }) =>
        (isOpen(exchange) || awaitsCarrier(exchange)) &&
        (!exchange.call!.answered || this.operation.stream === exchange),
    );
  }
}
