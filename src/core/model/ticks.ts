const MAX_TICKS = 240;

/** The times of an operation's events, thinned out evenly so that a flood costs no more than a trickle. */
export class Ticks {
  #times: number[] = [];
  #spacing = 1;

  get times(): number[] {
    return this.#times;
  }

  add(at: number): void {
    if (at - (this.#times.at(-1) ?? -Infinity) < this.#spacing) return;
    this.#times.push(at);
    if (this.#times.length <= MAX_TICKS) return;
    const times = this.#times;
    this.#times = [];
    this.#spacing *= 2;
    for (const time of times) this.add(time);
  }
}
