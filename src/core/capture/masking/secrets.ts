import { findSecrets, type Found } from './find-secrets';
import { KnownValues } from './known-values';
import { fingerprintOf, MAX_FINGERPRINTS, NO_NUMBERS, type Numbering } from './numbering';
import { isStandIn, NUMBER_STAND_IN, STAND_IN, standInFor } from './stand-ins';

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

interface Span extends Found {
  standIn: string;
  /** The value, where this is another spelling of it. */
  spelled?: string;
}

/** `credentials` leaves payload values and session ids as they are, for a store that ends with the tab. */
export type Scope = 'all' | 'credentials';

/** In a payload these often name a product, a file or a conversation. */
const AMBIGUOUS_NAME = /^(key|code|sid|session[-_]?id)$/i;

/** Gives each secret its stand-in, and finds one that it has seen wherever it turns up again. */
export class Secrets {
  readonly keys: string[];
  readonly #standIns = new Map<string, string>();
  /** By stand-in, those that were masked before too. */
  readonly #masked = new Map<string, Masked>();
  readonly known = new KnownValues();
  readonly #earlier: Map<number | undefined, number>;
  #given: Numbering['given'];
  #highestSeen: number;
  #count: number;

  constructor({ keys = [], values = [] }: MaskMore = {}, { count, given }: Numbering = NO_NUMBERS) {
    this.#count = this.#highestSeen = count;
    this.#given = given;
    this.#earlier = new Map(given);
    this.keys = keys.map((key) => key.toLowerCase());
    for (const value of values) this.known.learn(value, 'your value', 'named');
  }

  get masked(): Masked[] {
    return [...this.#masked.values()];
  }

  get numbering(): Numbering {
    return { count: this.#count, given: this.#given };
  }

  /** Keeps what it has learned, for a second pass in which no number is one that the capture holds already. */
  restartNumbering(): void {
    this.#standIns.clear();
    this.#masked.clear();
    this.#count = this.#highestSeen;
  }

  standIn(value: string, name: string): string {
    const standIn = isStandIn(value) ? this.#notice(value) : this.#standInOf(value);
    const listed = standIn.replace(/(?<=\d)\*+$/, '');
    const masked = this.#masked.get(listed) ?? { standIn: listed, name, count: 0 };
    this.#masked.set(listed, masked);
    masked.count++;
    return standIn;
  }

  /** In order, and none inside another. Those that end by `seenUpTo` were given before. */
  spansIn(text: string, seenUpTo = 0): Span[] {
    const named = [...findSecrets(this.#notice(text), this.keys)].filter(({ value }) => value !== '');
    for (const { value, name, isNumber } of named)
      if (!isNumber && !AMBIGUOUS_NAME.test(name)) this.known.learn(value, name, 'guessed');
    // Where the two agree, the known one comes first, since it knows which value is being spelled.
    const candidates: (Found & { spelled?: string })[] = [...this.known.findIn(text), ...named];
    const spans: Span[] = [];
    let end = 0;
    for (const found of candidates.sort((a, b) => a.start - b.start || b.value.length - a.value.length)) {
      if (found.start < end) continue;
      end = found.start + found.value.length;
      if (end > seenUpTo)
        spans.push({
          ...found,
          standIn: found.isNumber ? NUMBER_STAND_IN : this.standIn(found.spelled ?? found.value, found.name),
        });
    }
    return spans;
  }

  /** Whether Wirelens was given the value as a secret, or saw it as a header's credential. */
  isCredential(value: string): boolean {
    return this.known.isCredential(value);
  }

  text(text: string, scope: Scope = 'all'): string {
    let [result, end] = ['', 0];
    for (const { start, value, spelled = value, standIn } of this.spansIn(text)) {
      if (scope === 'credentials' && !this.isCredential(spelled)) continue;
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

  #notice(text: string): string {
    for (const [, number] of text.matchAll(STAND_IN))
      this.#highestSeen = Math.max(this.#highestSeen, Number(number));
    this.#count = Math.max(this.#count, this.#highestSeen);
    return text;
  }
}
