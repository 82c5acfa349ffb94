import { scalarsOf, startsWithPath, type Path } from './path';

const UNESCAPED = String.raw`[^"\\\0-\x1f]*`;
/** Not the empty string, which often counts as absent. */
const STRING = String.raw`"(?!")${UNESCAPED}(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})${UNESCAPED})*"`;
/** Not so large that it becomes Infinity. */
const NUMBER = String.raw`-?(?:0|[1-9]\d{0,99})(?:\.\d+)?(?:[eE][+-]?\d\d?)?`;
const KINDS = [STRING, NUMBER].map((source) => ({ source, whole: new RegExp(`^${source}$`) }));

/** A longer pattern takes more time to compile than it saves. */
const MAX_SOURCE = 4000;

const literally = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

/**
 * Recognises the JSON texts that differ from a sample only in some of its strings and numbers. A text that fits is valid
 * JSON with the sample's structure, and matching it is several times faster than parsing it.
 */
export class Template {
  readonly #pattern: RegExp;
  readonly #around: [before: string, after: string] | undefined;

  private constructor(source: string, around: [string, string] | undefined) {
    this.#pattern = new RegExp(`^${source}$`);
    this.#around = around;
  }

  /** Values at or under the `free` paths may differ. So may the one at `kept`, which `match` returns. */
  static of(sample: string, free: Path[], kept?: Path): Template | undefined {
    let [source, copiedTo] = ['', 0];
    let around: [string, string] | undefined;
    for (const { text, start, path } of scalarsOf(sample)) {
      const isKept = kept?.length === path.length && startsWithPath(path, kept);
      if (!isKept && !free.some((above) => startsWithPath(path, above))) continue;
      const kind = KINDS.find(({ whole }) => whole.test(text))?.source;
      // Under a duplicate key, the kept value might not be the one that counts.
      if (isKept && (around || !kind)) return undefined;
      if (!kind) continue;
      source += literally(sample.slice(copiedTo, start)) + (isKept ? `(${kind})` : kind);
      copiedTo = start + text.length;
      if (isKept) around = [sample.slice(0, start), sample.slice(copiedTo)];
    }
    source += literally(sample.slice(copiedTo));
    return source.length > MAX_SOURCE || (kept && !around) ? undefined : new Template(source, around);
  }

  /** The JSON text of the kept value, or '' if none is kept. Undefined if the text does not fit. */
  match(text: string): string | undefined {
    if (this.#around) return this.#pattern.exec(text)?.[1];
    return this.#pattern.test(text) ? '' : undefined;
  }

  /** The sample, with this JSON text in place of its kept value. */
  with(value: string): string {
    return this.#around!.join(value);
  }
}
