/** Carries what the server issued, and the secrets that the user gave, into later requests. */
import { NUMBER_STAND_IN, UNNUMBERED } from '../../capture/masking/stand-ins';
import { Json } from '../../json/json';
import { tokensOf } from '../../json/text';
import { unquoted } from '../../json/tree';
import { namesId, wordsOf } from './ids';
import { TIME } from './times';

export const STAND_IN = String.raw`(?:MASKED-(?:\w{1,64}-)?\d{1,9}|~#\d{0,9}~)\**|^${NUMBER_STAND_IN}$`;

/** The pieces in which texts are compared, and handles are found. */
export const TOKEN = String.raw`${STAND_IN}|${TIME}|(?:(?!MASKED-)[\w-]){1,256}`;

const TOKENS = new RegExp(TOKEN, 'g');
const IS_STAND_IN = new RegExp(`^(?:${STAND_IN})$`);
const MAX_NESTING = 4;

type Rewrite = (value: string, key: string, isNumber: boolean) => string;

/** Rewrites each string and number of JSON text, also in the JSON that a string holds. */
export function rewritten(json: string, rewrite: Rewrite, depth = 0): string {
  const pieces: string[] = [];
  let [key, copied] = ['', 0];
  for (const [start, end] of tokensOf(json)) {
    const token = json.slice(start, end);
    const isString = token.startsWith('"');
    if (!isString && !/^[-\d]/.test(token)) continue;
    const value = isString ? unquoted(token) : token;
    if (isString && /^\s*:/.test(json.slice(end, end + 20))) {
      key = value;
      continue;
    }
    const isDocument = depth < MAX_NESTING && /^\s*[{[]/.test(value) && Json.tryParse(value);
    const next = isDocument ? rewritten(value, rewrite, depth + 1) : rewrite(value, key, !isString);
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
    : rewritten(json, (value, key, isNumber) => {
        if (!keys.includes(key) || !(isNumber ? value === '0' : /^\*+$/.test(value))) return value;
        return isNumber ? NUMBER_STAND_IN : UNNUMBERED;
      });

/** Such as `MASKED_1`. A stand-in that has no number goes by its key, as in `MASKED_PIN`. */
export function secretName(token: string, key: string): string | undefined {
  if (!IS_STAND_IN.test(token)) return undefined;
  const number = token === NUMBER_STAND_IN ? undefined : /(\d+)~?\**$/.exec(token)?.[1];
  return `MASKED_${number ?? wordsOf(key).replaceAll(' ', '_').toUpperCase()}`;
}

/** Calls `visit` for each token in the values of JSON text. */
export function eachToken(json: string, visit: (token: string, key: string) => void): void {
  rewritten(json, (value, key) => {
    for (const [token] of value.matchAll(TOKENS)) visit(token, key);
    return value;
  });
}

/** What each recorded handle is now. */
export class Handles {
  readonly #now: Map<string, string>;
  readonly #issued = new Set<string>();
  /** What the client wrote itself. A server that repeats it has not issued it. */
  readonly #written = new Set<string>();

  /** `secrets` are by `secretName`. */
  constructor(secrets: Record<string, string> = {}) {
    this.#now = new Map(Object.entries(secrets));
  }

  learn(before: string, after: string): void {
    this.#now.set(before, after);
    this.#issued.add(after);
  }

  /** A bare number is a handle only where its name says so, since a quantity may be the same number. */
  nowFor(token: string, name: string): string | undefined {
    const now = this.#now.get(token);
    return now !== undefined && (!/^\d{1,9}$/.test(token) || namesId(wordsOf(name))) ? now : undefined;
  }

  wasIssued(after: string): boolean {
    return this.#issued.has(after);
  }

  wasWritten(token: string): boolean {
    return this.#written.has(token);
  }

  /** A recorded request's JSON text, as it is to be sent now. */
  carriedInto(json: string): string {
    return rewritten(json, (value, key) => {
      let name = key;
      const carry = (token: string): string => {
        const now = this.nowFor(secretName(token, key) ?? token, name);
        // A number that the client wrote says nothing about a counter that reaches it.
        if (now === undefined && !/^\d{1,9}$/.test(token)) this.#written.add(token);
        name = token;
        return now ?? token;
      };
      return this.nowFor(value, key) ?? value.replace(TOKENS, carry);
    });
  }
}
