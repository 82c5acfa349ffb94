/** A map that forgets what was set longest ago. A check that uses one may miss a fault, but must never invent one. */
export class BoundedMap<Value, Key = string> extends Map<Key, Value> {
  constructor(readonly capacity: number) {
    super();
  }

  override set(key: Key, value: Value): this {
    this.delete(key);
    if (this.size >= this.capacity) {
      // Finding the oldest key means stepping over all deleted ones, so a large map drops many at a time.
      const oldest = this.keys();
      for (let count = 0; count < this.capacity / 64; count++) this.delete(oldest.next().value!);
    }
    return super.set(key, value);
  }
}
