import type { Clock } from './ports';

/**
 * `lasting` may stay open for long, `brief` should not, and `cancel` must get through.
 * `listening` waits for whatever a server may say, and gives way to all others.
 */
export type Pace = 'lasting' | 'listening' | 'brief' | 'cancel';

export interface SlotUser {
  pace: Pace;
  /** It has had its answer, and the server has just not closed it. */
  isSpent(): boolean;
  start(): void;
  evict(reason: string): void;
}

/** How long a request waits before room is made for it. */
const EVICTION_MS = 500;

const isLong = ({ pace }: Pick<SlotUser, 'pace'>): boolean => pace === 'lasting' || pace === 'listening';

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

  hasRoomFor(pace: Pace): boolean {
    if (this.#holders.size >= this.capacity) return false;
    return !isLong({ pace }) || [...this.#holders].filter(isLong).length < this.capacity - 1;
  }

  /** Starts the user now, or else as soon as there is room. */
  acquire(user: SlotUser): void {
    if (user.pace === 'cancel') this.#waiting.unshift(user);
    else this.#waiting.push(user);
    this.#admit();
    this.#makeRoomLater(user);
  }

  release(user: SlotUser): void {
    this.#holders.delete(user);
    this.#waiting = this.#waiting.filter((waiter) => waiter !== user);
    this.#admit();
  }

  #admit(): void {
    const nextInTurn = (): SlotUser | undefined => {
      const fitting = this.#waiting.filter(({ pace }) => this.hasRoomFor(pace));
      return fitting.find(({ pace }) => pace !== 'listening') ?? fitting[0];
    };
    for (let next = nextInTurn(); next; next = nextInTurn()) {
      this.#waiting.splice(this.#waiting.indexOf(next), 1);
      this.#holders.add(next);
      next.start();
    }
  }

  #makeRoomLater(waiter: SlotUser): void {
    if (!this.#waiting.includes(waiter) || waiter.pace === 'listening') return;
    const stalled = [...this.#holders].find((holder) => !isLong(holder));
    this.#clock.after(EVICTION_MS, () => {
      if (!this.#waiting.includes(waiter)) return;
      const holders = [...this.#holders];
      const idle =
        holders.find((holder) => holder.isSpent()) ?? holders.find(({ pace }) => pace === 'listening');
      if (idle) idle.evict('idle, and another request needed its connection');
      else if (waiter.pace === 'cancel' && stalled && this.#holders.has(stalled)) {
        stalled.evict('unanswered, and a cancel needed the last free connection');
      }
      this.#makeRoomLater(waiter);
    });
  }
}
