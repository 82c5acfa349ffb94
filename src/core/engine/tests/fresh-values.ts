/** Decides whether two texts differ only in what is new with every run, and learns the handles among that. */
import { looksRandom } from '../../capture/masking/rules/looks-random';
import { fromBase64, utf8Text } from '../../framing/bytes';
import { secretName, TOKEN, type Handles } from './handles';
import { areIssued, isCounter, namesId, namesMeasure, namesStamp, namesValue, wordsOf } from './ids';
import type { IgnoredAs } from './types';
import { movedWithClock, type Clocks } from './times';

const NEXT = new RegExp(`${TOKEN}|[^]`, 'y');
const FILE = /^(?:.* )?(?:blob|raw|bytes|data|base64)$/;
const BASE64 = /^[A-Za-z\d+/]{16,}={0,2}$/;
const NUMBER = /^\d[\d.e-]*(?:ms|s)?$/;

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
  constructor(
    readonly handles: Handles,
    readonly clocks: Clocks,
    /** From `createdBy`. For what the call makes, even a counter's next value is an id. */
    readonly created: string[],
  ) {}

  /** Why the difference between two values under a key does not count, unless it does. */
  excuse(before: string, after: string, key: string): IgnoredAs | undefined {
    const name = wordsOf(key);
    if (isFile(before, name)) {
      const [a, b] = [textInFile(before), textInFile(after)];
      return a === undefined || b === undefined ? undefined : this.#excuseText(a, b, '');
    }
    if (namesMeasure(name) && NUMBER.test(before) && NUMBER.test(after)) return 'time';
    if (this.handles.nowFor(before, name) === after && !namesValue(name)) return kindOfHandle(before);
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
    let [from, to, name] = [0, 0, key];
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
        if (/\d$/.test(secret) && this.handles.nowFor(secret, '') === undefined)
          this.handles.learn(secret, b);
        excuse ??= 'secret';
      } else if (a !== b) {
        const own = namesValue(wordsOf(key)) ? undefined : this.#excuseToken(a, b, wordsOf(name));
        // Past this, the texts are no longer in step.
        if (!own && !(/^\w/.test(a) && /^\w/.test(b))) return undefined;
        hasChanged ||= !own;
        excuse ??= own;
      }
      to += b.length;
      if (a === '#') name += ' id';
      else if (/^[a-z]/i.test(a) && !/^(?:is|of|was)$/.test(a))
        name = /^(?:id|at)$/i.test(a) ? `${name} ${a}` : a;
      name = name.slice(-80);
    }
    return hasChanged || from < before.length || to < after.length ? undefined : excuse;
  }

  #excuseToken(before: string, after: string, name: string): IgnoredAs | undefined {
    const { handles, clocks, created } = this;
    if (namesValue(name)) return undefined;
    const known = handles.nowFor(before, name);
    if (known === after) return kindOfHandle(before);
    if (namesMeasure(name) && NUMBER.test(before) && NUMBER.test(after)) return 'time';
    if (handles.wasWritten(before)) return undefined;
    if (movedWithClock(before, after, clocks, namesStamp(name))) {
      // A day or an hour may be the client's own in a later request, but a whole timestamp is the server's.
      if (/\d{4}.*:\d\d:|^\d{10}/.test(before)) handles.learn(before, after);
      return 'time';
    }
    // An id that was issued earlier has to come back as the same one. A counter starts again with its server.
    if ((known !== undefined || handles.wasIssued(after)) && !isCounter(before)) return undefined;
    if (!areIssued(before, after, { name, created })) return undefined;
    handles.learn(before, after);
    return 'id';
  }
}
