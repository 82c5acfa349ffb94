/**
 * A map for keys that count up, such as rows and exchange ids. With an entry for every call, a hash table takes five
 * times the memory of an array, and each lookup misses the processor's cache.
 */
export class IndexMap<Value extends {}> {
  readonly #values: Value[] = [];

  get(index: number | undefined): Value | undefined {
    return index === undefined ? undefined : this.#values[index];
  }

  has(index: number): boolean {
    return this.#values[index] !== undefined;
  }

  set(index: number, value: Value): void {
    this.#values[index] = value;
  }

  /** In the order of their keys. */
  values(): Value[] {
    return Object.values(this.#values);
  }
}
