import { countBefore } from '../../capture/count-before';

/** Row numbers in any order, at one bit for each row up to the highest. */
export class RowSet {
  #words = new Int32Array(0);

  constructor(rows: Iterable<number> = []) {
    for (const row of rows) this.add(row);
  }

  add(row: number): void {
    const index = row >>> 5;
    if (index >= this.#words.length) this.#grow(Math.ceil((index + 1) * 1.5));
    this.#words[index]! |= 1 << row;
  }

  addAll(other: RowSet): void {
    const words = other.#words;
    if (words.length > this.#words.length) this.#grow(words.length);
    for (let i = 0; i < words.length; i++) this.#words[i]! |= words[i]!;
  }

  has(row: number): boolean {
    return (this.#word(row >>> 5) & (1 << row)) !== 0;
  }

  /** Its rows in rising order, from `first` to `last` inclusive. */
  *between(first: number, last: number): Generator<number> {
    for (let row = first; row <= last; row++) {
      if (this.#word(row >>> 5) === 0) row |= 31;
      else if (this.has(row)) yield row;
    }
  }

  /** The lowest row that only one of the two has, or Infinity. */
  firstDifference(other: RowSet): number {
    const length = Math.max(this.#words.length, other.#words.length);
    for (let i = 0; i < length; i++) {
      const bits = this.#word(i) ^ other.#word(i);
      if (bits !== 0) return i * 32 + 31 - Math.clz32(bits & -bits);
    }
    return Infinity;
  }

  #word(index: number): number {
    return index < this.#words.length ? this.#words[index]! : 0;
  }

  #grow(length: number): void {
    const larger = new Int32Array(length);
    larger.set(this.#words);
    this.#words = larger;
  }
}

/** Row numbers in rising order, at four bytes each. */
export class RowList {
  #rows = new Uint32Array(8);
  length = 0;

  at(position: number): number {
    return this.#rows[position]!;
  }

  /** A view of them as they are now. */
  get values(): Uint32Array {
    return this.#rows.subarray(0, this.length);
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
    return countBefore(this.values, (other) => other >= row);
  }

  has(row: number): boolean {
    const position = this.countBefore(row);
    return position < this.length && this.#rows[position] === row;
  }
}
