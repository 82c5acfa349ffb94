import type { Turns } from './protocol';

const MAX_CLIENTS = 256;

interface Known {
  turns: Turns;
  nextId: number;
}

/**
 * Tells apart HTTP clients that have no session, so that each gets repeated answers from the first. A client arrives by
 * asking what the server is, and is then followed by its JSON-RPC ids, which SDKs count up by one.
 */
export class SessionlessClients {
  /** The one that called last is at the end. */
  readonly #known: Known[] = [];
  /** How many have arrived, and made no call yet. */
  #arrivals = 0;

  /** For a request for the agent's card, or `server/discover`. */
  arrive(id?: number): void {
    if (id === undefined) this.#arrivals++;
    else this.#called(this.#expecting(id), id);
  }

  /** `id` is absent unless it is a number. A call that continues nobody's count is a newcomer's, or else the latest caller's. */
  turnsFor(id: number | undefined): Turns {
    const known = this.#expecting(id);
    if (known || this.#arrivals === 0) return this.#called(known ?? this.#known.at(-1), id);
    // Without a count, the calls of several newcomers look like those of one.
    this.#arrivals = id === undefined ? 0 : this.#arrivals - 1;
    return this.#called(undefined, id);
  }

  #expecting(id: number | undefined): Known | undefined {
    return this.#known.findLast(({ nextId }) => nextId === id);
  }

  #called(known: Known | undefined, id = -Infinity): Turns {
    if (known) this.#known.splice(this.#known.indexOf(known), 1);
    const turns = known?.turns ?? new Map();
    if (this.#known.push({ turns, nextId: Math.max(known?.nextId ?? -Infinity, id + 1) }) > MAX_CLIENTS)
      this.#known.shift();
    return turns;
  }
}
