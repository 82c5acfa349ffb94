import type { Path } from './path';
import { elementsOf, membersOf } from './text';
import { isDeeperThan, MAX_DEPTH, asArray, asNumber, asObject, asString, isObject } from './values';

/**
 * A place in a JSON document of unknown shape. Every step is safe: what is missing or of the wrong
 * type reads as absent. The exact source text of any place is found on demand.
 */
export class Json {
  readonly value: unknown;
  readonly #parent: Json | undefined;
  readonly #key: string | number;
  #text: string | undefined;
  #childTexts: Map<string | number, string> | undefined;

  private constructor(value: unknown, parent: Json | undefined, key: string | number) {
    this.value = value;
    this.#parent = parent;
    this.#key = key;
  }

  /** `value` must be what `text` parses to. */
  static of(value: unknown, text: string): Json {
    const root = new Json(value, undefined, '');
    root.#text = text;
    return root;
  }

  /** For text that is known to be JSON. */
  static parse(text: string): Json {
    return Json.of(JSON.parse(text), text);
  }

  /** Returns undefined if the text is not JSON. Unlike `parseJson`, it spends no time on finding out why. */
  static tryParse(text: string): Json | undefined {
    try {
      return Json.parse(text);
    } catch {
      return undefined;
    }
  }

  get(key: string): Json {
    const member = isObject(this.value) ? this.value[key] : undefined;
    // A parsed object inherits only functions and `__proto__`, and this test is faster than `Object.hasOwn`.
    const isInherited = typeof member === 'function' || member === Object.prototype;
    return new Json(isInherited ? undefined : member, this, key);
  }

  at(step: string | number): Json {
    return typeof step === 'string' ? this.get(step) : new Json(asArray(this.value)[step], this, step);
  }

  /** The keys and indexes that lead here from the top of the document. */
  get path(): Path {
    const steps: Path = [];
    for (let [parent, key] = [this.#parent, this.#key]; parent; [parent, key] = [parent.#parent, parent.#key])
      steps.push(key);
    // The copy has no spare room, which counts where a path is kept for every call.
    return steps.toReversed();
  }

  /** Null counts as absent: many serializers write it for a field that is not set. */
  get exists(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  get string(): string | undefined {
    return asString(this.value);
  }

  get number(): number | undefined {
    return asNumber(this.value);
  }

  get items(): Json[] {
    return asArray(this.value).map((item, index) => new Json(item, this, index));
  }

  /** The items that are strings. */
  get strings(): string[] {
    return asArray(this.value).filter((item) => typeof item === 'string');
  }

  get keys(): string[] {
    return Object.keys(asObject(this.value));
  }

  /** The value, to hand on to code that recurses, such as a worker's postMessage. Absent if nested too deeply. */
  get plain(): unknown {
    return isDeeperThan(MAX_DEPTH, this.value) ? undefined : this.value;
  }

  /** As it was written, digit for digit; empty when absent. */
  get text(): string {
    if (this.value === undefined) return '';
    if (this.#text !== undefined) return this.#text;
    const parent = this.#parent!;
    parent.#childTexts ??= new Map<string | number, string>(
      isObject(parent.value) ? membersOf(parent.text) : elementsOf(parent.text).entries(),
    );
    return (this.#text = parent.#childTexts.get(this.#key) ?? '');
  }
}
