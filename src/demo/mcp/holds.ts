import * as z from 'zod';
import type { Clock } from '../clock';

export const DEFAULT_HOLD_HOURS = 48;

export const Hold = z.object({
  handle: z.string(),
  sku: z.string(),
  qty: z.int(),
  reference: z.string().optional(),
  expiresAt: z.string().meta({ format: 'date-time' }),
});
export type Hold = z.infer<typeof Hold>;

/** Reserved stock. The protocol has no session, so a caller names its hold by an unguessable handle. */
export class Holds {
  readonly #byHandle = new Map<string, Hold>();
  readonly #clock: Clock;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** When a hold placed now would end: at the close of `lastDay` in UTC, or else after the default time. */
  expiryFor(lastDay: string | null | undefined): string {
    if (!lastDay) return new Date(this.#clock.now() + DEFAULT_HOLD_HOURS * 3_600_000).toISOString();
    const expiresAt = `${lastDay}T23:59:59.999Z`;
    if (this.#isPast(expiresAt)) throw new Error(`${lastDay} is in the past. Give a later date, or none.`);
    return expiresAt;
  }

  place(details: Omit<Hold, 'handle'>): Hold {
    const hold = { handle: `hold_${crypto.randomUUID()}`, ...details };
    this.#byHandle.set(hold.handle, hold);
    return hold;
  }

  release(handle: string): Hold {
    const hold = this.#byHandle.get(handle);
    if (!hold) throw new Error(`Unknown handle "${handle}". Call hold_stock to get one.`);
    if (this.#isPast(hold.expiresAt)) {
      throw new Error(`This hold expired at ${hold.expiresAt}, so its stock is already free.`);
    }
    this.#byHandle.delete(handle);
    return hold;
  }

  active(): Hold[] {
    return [...this.#byHandle.values()].filter(({ expiresAt }) => !this.#isPast(expiresAt));
  }

  #isPast(time: string): boolean {
    return Date.parse(time) <= this.#clock.now();
  }
}
