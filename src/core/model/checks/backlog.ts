import type { Steps } from '../../diff/work';

/** A shorter message is checked in a few milliseconds. */
export const LARGE_CHARACTERS = 200_000;
/** What waits keeps its message in memory, parsed. */
const MAX_CHARACTERS = 100_000_000;
const MAX_JOBS = 1000;

/** Does its work at once, or returns the steps that do. */
export type Job = () => Steps | void;

function* stepsOf(job: Job): Steps {
  yield* job() ?? [];
}

/**
 * The checks of large messages that are still to run. Whatever is found meanwhile waits behind them, so findings come in
 * the same order as if nothing had waited.
 */
export class Backlog {
  readonly #jobs: Steps[] = [];
  #characters = 0;
  #isRunning = false;
  #isClosed = false;

  get isBehind(): boolean {
    return this.#jobs.length > 0;
  }

  /** Runs a job now, unless others are before it or its message has so many `characters` that it is better left. */
  add(job: Job, characters = 0): void {
    const waits = this.isBehind || (characters >= LARGE_CHARACTERS && !this.#isClosed);
    if (!waits || this.#isRunning) return this.#run(job);
    this.#jobs.push(stepsOf(job));
    this.#characters += characters;
    if (this.#jobs.length > MAX_JOBS || this.#characters > MAX_CHARACTERS) this.catchUp();
  }

  /** Runs what waits: all of it, unless it must pause. */
  catchUp(mustPause = () => false): void {
    if (!this.isBehind || this.#isRunning) return;
    this.#isRunning = true;
    try {
      do if (this.#jobs[0]!.next().done) this.#jobs.shift();
      while (this.isBehind && !mustPause());
    } finally {
      this.#isRunning = false;
    }
    if (!this.isBehind) this.#characters = 0;
  }

  /** From now on, nothing waits. */
  close(): void {
    this.catchUp();
    this.#isClosed = true;
  }

  #run(job: Job): void {
    const steps = job();
    if (steps) while (!steps.next().done);
  }
}
