import type { Pace } from '../pace';

/** Time that passes only when a test says so. */
export class ManualPace implements Pace {
  time = Date.parse('2027-01-10T09:00:00Z');
  readonly #waiting = new Set<() => void>();
  #waitsToPass = 0;

  /** How many pieces of work are in the middle of a wait. */
  get waiting(): number {
    return this.#waiting.size;
  }

  now(): number {
    return this.time;
  }

  async wait(ms: number, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    // A real wait always yields to the event loop.
    if (this.#waitsToPass-- > 0) await new Promise((resolve) => setTimeout(resolve));
    else await this.#hold(signal);
    signal.throwIfAborted();
    this.time += ms;
  }

  /** Ends the current waits, and lets that many later ones pass too. */
  release(laterWaits = Infinity): void {
    this.#waitsToPass = laterWaits;
    for (const resume of this.#waiting) resume();
  }

  #hold(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const resume = (): void => {
        this.#waiting.delete(resume);
        signal.removeEventListener('abort', resume);
        resolve();
      };
      this.#waiting.add(resume);
      signal.addEventListener('abort', resume);
    });
  }
}
