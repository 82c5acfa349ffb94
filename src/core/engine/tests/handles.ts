/** Carries what the server issued, and the secrets that the user gave, into later requests. */
import { NUMBER_STAND_IN, UNNUMBERED } from '../../capture/masking/stand-ins';
import { Json } from '../../json/json';
import { tokensOf } from '../../json/text';
import { unquoted } from '../../json/tree';
import { UsageError } from '../../net/usage-error';
import { looksIssued, type Place } from './ids';
import { nameAfter, namesId, namesThing, nounIn, wordsOf, type Purpose } from './names';
import { DURATION, TIME } from './times';

export const STAND_IN = String.raw`(?:MASKED-(?:\w{1,64}-)?\d{1,9}|~#\d{0,9}~)\**|^${NUMBER_STAND_IN}$`;

/** The pieces in which texts are compared, and handles are found. */
export const TOKEN = String.raw`${STAND_IN}|${TIME}|${DURATION}|(?:(?!MASKED-)[\w-]){1,256}|#`;

const TOKENS = new RegExp(TOKEN, 'g');
const IS_STAND_IN = new RegExp(`^(?:${STAND_IN})$`);
const BARE_NUMBER = /^\d{1,9}$/;
const MAX_NESTING = 4;

/** `owner` is the key of the object that holds `key`. */
type Rewrite = (value: string, at: { key: string; owner: string; isNumber: boolean }) => string;

/** Rewrites each string and number of JSON text, also in the JSON that a string holds. */
function rewritten(json: string, rewrite: Rewrite, depth = 0): string {
  const pieces: string[] = [];
  const owners: string[] = [];
  let [key, copied] = ['', 0];
  for (const [start, end] of tokensOf(json)) {
    const token = json.slice(start, end);
    const isString = token.startsWith('"');
    if (token === '{') owners.push(key);
    else if (token === '}') key = owners.pop()!;
    if (!isString && !/^[-\d]/.test(token)) continue;
    const value = isString ? unquoted(token) : token;
    if (isString && /^\s*:/.test(json.slice(end, end + 20))) {
      key = value;
      continue;
    }
    const isDocument = depth < MAX_NESTING && /^\s*[{[]/.test(value) && Json.tryParse(value);
    const next = isDocument
      ? rewritten(value, rewrite, depth + 1)
      : rewrite(value, { key, owner: owners.at(-1) ?? '', isNumber: !isString });
    if (next === value) continue;
    const isNumber = !isString && Json.tryParse(next)?.number !== undefined;
    pieces.push(json.slice(copied, start), isNumber ? next : JSON.stringify(next));
    copied = end;
  }
  return pieces.join('') + json.slice(copied);
}

/** Under the keys that a file lists, a star or a zero stands for a secret that left no room for more. */
export const withMarkedStandIns = (json: string, keys: string[]): string =>
  keys.length === 0
    ? json
    : rewritten(json, (value, { key, isNumber }) => {
        if (!keys.includes(key) || !(isNumber ? value === '0' : /^\*+$/.test(value))) return value;
        return isNumber ? NUMBER_STAND_IN : UNNUMBERED;
      });

/** Such as `MASKED_1`. A stand-in that has no number goes by its key, as in `MASKED_PIN`. */
export function secretName(token: string, key: string): string | undefined {
  if (!IS_STAND_IN.test(token)) return undefined;
  const number = token === NUMBER_STAND_IN ? undefined : /(\d+)~?\**$/.exec(token)?.[1];
  return `MASKED_${number ?? wordsOf(key).replaceAll(' ', '_').toUpperCase()}`;
}

/** Rewrites each token of a value, which is given with the name that the key or the words before it give it. */
export function withTokens(
  value: string,
  key: string,
  rewrite: (token: string, name: string) => string,
): string {
  let name = wordsOf(key);
  return value.replace(TOKENS, (token) => {
    const next = rewrite(token, name);
    name = nameAfter(name, token);
    return next;
  });
}

/** A bare `id` goes by its owner's name too. */
export const labelOf = (key: string, owner: string): string => (key === 'id' ? `${owner} id` : key);

/** Calls `visit` for each token in the values of JSON text. */
export function eachToken(json: string, visit: (token: string, key: string, name: string) => void): void {
  rewritten(json, (value, { key, owner }) =>
    withTokens(value, labelOf(key, owner), (token, name) => {
      visit(token, key, name);
      return token;
    }),
  );
}

// Order 1 is not customer 1, nor a quantity of 1, so a bare number is known together with whose id it is.
const [ANY_NOUN, NO_NOUN] = ['*', '?'];

/** The keys under which a token is known, where it is issued. */
function keysOf(token: string, place: Place | undefined): string[] {
  if (!place || !BARE_NUMBER.test(token)) return [token];
  const noun = nounIn(place.name) || place.purpose.nouns.at(-1);
  return [noun ?? NO_NOUN, ANY_NOUN].map((owner) => `${owner} ${token}`);
}

/** The keys under which a token may be known, where it is used. */
export function lookupsOf(token: string, place: Place | undefined): string[] {
  if (!place || !BARE_NUMBER.test(token)) return [token];
  if (!namesId(place.name)) return [];
  const noun = nounIn(place.name);
  const nouns = noun ? [noun] : place.purpose.nouns.toReversed();
  const owners = nouns.length === 0 ? [ANY_NOUN] : nouns.some(namesThing) ? [...nouns, NO_NOUN] : nouns;
  return owners.map((owner) => `${owner} ${token}`);
}

/** What each recorded handle is now. */
export class Handles {
  readonly #now: Map<string, string>;
  readonly #issued = new Set<string>();
  /** What the client wrote itself. A server that repeats it has not issued it. */
  readonly #written = new Set<string>();
  /** What the server has not issued this time, each with the test that got it in the capture. */
  readonly #lost = new Map<string, string>();

  /** `secrets` are by `secretName`. */
  constructor(secrets: Record<string, string> = {}) {
    this.#now = new Map(Object.entries(secrets));
  }

  learn(before: string, after: string, place?: Place): void {
    for (const key of keysOf(before, place)) this.#now.set(key, after);
    this.#issued.add(after);
  }

  /** After a test that did not pass: the ids of its recorded result that have no counterpart must not be sent. */
  loseIdsOf(test: string, [before, after]: [string, string], purpose: Purpose): void {
    if (purpose.effect === 'reads') return;
    const idsIn = (json: string): string[] => {
      const keys: string[] = [];
      if (Json.tryParse(json))
        eachToken(json, (token, _key, name) => {
          if (looksIssued(token, { name, purpose })) keys.push(...keysOf(token, { name, purpose }));
        });
      return keys;
    };
    const kept = new Set(idsIn(after));
    for (const key of idsIn(before)) if (!kept.has(key) && !this.wasWritten(key)) this.#lost.set(key, test);
  }

  nowFor(token: string, place?: Place): string | undefined {
    return lookupsOf(token, place).flatMap((key) => this.#now.get(key) ?? [])[0];
  }

  wasIssued(after: string): boolean {
    return this.#issued.has(after);
  }

  wasWritten(token: string): boolean {
    return this.#written.has(token);
  }

  /** A recorded request's JSON text, as it is to be sent now. */
  carriedInto(json: string, purpose: Purpose): string {
    return rewritten(json, (value, { key, owner }) => {
      const carry = (token: string, name: string): string =>
        this.#carried(secretName(token, key) ?? token, { name, purpose }) ?? token;
      // A cursor or a signed token has characters that would split it.
      const whole = BARE_NUMBER.test(value) ? undefined : this.#now.get(value);
      return whole ?? withTokens(value, labelOf(key, owner), carry);
    });
  }

  #carried(token: string, place: Place): string | undefined {
    const now = this.nowFor(token, place);
    if (now !== undefined) return now;
    const [test] = lookupsOf(token, place).flatMap((key) => this.#lost.get(key) ?? []);
    if (test !== undefined)
      throw new UsageError(`It was not sent, since it needs the id that “${test}” returned in the capture.`);
    // A number that the client wrote says nothing about a counter that reaches it.
    if (!BARE_NUMBER.test(token)) this.#written.add(token);
    return undefined;
  }
}
