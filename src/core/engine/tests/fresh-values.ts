/** Decides whether two texts differ only in what is new with every run, and learns the handles among that. */
import { looksRandom } from '../../capture/masking/rules/looks-random';
import { fromBase64, utf8Text } from '../../framing/bytes';
import { eachToken, lookupsOf, secretName, TOKEN, type Handles } from './handles';
import { areIssued, isCounter, type Place } from './ids';
import { nameAfter, namesId, namesStamp, namesValue, wordsOf, type Purpose } from './names';
import { isMeasure, isTiming, movedWithClock, type Clocks } from './times';
import type { IgnoredAs } from './types';

const NEXT = new RegExp(`${TOKEN}|[^]`, 'y');
const FILE = /^(?:.* )?(?:blob|raw|bytes|data|base64)$/;
const BASE64 = /^[A-Za-z\d+/]{16,}={0,2}$/;
/** Such a list holds whatever the call is about. */
const ANY_LIST = /^(?:items|rows|records|entries) id$/;

function tokenAt(text: string, at: number): string {
  NEXT.lastIndex = at;
  return NEXT.exec(text)?.[0] ?? '';
}

/** Whether a value is the content of a file, in which random text is no id. */
export const isFile = (value: string, name: string): boolean => FILE.test(name) && BASE64.test(value);

export function textInFile(base64: string): string | undefined {
  const bytes = fromBase64(base64);
  return bytes && utf8Text(bytes);
}

/** Where a secret ends that starts at `from`. It is as long as its stand-in, or else runs up to what follows that. */
function endOfSecret(text: string, from: number, length: number, next: string | undefined): number {
  if (next === undefined) return text.length;
  return text[from + length] === next ? from + length : text.indexOf(next, from + 1);
}

const kindOfHandle = (token: string): IgnoredAs => (/\d:\d\d/.test(token) ? 'time' : 'id');

export class FreshValues {
  /** What the call's request names, by `lookupsOf`. */
  readonly #asked = new Set<string>();

  constructor(
    readonly handles: Handles,
    readonly clocks: Clocks,
    readonly purpose: Purpose,
    params = '{}',
  ) {
    eachToken(params, (token, _key, name) => {
      for (const key of lookupsOf(token, { name, purpose })) this.#asked.add(key);
    });
  }

  /** A value that the user ignores may be a handle that was not recognised as one. */
  learnIgnored(before: string, after: string, key: string): void {
    const place = { name: wordsOf(key), purpose: this.purpose };
    const mayBeId = namesId(place.name) || /^(?=.*\d)(?=.*[a-z])[\w-]{4,256}$/i.test(before);
    if (mayBeId && !this.handles.wasWritten(before)) this.handles.learn(before, after, place);
  }

  /** Why the difference between two values under a key does not count, unless it does. */
  excuse(before: string, after: string, key: string): IgnoredAs | undefined {
    const name = wordsOf(key);
    if (isFile(before, name)) {
      const [a, b] = [textInFile(before), textInFile(after)];
      return a === undefined || b === undefined ? undefined : this.#excuseText(a, b, '');
    }
    if (isMeasure(before, name) && isMeasure(after, name)) return 'time';
    if (!namesValue(name) && this.#nowFor(before, name) === after) return kindOfHandle(before);
    // A cursor or a signed token has characters that would split it.
    const isOpaque = (value: string): boolean => /[+/=.]/.test(value) && looksRandom(value, 16);
    if (!namesId(name) || before.includes('://') || !(isOpaque(before) || isOpaque(after)))
      return this.#excuseText(before, after, key);
    if (!looksRandom(before, 16) || !looksRandom(after, 16)) return undefined;
    this.handles.learn(before, after);
    return 'id';
  }

  /** It reads on past a token that has changed, so that later calls still get the handles after it. */
  #excuseText(before: string, after: string, key: string): IgnoredAs | undefined {
    let [from, to, name] = [0, 0, wordsOf(key)];
    let excuse: IgnoredAs | undefined;
    let hasChanged = false;
    while (from < before.length && to < after.length) {
      const a = tokenAt(before, from);
      from += a.length;
      const secret = secretName(a, key);
      const leadsToSecret = before.startsWith('MASKED-', from) && after.startsWith(a, to);
      let b = leadsToSecret ? a : tokenAt(after, to);
      if (secret && a !== b) {
        const end = endOfSecret(after, to, a.length, before[from]);
        if (end < 0) return undefined;
        b = after.slice(to, end);
        if (/\d$/.test(secret) && this.handles.nowFor(secret) === undefined) this.handles.learn(secret, b);
        excuse ??= 'secret';
      } else if (a !== b) {
        const own = namesValue(wordsOf(key)) ? undefined : this.#excuseToken(a, b, name);
        // Past this, the texts are no longer in step.
        if (!own && !(/^\w/.test(a) && /^\w/.test(b))) return undefined;
        hasChanged ||= !own;
        excuse ??= own;
      }
      to += b.length;
      name = nameAfter(name, a);
    }
    return hasChanged || from < before.length || to < after.length ? undefined : excuse;
  }

  #nowFor(token: string, name: string): string | undefined {
    return this.handles.nowFor(token, { name: name.replace(ANY_LIST, 'id'), purpose: this.purpose });
  }

  #excuseToken(before: string, after: string, name: string): IgnoredAs | undefined {
    const { handles, clocks, purpose } = this;
    const place: Place = { name, purpose };
    if (namesValue(name)) return undefined;
    const known = this.#nowFor(before, name);
    if (known === after) return kindOfHandle(before);
    if (isTiming(before, name) && isTiming(after, name)) return 'time';
    if (handles.wasWritten(before)) return undefined;
    if (movedWithClock(before, after, clocks, namesStamp(name))) {
      // A day or an hour may be the client's own in a later request, but a whole timestamp is the server's.
      if (/\d{4}.*:\d\d:|^\d{10}/.test(before)) handles.learn(before, after);
      return 'time';
    }
    // An id that was issued earlier has to come back as the same one. But a counter starts again with its server.
    const isReused = known !== undefined || (handles.wasIssued(after) && !isCounter(before));
    if (isReused && !(isCounter(before) && purpose.effect === 'creates')) return undefined;
    if (lookupsOf(before, place).some((key) => this.#asked.has(key))) return undefined;
    if (!areIssued(before, after, place)) return undefined;
    handles.learn(before, after, place);
    return 'id';
  }
}
