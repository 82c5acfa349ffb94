import { escapeRegExp, findSecrets, type Found } from './find-secrets';
import { fingerprintOf, MAX_FINGERPRINTS, NO_NUMBERS, type Numbering } from './numbering';
import { isStandIn, STAND_IN, standInFor } from './stand-ins';

/** What the user wants masked besides. */
export interface MaskMore {
  keys?: string[] | undefined;
  values?: string[] | undefined;
}

export interface Masked {
  standIn: string;
  /** The header, parameter or key under which it was first seen. */
  name: string;
  count: number;
}

export interface Span extends Found {
  standIn: string;
}

/** A shorter value would be found where it is not meant, so it is masked only under its name. */
export const MIN_KNOWN_LENGTH = 6;
const MIN_GUESSED_LENGTH = 12;
const MAX_KNOWN = 3000;
/** In a payload these often name a product, a file or a conversation. */
const AMBIGUOUS_NAME = /^(key|code|sid|session[-_]?id)$/i;

const latin1 = new TextDecoder('latin1');

/** Bytes as one character each, so that a place in the text is a place in the bytes. */
export const asCharacters = (bytes: Uint8Array): string => latin1.decode(bytes);

/** Gives each secret its stand-in, and finds one that it has seen wherever it turns up again. */
export class Secrets {
  readonly keys: string[];
  readonly #standIns = new Map<string, string>();
  /** By stand-in, those that were masked before too. */
  readonly #masked = new Map<string, Masked>();
  /** Each spelling, with its value and name. */
  readonly #known = new Map<string, [value: string, name: string]>();
  #pattern: RegExp | undefined;
  readonly #earlier: Map<number | undefined, number>;
  #given: Numbering['given'];
  #highestSeen: number;
  #count: number;

  constructor({ keys = [], values = [] }: MaskMore = {}, { count, given }: Numbering = NO_NUMBERS) {
    this.#count = this.#highestSeen = count;
    this.#given = given;
    this.#earlier = new Map(given);
    this.keys = keys.map((key) => key.toLowerCase());
    for (const value of values) this.learn(value, 'your value', 1);
  }

  get masked(): Masked[] {
    return [...this.#masked.values()];
  }

  get numbering(): Numbering {
    return { count: this.#count, given: this.#given };
  }

  get knownValues(): string[] {
    return [...new Set(Array.from(this.#known.values(), ([value]) => value))];
  }

  /** Keeps what it has learned, for a second pass in which no number is one that the capture holds already. */
  restartNumbering(): void {
    this.#standIns.clear();
    this.#masked.clear();
    this.#count = this.#highestSeen;
  }

  learn(value: string, name: string, minLength = MIN_KNOWN_LENGTH): void {
    if (value.length < minLength || isStandIn(value) || this.#known.has(value)) return;
    const bytes = new TextEncoder().encode(value);
    const json = JSON.stringify(value).slice(1, -1);
    const spellings = [
      value,
      asCharacters(bytes),
      json,
      json.replaceAll('/', '\\/'),
      encodeURIComponent(new TextDecoder().decode(bytes)),
    ];
    for (const spelling of spellings) this.#known.set(spelling, [value, name]);
    for (const oldest of this.#known.keys())
      if (this.#known.size <= MAX_KNOWN || !this.#known.delete(oldest)) break;
    this.#pattern = undefined;
  }

  standIn(spelling: string, name: string): string {
    const [value, firstName] = this.#known.get(spelling) ?? [spelling, name];
    const standIn = isStandIn(value) ? this.#notice(value) : this.#standInOf(value);
    const listed = standIn.replace(/(?<=\d)\*+$/, '');
    const masked = this.#masked.get(listed) ?? { standIn: listed, name: firstName, count: 0 };
    this.#masked.set(listed, masked);
    masked.count++;
    return standIn;
  }

  /** In order, and none inside another. Those that end by `seenUpTo` were given before. */
  spansIn(text: string, seenUpTo = 0): Span[] {
    const named = [...findSecrets(this.#notice(text), this.keys)].filter(({ value }) => value !== '');
    for (const { value, name, isNumber } of named)
      if (!isNumber && !AMBIGUOUS_NAME.test(name)) this.learn(value, name, MIN_GUESSED_LENGTH);
    const spans: Span[] = [];
    let end = 0;
    for (const found of [...named, ...this.#findKnown(text)].sort(
      (a, b) => a.start - b.start || b.value.length - a.value.length,
    )) {
      if (found.start < end) continue;
      end = found.start + found.value.length;
      if (end > seenUpTo)
        spans.push({ ...found, standIn: found.isNumber ? '0' : this.standIn(found.value, found.name) });
    }
    return spans;
  }

  text(text: string): string {
    let [result, end] = ['', 0];
    for (const { start, value, standIn } of this.spansIn(text)) {
      result += text.slice(end, start) + standIn;
      end = start + value.length;
    }
    return result + text.slice(end);
  }

  #standInOf(value: string): string {
    if (!this.#standIns.has(value)) {
      const print = fingerprintOf(value);
      const number = this.#earlier.get(print) ?? ++this.#count;
      if (print !== undefined && !this.#earlier.has(print) && this.#given.length < MAX_FINGERPRINTS)
        this.#given = [...this.#given, [print, number]];
      this.#standIns.set(value, standInFor(number));
    }
    return this.#standIns.get(value)!;
  }

  *#findKnown(text: string): Generator<Found> {
    if (this.#known.size === 0) return;
    this.#pattern ??= new RegExp(
      [...this.#known.keys()]
        .sort((a, b) => b.length - a.length)
        .map(escapeRegExp)
        .join('|'),
      'g',
    );
    for (const { 0: value, index: start } of text.matchAll(this.#pattern)) {
      if (!/^\d+$/.test(value)) yield { start, value, name: '' };
      else if (!/[\d.]/.test(text.charAt(start - 1)) && !/\d/.test(text.charAt(start + value.length))) {
        yield {
          start,
          value,
          name: '',
          isNumber: /["\]}]\s*[:,]\s*$|\[\s*$/.test(text.slice(Math.max(start - 20, 0), start)),
        };
      }
    }
  }

  #notice(text: string): string {
    for (const [, number] of text.matchAll(STAND_IN))
      this.#highestSeen = Math.max(this.#highestSeen, Number(number));
    this.#count = Math.max(this.#count, this.#highestSeen);
    return text;
  }
}
