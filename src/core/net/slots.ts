import type { Clock } from './ports';

/** `lasting` may stay open for long, `brief` should not, and `cancel` must get through. */
export type Pace = 'lasting' | 'brief' | 'cancel';

export interface SlotUser {
  pace: Pace;
  start(): void;
  evict(): void;
}

/** How long a brief request may keep a cancel waiting. */
const EVICTION_MS = 1000;

/**
 * Shares out one origin's connections. A browser opens six to an HTTP/1.1 host and silently queues the
 * seventh request, even a cancel. So lasting requests leave one free, and the queue is ours to show.
 */
export class Slots {
  readonly #clock: Clock;
  readonly #holders = new Set<SlotUser>();
  #waiting: SlotUser[] = [];

  constructor(
    readonly capacity: number,
    clock: Clock,
  ) {
    this.#clock = clock;
  }

  /** Starts the user now, or returns false and starts it later. */
  acquire(user: SlotUser): boolean {
    if (user.pace === 'cancel') this.#waiting.unshift(user);
    else this.#waiting.push(user);
    this.#admit();
    if (this.#holders.has(user)) return true;
    if (user.pace === 'cancel') this.#evictLaterFor(user);
    return false;
  }

  release(user: SlotUser): void {
    this.#holders.delete(user);
    this.#waiting = this.#waiting.filter((waiter) => waiter !== user);
    this.#admit();
  }

  #admit(): void {
    for (let next = this.#nextInTurn(); next; next = this.#nextInTurn()) {
      this.#waiting.splice(this.#waiting.indexOf(next), 1);
      this.#holders.add(next);
      next.start();
    }
  }

  #nextInTurn(): SlotUser | undefined {
    if (this.#holders.size >= this.capacity) return undefined;
    const lasting = [...this.#holders].filter(({ pace }) => pace === 'lasting').length;
    return this.#waiting.find(({ pace }) => pace !== 'lasting' || lasting < this.capacity - 1);
  }

  #evictLaterFor(cancel: SlotUser): void {
    const blocker = [...this.#holders].find(({ pace }) => pace !== 'lasting');
    this.#clock.after(EVICTION_MS, () => {
      if (blocker && this.#holders.has(blocker) && this.#waiting.includes(cancel)) blocker.evict();
      if (this.#waiting.includes(cancel)) this.#evictLaterFor(cancel);
    });
  }
}
