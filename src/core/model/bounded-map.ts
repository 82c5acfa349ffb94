/** A map that forgets what was set longest ago. In a check, what it forgets can only cause a miss. */
export class BoundedMap<Value, Key = string> extends Map<Key, Value> {
  constructor(readonly capacity: number) {
    super();
  }

  override set(key: Key, value: Value): this {
    this.delete(key);
    if (this.size >= this.capacity) this.delete(this.keys().next().value!);
    return super.set(key, value);
  }
}
