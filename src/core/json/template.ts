import { valuesOf, type Path } from './path';
import { endOfValue } from './scan';

const UNESCAPED = String.raw`[^"\\\0-\x1f]*`;
const STRING = String.raw`"${UNESCAPED}(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})${UNESCAPED})*"`;
/** Not so large that it becomes Infinity. */
const NUMBER = String.raw`-?(?:0|[1-9]\d{0,99})(?:\.\d+)?(?:[eE][+-]?\d\d?)?`;

/** Python writes a space after each comma and colon. */
const container = (open: string, item: string, close: string): string =>
  `\\${open}(?:${item}(?:, ?(?!\\${close})|(?=\\${close})))*\\${close}`;
const arrayOf = (value: string): string => container('[', value, ']');
const objectOf = (value: string): string => container('{', `${STRING}: ?${value}`, '}');

function anyValue(depth: number): string {
  const containers = depth > 0 ? [arrayOf, objectOf].map((of) => of(anyValue(depth - 1))) : [];
  return `(?:${[STRING, NUMBER, 'true|false|null', ...containers].join('|')})`;
}

/** What a value may be replaced by: the first of these that it is itself. The empty string often counts as absent. */
const KINDS = [
  `(?!"")${STRING}`,
  NUMBER,
  ...[0, 1, 2].map(anyValue).flatMap((value) => [arrayOf(value), objectOf(value)]),
];
const wholes: RegExp[] = [];

const kindOf = (value: string): string | undefined =>
  KINDS.find((kind, index) => (wholes[index] ??= new RegExp(`^${kind}$`)).test(value));

/** A longer pattern takes more time to compile than it saves. */
const MAX_SOURCE = 8000;
/** Each escape or item takes room on the pattern's stack, which a few million overflow. */
const MAX_TEXT = 100_000;

const literally = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

/**
 * Recognises the JSON texts that differ from a sample only in certain values. A text that fits is valid JSON, and
 * matching it is several times faster than parsing it.
 */
export class Template {
  readonly #pattern: RegExp;
  readonly #around: [before: string, after: string] | undefined;

  private constructor(source: string, around: [string, string] | undefined) {
    this.#pattern = new RegExp(`^${source}$`);
    this.#around = around;
  }

  /** The values at the `free` paths may be others of their type. So may the one at `kept`, which `match` returns. */
  static of(sample: string, free: Path[], kept?: Path): Template | undefined {
    if (sample.length > MAX_TEXT) return undefined;
    let [source, copiedTo] = ['', 0];
    let around: [string, string] | undefined;
    for (const { start, path } of valuesOf(sample)) {
      const isHere = (other?: Path): boolean =>
        other?.length === path.length && other.every((step, index) => step === path[index]);
      const isKept = isHere(kept);
      if (!isKept && !free.some(isHere)) continue;
      const text = sample.slice(start, endOfValue(sample, start));
      const kind = kindOf(text);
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
    if (text.length > MAX_TEXT) return undefined;
    if (this.#around) return this.#pattern.exec(text)?.[1];
    return this.#pattern.test(text) ? '' : undefined;
  }

  /** The sample, with this JSON text in place of its kept value. */
  with(value: string): string {
    return this.#around!.join(value);
  }

  /** The same for each of several values, with commas between. */
  withEach(values: string[]): string {
    const [before, after] = this.#around!;
    return before + values.join(`${after},${before}`) + after;
  }
}
