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

const NOTHING_KEPT: string[] = [];

const literally = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

const TIME_OF_DAY = String.raw`T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,9})?`;

/** The date and the zone stay as they are, so the times that fit are all valid, or none is. */
const sameDayAs = (time: string): string =>
  time.split(new RegExp(TIME_OF_DAY)).map(literally).join(TIME_OF_DAY);

/** Where a text may differ from a template's sample. */
interface Blanks {
  /** These may be other values of their type. */
  free?: Path[];
  /** So may these, which `match` returns. */
  kept?: Path[];
  /** Timestamps, which may be other times of the same day. */
  times?: Path[];
}

/**
 * Recognises the JSON texts that differ from a sample only in certain values. A text that fits is valid JSON, and
 * matching it is several times faster than parsing it.
 */
export class Template {
  readonly #pattern: RegExp;
  /** The pattern's group for each kept value. */
  readonly #groups: number[];

  private constructor(source: string, groups: number[]) {
    this.#pattern = new RegExp(`^${source}$`);
    this.#groups = groups;
  }

  static of(sample: string, { free = [], kept = [], times = [] }: Blanks): Template | undefined {
    if (sample.length > MAX_TEXT) return undefined;
    let [source, copiedTo, groupCount] = ['', 0, 0];
    const groups = kept.map(() => 0);
    for (const { start, path } of valuesOf(sample)) {
      const isHere = (other: Path): boolean =>
        other.length === path.length && other.every((step, index) => step === path[index]);
      const [keptIndex, isTime] = [kept.findIndex(isHere), times.some(isHere)];
      const isKept = keptIndex >= 0;
      if (!isKept && !isTime && !free.some(isHere)) continue;
      const text = sample.slice(start, endOfValue(sample, start));
      const kind = isTime ? sameDayAs(text) : kindOf(text);
      // Under a duplicate key, the kept value might not be the one that counts.
      if (isKept && (groups[keptIndex] || !kind)) return undefined;
      if (!kind) continue;
      source += literally(sample.slice(copiedTo, start)) + (isKept ? `(${kind})` : kind);
      copiedTo = start + text.length;
      if (isKept) groups[keptIndex] = ++groupCount;
    }
    source += literally(sample.slice(copiedTo));
    return source.length > MAX_SOURCE || groups.includes(0) ? undefined : new Template(source, groups);
  }

  /** The JSON text of each kept value. Undefined if the text does not fit. */
  match(text: string): string[] | undefined {
    if (text.length > MAX_TEXT) return undefined;
    if (this.#groups.length === 0) return this.#pattern.test(text) ? NOTHING_KEPT : undefined;
    const found = this.#pattern.exec(text);
    return found ? this.#groups.map((group) => found[group]!) : undefined;
  }
}
