import type { Side } from '../../../capture/records';
import { Distribution, type Spread } from './distribution';

export interface Figures {
  count: number;
  errors: number;
  duration: Spread | undefined;
  firstEvent: Spread | undefined;
  gap: Spread | undefined;
  /** Both include their framing. */
  sent: number;
  received: number;
  framing: number;
  /** The request of the slowest that was timed, or else of the first. */
  row: number | undefined;
}

/** The running figures of one line of the statistics. */
export class Tally {
  count = 0;
  errors = 0;
  readonly firstEvents = new Distribution();
  readonly gaps = new Distribution();
  readonly #durations = new Distribution();
  readonly #bytes = { client: 0, server: 0, framing: 0 };
  #slowest = -1;
  #row: number | undefined;

  begin(row: number): void {
    this.count++;
    this.#row ??= row;
  }

  time(milliseconds: number, row: number): void {
    this.#durations.add(milliseconds);
    if (milliseconds > this.#slowest) [this.#slowest, this.#row] = [milliseconds, row];
  }

  weigh(from: Side, payload: number, framing: number): void {
    this.#bytes[from] += payload + framing;
    this.#bytes.framing += framing;
  }

  get figures(): Figures {
    const { client: sent, server: received, framing } = this.#bytes;
    return {
      count: this.count,
      errors: this.errors,
      duration: this.#durations.spread,
      firstEvent: this.firstEvents.spread,
      gap: this.gaps.spread,
      sent,
      received,
      framing,
      row: this.#row,
    };
  }
}
