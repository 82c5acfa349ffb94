/** A map that forgets what was set longest ago. Whatever is forgotten can only cause a miss. */
export class Recent<Value> extends Map<string, Value> {
  constructor(readonly capacity: number) {
    super();
  }

  override set(key: string, value: Value): this {
    this.delete(key);
    if (this.size >= this.capacity) this.delete(this.keys().next().value!);
    return super.set(key, value);
  }
}
