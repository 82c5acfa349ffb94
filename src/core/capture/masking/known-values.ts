import type { Found } from './find-secrets';
import { isStandIn } from './stand-ins';

/** `named` is what the user asked to have masked, `given` their credential, `header` a server's, and `guessed` a payload's. */
export type Source = 'named' | 'given' | 'header' | 'cookie' | 'guessed';

/** A shorter value would be found where it is not meant, so it is masked only under its name. */
const MIN_LENGTH: Record<Source, number> = { named: 1, given: 6, header: 6, cookie: 12, guessed: 12 };
/** Each costs a search of every byte. The user's own are never dropped. */
const MAX_PASSING = 256;
/** Such as "stream" or "input-required", which the protocols use too. */
const PLAIN_WORDS = /^(?=.{0,19}$)[a-z]+([-_/ .][a-z]+)*$/i;

const latin1 = new TextDecoder('latin1');
const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

/** Bytes as one character each, so that a place in the text is a place in the bytes. */
export function asCharacters(bytes: Uint8Array): string {
  // Several times faster, and the same for ASCII.
  const text = utf8.decode(bytes);
  return text.length === bytes.length && !text.includes('\uFFFD') ? text : latin1.decode(bytes);
}

interface Known {
  value: string;
  name: string;
  spellings: string[];
  isCredential: boolean;
}

/** These headers and parameters hold what work goes on with: a session's id, or a copy of an argument. */
export const isCredentialName = (name: string): boolean => !/^(mcp-)?session[-_]?id$|^mcp-param-/i.test(name);

function spellingsOf(value: string): string[] {
  const bytes = new TextEncoder().encode(value);
  const json = JSON.stringify(value).slice(1, -1);
  const inUrl = encodeURIComponent(new TextDecoder().decode(bytes));
  return [...new Set([value, asCharacters(bytes), json, json.replaceAll('/', '\\/'), inUrl])];
}

/** A message of our own may quote the start of a secret, and cut it short. */
function clippedIn(text: string, value: string): Set<string> {
  const opening = value.slice(0, MIN_LENGTH.guessed);
  const pieces = new Set<string>();
  for (
    let start = text.indexOf(opening), length = 0;
    start !== -1;
    start = text.indexOf(opening, start + length)
  ) {
    for (length = opening.length; length < value.length && text[start + length] === value[length];) length++;
    if (text[start + length] === '…') pieces.add(value.slice(0, length));
  }
  return pieces;
}

/** Secrets that have been seen under a telling name, and are looked for everywhere else. */
export class KnownValues {
  readonly #lasting = new Map<string, Known>();
  readonly #passing = new Map<string, Known>();

  get all(): Known[] {
    return [...this.#lasting.values(), ...this.#passing.values()];
  }

  isCredential(value: string): boolean {
    return (this.#lasting.get(value) ?? this.#passing.get(value))?.isCredential ?? false;
  }

  learn(value: string, name: string, source: Source): void {
    const isTooCommon = value.length < MIN_LENGTH[source] || (source !== 'named' && PLAIN_WORDS.test(value));
    if (isTooCommon || isStandIn(value) || this.#lasting.has(value)) return;
    const known = this.#passing.get(value) ?? {
      value,
      name,
      spellings: spellingsOf(value),
      isCredential: false,
    };
    known.isCredential ||= source !== 'guessed' && isCredentialName(name);
    this.#passing.delete(value);
    (source === 'named' || source === 'given' ? this.#lasting : this.#passing).set(value, known);
    if (this.#passing.size > MAX_PASSING) this.#passing.delete(this.#passing.keys().next().value!);
  }

  /** Each with the value that it spells. */
  *findIn(text: string): Generator<Found & { spelled: string }> {
    const hasClipped = text.includes('…');
    for (const { value: spelled, name, spellings } of this.all) {
      for (const value of [...spellings, ...(hasClipped ? clippedIn(text, spelled) : [])]) {
        for (
          let start = text.indexOf(value);
          start !== -1;
          start = text.indexOf(value, start + value.length)
        ) {
          const isDigits = /^\d+$/.test(value);
          if (
            isDigits &&
            (/[\d.]/.test(text.charAt(start - 1)) || /\d/.test(text.charAt(start + value.length)))
          )
            continue;
          const isNumber =
            isDigits && /["\]}]\s*[:,]\s*$|\[\s*$/.test(text.slice(Math.max(start - 20, 0), start));
          yield { start, value, name, spelled, isNumber };
        }
      }
    }
  }
}
