import type { Clock } from '../ports';

/**
 * `lasting` requests may stay open for long, `brief` ones should not, and a `cancel` must always get through.
 * `listening` is a stream that only waits for notifications, and it gives way to all others.
 */
export type Priority = 'lasting' | 'listening' | 'brief' | 'cancel';

export interface SlotRequest {
  priority: Priority;
  /** It has had its answer, but the server has not closed it. */
  isIdle(): boolean;
  start(): void;
  evict(reason: string): void;
}

/** How long a request waits before another is closed to make room for it. */
const EVICTION_MS = 500;

const PRIORITY_ORDER: Priority[] = ['cancel', 'brief', 'lasting', 'listening'];

const isLong = ({ priority }: Pick<SlotRequest, 'priority'>): boolean =>
  priority === 'lasting' || priority === 'listening';

/**
 * Schedules the requests to one origin. A browser opens six connections to an HTTP/1.1 host and silently queues the
 * seventh request, even a cancel. So lasting requests leave one slot free, and wait in a queue that the timeline can
 * show.
 */
export class Slots {
  readonly #clock: Clock;
  readonly #holders = new Set<SlotRequest>();
  readonly #watched = new Set<Priority>();
  readonly #waiting: Record<Priority, Set<SlotRequest>> = {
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

  /** Starts the request now, or as soon as there is room. */
  acquire(request: SlotRequest): void {
    this.#waiting[request.priority].add(request);
    this.#admit();
    this.#makeRoomLater(request.priority);
  }

  release(request: SlotRequest): void {
    this.#holders.delete(request);
    this.#waiting[request.priority].delete(request);
    this.#admit();
  }

  #nextInTurn(): SlotRequest | undefined {
    const priority = PRIORITY_ORDER.find(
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

  /** Uses one timer for each queue, however long the queue is. */
  #makeRoomLater(priority: Priority): void {
    const queue = this.#waiting[priority];
    if (queue.size === 0 || priority === 'listening' || this.#watched.has(priority)) return;
    const first: SlotRequest[] = [];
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

  #makeRoom(stalled: SlotRequest | undefined): void {
    const holders = [...this.#holders];
    const idle =
      holders.find((holder) => holder.isIdle()) ?? holders.find(({ priority }) => priority === 'listening');
    if (idle) idle.evict('idle, and another request needed its connection');
    else if (stalled && this.#holders.has(stalled))
      stalled.evict('unanswered, and a cancel needed the last free connection');
  }
}
