/** Row numbers in rising order, at four bytes each. */
export class RowList {
  #rows = new Uint32Array(8);
  length = 0;

  at(position: number): number {
    return this.#rows[position]!;
  }

  push(row: number): void {
    if (this.length === this.#rows.length) {
      const larger = new Uint32Array(this.length * 2);
      larger.set(this.#rows);
      this.#rows = larger;
    }
    this.#rows[this.length++] = row;
  }

  /** How many of them come before a row. */
  countBefore(row: number): number {
    let [low, high] = [0, this.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#rows[middle]! < row) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  has(row: number): boolean {
    const position = this.countBefore(row);
    return position < this.length && this.#rows[position] === row;
  }
}
