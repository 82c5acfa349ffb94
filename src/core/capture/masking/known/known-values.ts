import { detached } from '../../../json/values';
import { textsInBase64 } from '../base64-texts';
import type { Found } from '../rules/found';
import { anyOf, backslashesBefore, isWordStart, matchAt, raw, sequence, sticky } from '../rules/patterns';
import { isStandIn, NUMBER_STAND_IN } from '../stand-ins';
import { spellingsOf } from './spellings';
import { placesOf, ValueIndex } from './value-index';

/**
 * Where a value was learned: `named` is one that the user asked to have masked, `given` is one of their credentials,
 * `header` and `cookie` were seen in traffic, and `guessed` is one that the rules found in a payload.
 */
export type Source = 'named' | 'given' | 'header' | 'cookie' | 'guessed';

const [SHORT, LONG] = [6, 12];
/** A shorter value would be found where it is not meant, so it is masked only under its name. */
const MIN_LENGTH: Record<Source, number> = {
  named: 1,
  given: 3,
  header: SHORT,
  cookie: LONG,
  guessed: SHORT,
};
/** A longer value counts as several towards the capacity. */
const USUAL_LENGTH = 200;
/** Copying more for another thread would cost about as much as it saves. */
const MAX_COPIED = 2000;
/** A one-word password such as `swordfish`, but not a word such as `postgres` that is common in other text too. */
const UNUSUAL_WORD = /^(?!.*(?:pass|secret|postgres|mariadb|rabbitmq|example|default))[a-z]{7,}$/i;
const PHRASE_OR_DATE = /^[a-z]{1,9}[ .][a-z]{1,9}$|^[\d.-]{1,11}$/i;
/** A value such as `text`, `tools/list` or `2.0`, which the protocol itself might use. */
const ONE_TERM = /^(?=.{0,16}$)(?:[a-z]+(?:[-_/][a-z]+)?|[\d.-]{1,10})$/i;
const PROTOCOL_KEY = anyOf(
  'jsonrpc|id|method|type|kind|state|status|role|level|mode|action|code|resultType|mimeType|protocolVersion',
);
/** Matches where masking would make a message unreadable. */
const PROTOCOL_TERM = sticky(
  anyOf(
    /(?<="[\w./$-]{0,40})[\w./-]{1,60}\\*"\s?:/, // a JSON key
    /\w+:\/\//, // a URL's scheme
    /(?<=":\s?|[[,]\s?)(?:true|false|null)\s*[,}\]]/,
    /(?<=^|\n)(?:data|event|id|retry):/, // the name of an SSE field
    /(?<=(?:^|\n)(?:event|id): ?)/, // an SSE event's type or id
    raw`(?<="${PROTOCOL_KEY}"\s?:\s?"?[\w./-]{0,40})[\w./-]{1,60}["\s,}](?<!"\w+ )`, // "type": "text"
  ),
);
const JSON_NUMBER = sticky(
  sequence(
    /(?<=["\]}]\s{0,20}[:,]\s{0,20}|\[\s{0,20}|[[,]\s?\d{1,20},\s?)/, // after a key, or in a list
    /\d+\s*(?:[,}\]]|\\n|$)/,
  ),
);
/** Captures the start of a token that an ellipsis cuts short. That comes first, since it is quick to search for. */
const CLIPPED = /…(?<=(?<![\w+/=.~-])([\w+/=.~-]{12,400})…)/g;

/** A session id or a mirrored argument is secret, but not a credential: a call needs it to go on after a reload. */
export const isCredentialName = (name: string): boolean => !/^(mcp-)?session[-_]?id$|^mcp-param-/i.test(name);

interface Known {
  value: string;
  name: string;
  isCredential: boolean;
  /** The user asked for it, so it is masked wherever it stands. */
  isNamed?: boolean;
}

/** What another thread needs to find the same values, by spelling. */
export type KnownCopy = Record<'permanent' | 'recent', [spelling: string, Known][]>;

/** Remembers the secrets that were given or found once, and finds them again wherever else they turn up. */
export class KnownValues {
  #learned = 0;
  readonly #capacity: number;
  readonly #inherited: KnownValues | undefined;
  /** The user's own values, by spelling. They are few, and are never dropped. */
  readonly #permanent = new Map<string, Known>();
  /** The values seen in traffic, by spelling, the latest last. */
  #recent = new Map<string, Known>();
  #load = 0;
  #short = new ValueIndex(SHORT);
  #long = new ValueIndex(LONG);

  constructor(capacity: number, inherited?: KnownValues) {
    this.#capacity = capacity;
    this.#inherited = inherited;
  }

  /** How many values it has learned or inherited. When this grows, what was masked earlier may hold one more secret. */
  get learned(): number {
    return this.#learned + (this.#inherited?.learned ?? 0);
  }

  isCredential(value: string): boolean {
    return !!(this.#get(value)?.isCredential || this.#inherited?.isCredential(value));
  }

  learn(value: string, name: string, source: Source): void {
    const isUsers = source === 'named' || source === 'given';
    if (value.length < MIN_LENGTH[source] || this.#permanent.has(value) || isStandIn(value)) return;
    const isCredential = source !== 'guessed' && isCredentialName(name);
    const seen = this.#recent.get(value);
    if (seen) seen.isCredential ||= isCredential;
    // These are secrets even if they look like a word or a date.
    const isSure =
      isUsers ||
      (source === 'header' && /authorization|api-?key/i.test(name)) ||
      (/passw/i.test(name) && UNUSUAL_WORD.test(value));
    if ((seen && !isUsers) || (!isSure && (ONE_TERM.test(value) || PHRASE_OR_DATE.test(value)))) return;
    this.#learned++;
    const known = { value: detached(value), name: detached(name), isCredential, isNamed: source === 'named' };
    for (const spelling of spellingsOf(known.value)) {
      if (isUsers) this.#permanent.set(spelling, known);
      else if (!this.#recent.has(spelling)) this.#add(spelling, known);
    }
    if (source === 'given') this.#learnPasswordIn(value, name);
    if (this.#load > this.#capacity) this.#forgetOlderHalf();
  }

  copy(): KnownCopy | undefined {
    if (this.#inherited || this.#load > MAX_COPIED) return undefined;
    return { permanent: [...this.#permanent], recent: [...this.#recent] };
  }

  adopt({ permanent, recent }: KnownCopy): void {
    for (const [spelling, known] of permanent) this.#permanent.set(spelling, known);
    for (const [spelling, known] of recent) this.#add(spelling, known);
  }

  findIn(text: string): Found[] {
    const places = [
      ...this.#long.findIn(text),
      ...this.#short.findIn(text),
      ...placesOf(this.#permanent.keys(), text),
    ];
    const found = this.#inherited?.findIn(text) ?? [];
    for (const [start, value] of places) {
      const known = this.#get(value)!;
      if (!standsAlone(text, start, value, known)) continue;
      const isNumber = /^\d+$/.test(value) && matchAt(JSON_NUMBER, text, start) !== null;
      // Its stand-in would be a plain zero, which could be sent unnoticed.
      if (isNumber && value.length < NUMBER_STAND_IN.length && !known.isNamed) continue;
      found.push({ start, value, name: known.name, spelled: known.value, isNumber });
    }
    return text.includes('…') ? [...found, ...this.#clippedIn(text)] : found;
  }

  /** Basic authentication sends `user:password` as base64, and a server may repeat the password alone. */
  #learnPasswordIn(value: string, name: string): void {
    if (!/^(?:(?:proxy-)?authorization|(?:client_)?credentials)$/i.test(name)) return;
    // The prefix is twelve spaces, which make a short value long enough to be decoded.
    const [pair] = textsInBase64(`ICAgICAgICAgICAg${value}`);
    const bytes = Uint8Array.from(pair?.decoded ?? '', (byte) => byte.charCodeAt(0));
    const decoded = new TextDecoder().decode(bytes).trim();
    const [, user = '', password] = /^([^:\uFFFD]*):([^\uFFFD]*)$/.exec(decoded) ?? [];
    this.learn(password || user, 'password', 'given');
  }

  /** A message of our own may quote the start of a secret, and cut it short. */
  *#clippedIn(text: string): Generator<Found> {
    for (const { 1: clipped = '', index: end } of text.matchAll(CLIPPED)) {
      const starts = [0, ...Array.from(clipped.matchAll(/[=/]/g), (match) => match.index + 1).slice(0, 8)];
      for (const start of starts) {
        const value = clipped.slice(start);
        if (value.length < LONG) break;
        const spellings = [
          ...this.#permanent.keys(),
          ...this.#long.startingWith(value.slice(0, LONG)).slice(0, 1000),
        ];
        const whole = spellings.find((spelling) => spelling.startsWith(value));
        const known = whole && this.#get(whole);
        if (known) yield { start: end - value.length, value, name: known.name, spelled: known.value };
      }
    }
  }

  #get(spelling: string): Known | undefined {
    return this.#permanent.get(spelling) ?? this.#recent.get(spelling);
  }

  #add(spelling: string, known: Known): void {
    this.#recent.set(spelling, known);
    this.#load += Math.ceil(spelling.length / USUAL_LENGTH);
    (spelling.length < LONG ? this.#short : this.#long).add(spelling);
  }

  #forgetOlderHalf(): void {
    const kept = [...this.#recent].slice(Math.ceil(this.#recent.size / 2));
    [this.#recent, this.#load] = [new Map(), 0];
    [this.#short, this.#long] = [new ValueIndex(SHORT), new ValueIndex(LONG)];
    for (const [spelling, known] of kept) this.#add(spelling, known);
  }
}

/** A short or plain value counts only as a whole word, and not where the protocol itself says it. */
function standsAlone(text: string, start: number, value: string, { isNamed }: Known): boolean {
  // Its first letter belongs to an escape.
  if (backslashesBefore(text, start) % 2 === 1 && /^[nrtbfu"/\\]/.test(value)) return false;
  const [isTerm, end] = [ONE_TERM.test(value), start + value.length];
  if (/^\d+$/.test(value) && /[\d.]/.test(text.charAt(start - 1))) return false;
  if (/^\d+$/.test(value) && /^\.?\d/.test(text.slice(end, end + 2))) return false;
  if (isNamed || (!isTerm && value.length >= 8)) return true;
  if (!isWordStart(text, start) || /[A-Za-z\d]/.test(text.charAt(end))) return false;
  return !isTerm || !matchAt(PROTOCOL_TERM, text, start);
}
