/** State that is made when it is first asked for, and goes with its owner. */
export function stateBy<Owner extends object, State>(create: () => State): (owner: Owner) => State {
  const states = new WeakMap<Owner, State>();
  return (owner) => states.get(owner) ?? states.set(owner, create()).get(owner)!;
}

const GENERATION = 4096;

/** A map that forgets its older half at once, which unlike one entry at a time is cheap enough for a flood. */
export class Generations<Key, Value> {
  #young = new Map<Key, Value>();
  #old = new Map<Key, Value>();

  get(key: Key): Value | undefined {
    return this.#young.get(key) ?? this.#old.get(key);
  }

  set(key: Key, value: Value): void {
    if (this.#young.size >= GENERATION) [this.#old, this.#young] = [this.#young, new Map()];
    this.#young.set(key, value);
  }
}
