import { textsInBase64 } from '../base64-texts';
import type { Found } from '../rules/found';
import { backslashesBefore, isWordStart, matchAt } from '../rules/patterns';
import { isStandIn, NUMBER_STAND_IN } from '../stand-ins';
import { placesOf, ValueIndex } from './value-index';

/** `named` is what the user asked to have masked, `given` their credential, `header` a server's, and `guessed` a payload's. */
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
/** A longer one counts as several towards the capacity. */
const USUAL_LENGTH = 200;
/** A password that is one word, but none that a server has other reasons to say. */
const OWN_WORD = /^(?!.*(?:pass|secret|postgres|mariadb|rabbitmq|example|default))[a-z]{7,}$/i;
const PHRASE_OR_DATE = /^[a-z]{1,9}[ .][a-z]{1,9}$|^[\d.-]{1,11}$/i;
/** It could be a word or a number of the protocol. */
const ONE_TERM = /^(?=.{0,16}$)(?:[a-z]+(?:[-_/][a-z]+)?|[\d.-]{1,10})$/i;
/** A key, a scheme, a JSON literal, an SSE field, or part of a value that readers go by. */
const PROTOCOL_TERM =
  /(?<="[\w./$-]{0,40})[\w./-]{1,60}\\*"\s?:|\w+:\/\/|(?<=":\s?|[[,]\s?)(?:true|false|null)\s*[,}\]]|(?<=^|\n)(?:data|event|id|retry):|(?<=(?:^|\n)(?:event|id): ?)|(?<="(?:jsonrpc|id|method|type|kind|state|status|role|level|mode|action|code|resultType|mimeType|protocolVersion)"\s?:\s?"?[\w./-]{0,40})[\w./-]{1,60}["\s,}](?<!"\w+ )/y;
const BEFORE_NUMBER = /(?<=["\]}]\s{0,20}[:,]\s{0,20}|\[\s{0,20}|[[,]\s?\d{1,20},\s?)\d+\s*(?:[,}\]]|\\n|$)/y;

const latin1 = new TextDecoder('latin1');
const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

/** Bytes as one character each, so that a place in the text is a place in the bytes. */
export function asCharacters(bytes: Uint8Array): string {
  // Several times faster, and the same for ASCII.
  const text = utf8.decode(bytes);
  return text.length === bytes.length && !text.includes('\uFFFD') ? text : latin1.decode(bytes);
}

/** A slice keeps the whole text that it was cut from in memory. This copy does not. */
export const detached = (text: string): string => JSON.parse(JSON.stringify(text)) as string;

/** These headers and parameters hold what work goes on with: a session's id, or a copy of an argument. */
export const isCredentialName = (name: string): boolean => !/^(mcp-)?session[-_]?id$|^mcp-param-/i.test(name);

interface Known {
  value: string;
  name: string;
  isCredential: boolean;
  /** The user asked for it, so it is masked wherever it stands. */
  isNamed?: boolean;
}

/** As servers in various languages write it into JSON, JSON in a string, a URL, a form or HTML. */
export function spellingsOf(value: string): string[] {
  if (/^[\w.-]*$/.test(value)) return [value];
  const bytes = new TextEncoder().encode(value);
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
  const json = inJson(value);
  const hex = (character: string): string => character.charCodeAt(0).toString(16).padStart(4, '0');
  const escaped = [
    json,
    json.replaceAll('/', '\\/'),
    json.replace(/[^ -~]/g, (character) => `\\u${hex(character)}`),
    json.replace(/[<>&]/g, (character) => `\\u${hex(character)}`),
    json.replace(/\\"|[^ -~]|[<>&'+`]/g, (character) => `\\u${hex(character.slice(-1)).toUpperCase()}`),
  ];
  const spellings = [
    value,
    ...escaped,
    ...escaped.map(inJson),
    encodeURIComponent(utf8.decode(bytes)),
    new URLSearchParams({ value }).toString().slice('value='.length),
    value.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'),
  ];
  const inBytes = /[^ -~]/.test(value)
    ? [value, json].map((text) => asCharacters(new TextEncoder().encode(text)))
    : [];
  return [...new Set([...spellings, ...inBytes])];
}

/** Secrets that were given, or seen under a telling name, and are looked for everywhere else. */
export class KnownValues {
  /** How many it has learned. When this grows, what was masked earlier may hold one more secret. */
  learned = 0;
  readonly #capacity: number;
  readonly #inherited: KnownValues | undefined;
  /** By spelling. The user's own are few, and are never dropped. */
  readonly #lasting = new Map<string, Known>();
  /** By spelling, the latest last. */
  #passing = new Map<string, Known>();
  #load = 0;
  #short = new ValueIndex(SHORT);
  #long = new ValueIndex(LONG);

  constructor(capacity: number, inherited?: KnownValues) {
    this.#capacity = capacity;
    this.#inherited = inherited;
  }

  isCredential(value: string): boolean {
    const known = this.#lasting.get(value) ?? this.#passing.get(value);
    return !!(known?.isCredential || this.#inherited?.isCredential(value));
  }

  learn(value: string, name: string, source: Source): void {
    const isUsers = source === 'named' || source === 'given';
    if (value.length < MIN_LENGTH[source] || this.#lasting.has(value) || isStandIn(value)) return;
    const isCredential = source !== 'guessed' && isCredentialName(name);
    const seen = this.#passing.get(value);
    if (seen) seen.isCredential ||= isCredential;
    // A tapped client's token is as sure a secret as the user's own.
    const isSure =
      isUsers ||
      (source === 'header' && /authorization|api-?key/i.test(name)) ||
      (/passw/i.test(name) && OWN_WORD.test(value));
    if ((seen && !isUsers) || (!isSure && (ONE_TERM.test(value) || PHRASE_OR_DATE.test(value)))) return;
    this.learned++;
    const known = { value: detached(value), name: detached(name), isCredential, isNamed: source === 'named' };
    for (const spelling of spellingsOf(known.value)) {
      if (isUsers) this.#lasting.set(spelling, known);
      else if (!this.#passing.has(spelling)) this.#add(spelling, known);
    }
    if (source === 'given') this.#learnPasswordIn(value, name);
    if (this.#load > this.#capacity) this.#forgetOlderHalf();
  }

  findIn(text: string): Found[] {
    const places = [
      ...this.#long.findIn(text),
      ...this.#short.findIn(text),
      ...placesOf(this.#lasting.keys(), text),
    ];
    const found = this.#inherited?.findIn(text) ?? [];
    for (const [start, value] of places) {
      const known = this.#lasting.get(value) ?? this.#passing.get(value)!;
      if (!standsAlone(text, start, value, known)) continue;
      const isNumber = /^\d+$/.test(value) && matchAt(BEFORE_NUMBER, text, start) !== null;
      // Its stand-in would be a plain zero, which could be sent unnoticed.
      if (isNumber && value.length < NUMBER_STAND_IN.length && !known.isNamed) continue;
      found.push({ start, value, name: known.name, spelled: known.value, isNumber });
    }
    return text.includes('…') ? [...found, ...this.#clippedIn(text)] : found;
  }

  /** Basic authentication sends `user:password` as base64, and a server may repeat the password alone. */
  #learnPasswordIn(value: string, name: string): void {
    if (!/^(?:(?:proxy-)?authorization|(?:client_)?credentials)$/i.test(name)) return;
    // The padding makes a short one long enough to be looked at.
    const [pair] = textsInBase64(`ICAgICAgICAgICAg${value}`);
    const decoded = utf8.decode(Uint8Array.from(pair?.decoded ?? '', (byte) => byte.charCodeAt(0))).trim();
    const [, user = '', password] = /^([^:\uFFFD]*):([^\uFFFD]*)$/.exec(decoded) ?? [];
    this.learn(password || user, 'password', 'given');
  }

  /** A message of our own may quote the start of a secret, and cut it short. */
  *#clippedIn(text: string): Generator<Found> {
    for (const { 0: clipped, index } of text.matchAll(/(?<![\w+/=.~-])[\w+/=.~-]{12,400}(?=…)/g)) {
      const starts = [0, ...Array.from(clipped.matchAll(/[=/]/g), (match) => match.index + 1).slice(0, 8)];
      for (const value of starts
        .map((start) => clipped.slice(start))
        .filter(({ length }) => length >= LONG)) {
        const spellings = [
          ...this.#lasting.keys(),
          ...this.#long.startingWith(value.slice(0, LONG)).slice(0, 1000),
        ];
        const whole = spellings.find((spelling) => spelling.startsWith(value));
        const known = whole && (this.#lasting.get(whole) ?? this.#passing.get(whole));
        if (known)
          yield {
            start: index + clipped.length - value.length,
            value,
            name: known.name,
            spelled: known.value,
          };
      }
    }
  }

  #add(spelling: string, known: Known): void {
    this.#passing.set(spelling, known);
    this.#load += Math.ceil(spelling.length / USUAL_LENGTH);
    (spelling.length < LONG ? this.#short : this.#long).add(spelling);
  }

  #forgetOlderHalf(): void {
    const kept = [...this.#passing].slice(Math.ceil(this.#passing.size / 2));
    [this.#passing, this.#load] = [new Map(), 0];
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
