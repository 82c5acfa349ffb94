import { detached } from '../../json/values';
import { placesOfDigits, reencoded, textsInBase64, type Base64Text } from './base64-texts';
import { keyAbove } from './key-above';
import { KnownValues } from './known/known-values';
import { asCharacters, fromCharacters, spellingsOf, unspelled } from './known/spellings';
import { fingerprintOf, MAX_FINGERPRINTS, NO_NUMBERS, type Numbering } from './numbering';
import { findSecrets } from './rules/find-secrets';
import { endOf, replaced, withoutOverlaps, type Found } from './rules/found';
import { unescaped } from './rules/patterns';
import { candidatesIn, type Candidates } from './rules/prefilter';
import {
  fitted,
  isStandIn,
  isTooShortToMark,
  NUMBER_STAND_IN,
  numbersIn,
  standInFor,
  UNNUMBERED,
} from './stand-ins';
import { hasUtf16, narrowed, widened } from './utf-16';

/** Further keys and values that the user wants masked. */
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

/** A secret in a text, and what replaces it. */
export interface Span extends Found {
  standIn: string;
  /** Whether it reaches the end of a text that will continue. It is masked meanwhile, and judged again with the rest. */
  isOpen?: boolean;
  /** It is a whole compressed message, which has another stand-in with each further secret that is found in it. */
  isRewritten?: boolean;
  /** It could not be searched, so it may hold a credential. */
  isUnread?: boolean;
}

/** Which part of a longer text is being searched. */
export interface Window {
  /** Anything that ends by this index was searched before. */
  seenUpTo?: number;
  /** Whether more text will follow. */
  goesOn?: boolean;
  /** The bytes that `asCharacters` made the text from, which are quicker to search. */
  bytes?: Uint8Array;
}

/**
 * `credentials` leaves payload values and session ids as they are, for a store that ends with the tab. `known` applies
 * no rule and learns nothing, for text that has been masked before.
 */
export type Scope = 'all' | 'credentials' | 'known';

const USERS_VALUE = 'your value';
/** In a payload these often name a product, a file or a conversation. */
const AMBIGUOUS_NAME = /^(key|code|sid|session([-_]?id)?)$/i;
/** A value with JSON's punctuation is not searched for elsewhere, where it could match across two strings. */
const LIKE_JSON = /"(?:$|[,:}\]])|(?:^|[{[,:])\\{0,15}"|\\$/;
/** If only this follows a value, such as a full stop or half an escape, the value may not have ended. */
const UNFINISHED = /^[,.)\]}]{0,4} ?\\*(?:u[\da-f]{0,3})?$/i;
/** A longer value is a document, and is masked only under its name. */
const MAX_REPEATED = 16_384;
/** Some secrets are known only by what follows them, such as a closing tag. */
const LOOKAHEAD = 2048;
/** A tap runs for days. Past this many secrets the older half is forgotten, and one that returns gets a new number. */
const CAPACITY = 100_000;
/** Base64 inside base64 is usual in a Kubernetes manifest that is sent as a file. */
const MAX_BASE64_DEPTH = 2;
/** A base64 digit holds three quarters of a byte. This is a little less, to allow for line breaks. */
const BYTES_PER_DIGIT = 0.72;

/** Masks text. It gives each secret a numbered stand-in, and finds it wherever it turns up again. */
export class Secrets {
  readonly keys: string[];
  readonly known: KnownValues;
  /** The keys under which the user's own choices have left a bare `*` or `0`, which does not look like a stand-in. */
  readonly shortStandInKeys = new Set<string>();
  /** Called with every text that is searched, and what was found in it. */
  onSearched: ((text: string, spans: Found[], window: Window, places: Candidates) => void) | undefined;
  readonly #capacity: number;
  /** What has been masked, by value. A value that is a stand-in already stays as it is. */
  #masked = new Map<string, Masked>();
  #load = 0;
  readonly #earlier: Map<number | undefined, number>;
  #given: Numbering['given'];
  #highestSeen: number;
  #count: number;

  constructor(
    { keys = [], values = [] }: MaskMore = {},
    { count, given }: Numbering = NO_NUMBERS,
    { capacity = CAPACITY, inherited }: { capacity?: number; inherited?: KnownValues } = {},
  ) {
    this.#count = this.#highestSeen = count;
    this.#given = given;
    this.#earlier = new Map(given);
    this.#capacity = capacity;
    this.known = new KnownValues(capacity, inherited);
    this.keys = keys.flatMap(spellingsOf).map((key) => key.toLowerCase());
    for (const value of values) this.known.learn(value, USERS_VALUE, 'named');
  }

  get masked(): Masked[] {
    return [...this.#masked.values()];
  }

  get numbering(): Numbering {
    return { count: this.#count, given: this.#given };
  }

  /** Grows whenever it learns a value, or meets a stand-in with a higher number. Either can outdate what it masked. */
  get discoveries(): number {
    return this.known.learned + this.#highestSeen;
  }

  /** Returns a copy that knows the same secrets. What it learns and masks does not affect this one. */
  fork(): Secrets {
    const fork = new Secrets({}, NO_NUMBERS, { inherited: this.known });
    fork.keys.push(...this.keys);
    return fork;
  }

  /** Prepares a second pass, which keeps what was learned and avoids the numbers that the capture holds already. */
  restartNumbering(): void {
    [this.#masked, this.#load] = [new Map(), 0];
    this.#count = this.#highestSeen;
  }

  /** Whether the value is, or holds, something that Wirelens was given as a secret or saw as a header's credential. */
  isCredential(value: string): boolean {
    const { known } = this;
    return (
      known.isCredential(value) || known.findIn(value).some(({ spelled }) => known.isCredential(spelled!))
    );
  }

  /** Returns a secret's stand-in, and counts the occurrence unless an earlier window has. */
  standIn(value: string, name: string, wasCounted = false): string {
    const isMasked = isStandIn(value);
    if (isMasked) this.#noteStandIns(value);
    const key = isMasked ? value.replace(/(?<=[\d~])\*+$/, '') : value;
    const masked = this.#masked.get(key) ?? this.#add(key, name, isMasked);
    if (!wasCounted || masked.count === 0) masked.count++;
    return isMasked ? value : masked.standIn;
  }

  /** Finds the secrets in a text, also in UTF-16 and inside base64. They are in order, and do not overlap. */
  spansIn(text: string, window: Window = {}, scope: Scope = 'all'): Span[] {
    if (!hasUtf16(text)) return this.#search(text, window, scope);
    const { seenUpTo = 0, goesOn = false } = window;
    const narrow = narrowed(text);
    const seen = narrowed(text.slice(0, seenUpTo)).length;
    return widened(this.#search(narrow, { seenUpTo: seen, goesOn }, scope), narrow, text);
  }

  #search(text: string, window: Window, scope: Scope, depth = 0): Span[] {
    const { seenUpTo = 0, goesOn = false } = window;
    const isOpen = (found: Found): boolean =>
      goesOn && text.length - endOf(found) < 24 && UNFINISHED.test(text.slice(endOf(found)));
    const candidates = candidatesIn(text, window.bytes);
    this.#noteStandIns(text);
    // What lies at the start of a window lacks its context, and was judged with the previous window.
    const named = (scope === 'known' ? [] : findSecrets(text, this.keys, candidates)).filter(
      (found) => found.value !== '' && endOf(found) > seenUpTo - LOOKAHEAD,
    );
    for (const found of named) if (!isOpen(found)) this.#learn(found);
    // Known values come first and so win a tie, since they carry the secret that is being spelled.
    const all = [...this.known.findIn(text), ...named].filter(
      ({ value, spelled = value }) => scope !== 'credentials' || this.known.isCredential(spelled),
    );
    const merged = withoutOverlaps(text, all);
    this.onSearched?.(text, merged, window, candidates);
    for (const found of merged) if (isTooShortToMark(found)) this.#noteKeyOf(found, text);
    const spans = merged
      .filter((found) => endOf(found) > seenUpTo - LOOKAHEAD)
      .map((found): Span => {
        const { value, spelled, name, isNumber } = found;
        if (spelled === undefined && isOpen(found) && !isStandIn(value))
          return { ...found, standIn: isNumber ? NUMBER_STAND_IN : UNNUMBERED, isOpen: true };
        if (isNumber) return { ...found, standIn: NUMBER_STAND_IN };
        return { ...found, standIn: this.standIn(spelled ?? value, name, endOf(found) <= seenUpTo) };
      });
    if (depth === MAX_BASE64_DEPTH) return spans;
    const encoded: Span[] = [];
    let next = 0;
    for (const run of textsInBase64(text, candidates)) {
      const end = run.start + run.encoded.length;
      while (next < merged.length && endOf(merged[next]!) <= run.start) next++;
      if (end <= seenUpTo || (merged[next]?.start ?? end) <= run.start) continue;
      const inner = {
        seenUpTo: Math.floor((seenUpTo - run.start) * BYTES_PER_DIGIT),
        goesOn: goesOn && text.length - end < 8,
      };
      for (const span of spansOfRun(run, this.#search(run.decoded, inner, scope, depth + 1)))
        encoded.push(span);
    }
    if (encoded.length === 0) return spans;
    let end = 0;
    return [...spans, ...encoded]
      .sort((a, b) => a.start - b.start)
      .filter((span) => span.start >= end && (end = endOf(span)));
  }

  text(text: string, scope: Scope = 'all'): string {
    return replaced(text, this.spansIn(text, {}, scope), ({ standIn }) => standIn);
  }

  #learn({ value, name, isNumber }: Found): void {
    if (isNumber || value.length > MAX_REPEATED || AMBIGUOUS_NAME.test(name)) return;
    // A short cookie is usually a preference, such as `theme=dark`.
    if (/cookie/i.test(name) && value.length < 12) return;
    // What it says comes first, so that all its spellings get one number.
    for (const form of new Set([unspelled(value), value, unescaped(value)]))
      if (!LIKE_JSON.test(form)) this.known.learn(form, name, 'guessed');
  }

  #noteKeyOf({ name, start }: Found, text: string): void {
    const key = name === USERS_VALUE ? keyAbove(text, start) : this.keys.includes(name.toLowerCase()) && name;
    if (key) this.shortStandInKeys.add(detached(fromCharacters(key)));
  }

  #add(value: string, name: string, isMasked: boolean): Masked {
    if (this.#load > this.#capacity) {
      this.#masked = new Map([...this.#masked].slice(Math.ceil(this.#masked.size / 2)));
      this.#load /= 2;
    }
    const key = detached(value);
    const masked = {
      standIn: isMasked ? key : standInFor(this.#numberOf(key)),
      name: detached(name),
      count: 0,
    };
    this.#masked.set(key, masked);
    this.#load += Math.ceil(key.length / 200);
    return masked;
  }

  #numberOf(value: string): number {
    const print = fingerprintOf(value);
    const number = this.#earlier.get(print) ?? ++this.#count;
    if (print !== undefined && !this.#earlier.has(print) && this.#given.length < MAX_FINGERPRINTS)
      this.#given = [...this.#given, [print, number]];
    return number;
  }

  #noteStandIns(text: string): void {
    for (const number of numbersIn(text)) this.#highestSeen = Math.max(this.#highestSeen, number);
    this.#count = Math.max(this.#count, this.#highestSeen);
  }
}

/** Returns a masked copy of the same length, for bytes that need not be text. */
export function maskBytes(bytes: Uint8Array, secrets: Secrets, scope: Scope = 'all'): Uint8Array {
  return withStandIns(bytes, secrets.spansIn(asCharacters(bytes), { bytes }, scope));
}

export function withStandIns(bytes: Uint8Array, spans: Span[]): Uint8Array {
  const masked = Uint8Array.from(bytes);
  for (const { start, value, standIn } of spans)
    masked.set(
      Array.from(fitted(standIn, value.length), (byte) => byte.charCodeAt(0)),
      start,
    );
  return masked;
}

/** Turns the secrets found in a decoded text into spans of its base64. */
function* spansOfRun(run: Base64Text, inner: Span[]): Generator<Span> {
  const changing = inner.filter(({ value, standIn }) => standIn !== value);
  if (changing.length === 0) return;
  const masked = reencoded(
    run,
    replaced(run.decoded, changing, ({ standIn, value }) => fitted(standIn, value.length)),
  );
  const placeOf = placesOfDigits(run);
  let end = 0;
  for (const { start, value, spelled = value, name, isOpen = false } of changing) {
    const from = Math.max(placeOf(Math.floor((start * 4) / 3)), end);
    end = placeOf(Math.ceil(((start + value.length) * 4) / 3));
    yield {
      start: run.start + from,
      value: run.encoded.slice(from, end),
      standIn: masked.slice(from, end),
      spelled,
      name,
      isOpen,
    };
  }
}
