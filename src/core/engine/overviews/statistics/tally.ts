import type { Side } from '../../../capture/records';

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

  addBytes(from: Side, payload: number, framing: number): void {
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

export interface Spread {
  count: number;
  p50: number;
  p95: number;
  max: number;
}

/** To 0.1 ms, as fine as a page's clock, and from 100 ms on to three digits. */
function tenthsOf(milliseconds: number): number {
  const tenths = Math.round(milliseconds * 10);
  if (tenths < 1000) return tenths;
  const unit = 10 ** (Math.floor(Math.log10(tenths)) - 2);
  return Math.round(tenths / unit) * unit;
}

/** Counts rounded times, so that a million of them take no more room than a few thousand. */
export class Distribution {
  readonly #counts = new Map<number, number>();
  #count = 0;
  #spread: Spread | undefined;

  add(milliseconds: number): void {
    const tenths = tenthsOf(milliseconds);
    this.#counts.set(tenths, (this.#counts.get(tenths) ?? 0) + 1);
    this.#count++;
    this.#spread = undefined;
  }

  /** By nearest rank, so each figure is a time that was seen. */
  get spread(): Spread | undefined {
    if (this.#spread || this.#count === 0) return this.#spread;
    const values = Float64Array.from(this.#counts.keys()).sort();
    const at = (percent: number): number => {
      let rank = Math.ceil((this.#count * percent) / 100);
      return values.find((value) => (rank -= this.#counts.get(value)!) <= 0)! / 10;
    };
    return (this.#spread = { count: this.#count, p50: at(50), p95: at(95), max: values.at(-1)! / 10 });
  }
}
