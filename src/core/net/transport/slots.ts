import type { Clock } from '../ports/index';

/**
 * `lasting` may stay open for long, `brief` should not, and `cancel` must get through.
 * `listening` waits for whatever a server may say, and gives way to all others.
 */
export type Priority = 'lasting' | 'listening' | 'brief' | 'cancel';

export interface SlotUser {
  priority: Priority;
  /** It has had its answer, and the server has just not closed it. */
  isSpent(): boolean;
  start(): void;
  evict(reason: string): void;
}

/** How long a request waits before room is made for it. */
const EVICTION_MS = 500;

const TURNS: Priority[] = ['cancel', 'brief', 'lasting', 'listening'];

const isLong = ({ priority }: Pick<SlotUser, 'priority'>): boolean =>
  priority === 'lasting' || priority === 'listening';

/**
 * Shares out one origin's connections. A browser opens six to an HTTP/1.1 host and silently queues the
 * seventh request, even a cancel. So lasting requests leave one free, and the queue is ours to show.
 */
export class Slots {
  readonly #clock: Clock;
  readonly #holders = new Set<SlotUser>();
  readonly #watched = new Set<Priority>();
  readonly #waiting: Record<Priority, Set<SlotUser>> = {
    cancel: new Set(),
    brief: new Set(),
    lasting: new Set(),
    listening: new Set(),
  };

  constructor(
    readonly capacity: number,
    clock: Clock,
  ) {
    this.#clock = clock;
  }

  hasRoomFor(priority: Priority): boolean {
    if (this.#holders.size >= this.capacity) return false;
    if (this.#holders.size < this.capacity - 1) return true;
    return !isLong({ priority }) || [...this.#holders].filter(isLong).length < this.capacity - 1;
  }

  /** Starts the user now, or else as soon as there is room. */
  acquire(user: SlotUser): void {
    this.#waiting[user.priority].add(user);
    this.#admit();
    this.#makeRoomLater(user.priority);
  }

  release(user: SlotUser): void {
    this.#holders.delete(user);
    this.#waiting[user.priority].delete(user);
    this.#admit();
  }

  #nextInTurn(): SlotUser | undefined {
    const priority = TURNS.find(
      (candidate) => this.#waiting[candidate].size > 0 && this.hasRoomFor(candidate),
    );
    return priority && this.#waiting[priority].values().next().value;
  }

  #admit(): void {
    for (let next = this.#nextInTurn(); next; next = this.#nextInTurn()) {
      this.#waiting[next.priority].delete(next);
      this.#holders.add(next);
      next.start();
    }
  }

  /** One timer serves the head of a queue, however long that is. */
  #makeRoomLater(priority: Priority): void {
    const queue = this.#waiting[priority];
    if (queue.size === 0 || priority === 'listening' || this.#watched.has(priority)) return;
    const first: SlotUser[] = [];
    for (const waiter of queue) if (first.push(waiter) === this.capacity) break;
    const stalled = [...this.#holders].find((holder) => !isLong(holder));
    this.#watched.add(priority);
    this.#clock.after(EVICTION_MS, () => {
      this.#watched.delete(priority);
      for (const waiter of first)
        if (queue.has(waiter)) this.#makeRoom(priority === 'cancel' ? stalled : undefined);
      this.#makeRoomLater(priority);
    });
  }

  #makeRoom(stalled: SlotUser | undefined): void {
    const holders = [...this.#holders];
    const idle =
      holders.find((holder) => holder.isSpent()) ?? holders.find(({ priority }) => priority === 'listening');
    if (idle) idle.evict('idle, and another request needed its connection');
    else if (stalled && this.#holders.has(stalled))
      stalled.evict('unanswered, and a cancel needed the last free connection');
  }
}
