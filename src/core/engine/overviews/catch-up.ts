import type { Clock } from '../../net/ports';
import { startSlice } from '../../net/ports/time-slices';

/** A view that has not asked for this long is no longer shown. */
const ABANDONED_AFTER_MS = 500;

/** Goes on from where it stopped, until it must pause. Says whether it reached the last row. */
type Advance = (mustPause: () => boolean) => boolean | Promise<boolean>;

/** Keeps something that is derived from the rows up to date, a slice at a time, while someone asks for it. */
export class CatchUp {
  readonly #clock: Clock;
  readonly #advance: Advance;
  #slice: Promise<boolean> | undefined;
  #askedAt = 0;
  #isInBackground = false;

  constructor(clock: Clock, advance: Advance) {
    this.#clock = clock;
    this.#advance = advance;
  }

  /** Takes one slice, and says whether that was enough. If not, the work goes on between other tasks. */
  async ask(): Promise<boolean> {
    this.#askedAt = this.#clock.now();
    const isDone = await this.#takeSlice();
    // A failure will recur in the next `ask`, whose caller can show it.
    if (!isDone && !this.#isInBackground) this.#continueInBackground().catch(() => undefined);
    return isDone;
  }

  /** Works until `isEnough`, or to the last row. */
  async until(isEnough: () => boolean): Promise<void> {
    while (!(await this.#takeSlice()) && !isEnough()) await this.#clock.nextTask();
  }

  async #continueInBackground(): Promise<void> {
    this.#isInBackground = true;
    try {
      await this.#clock.nextTask();
      await this.until(() => this.#clock.now() > this.#askedAt + ABANDONED_AFTER_MS);
    } finally {
      this.#isInBackground = false;
    }
  }

  #takeSlice(): Promise<boolean> {
    return (this.#slice ??= Promise.resolve(this.#advance(startSlice(this.#clock))).finally(() => {
      this.#slice = undefined;
    }));
  }
}
