import { detached } from '../../json/values';
import { textsInBase64 } from './base64-texts';
import { endOf, type Found } from './rules/found';
import { looksRandom } from './rules/looks-random';
import { matchAt, raw, sticky } from './rules/patterns';
import type { Candidates } from './rules/prefilter';
import type { Window } from './secrets';
import { isMasked } from './stand-ins';

/** A value that looks like a secret, and that no rule masks. */
export interface Suspect {
  value: string;
  /** The text just before its first appearance. */
  context: string;
  count: number;
}

const MAX_SUSPECTS = 2000;
const MIN_LENGTH = 16;
/** A longer run is a file. */
const MAX_LENGTH = 512;
/** What follows the backslash of an escape. */
const ESCAPE = /(?<=\\)(?:u[\da-fA-F]{4}|[nrt])/.source;
/** Captures a long run of the characters that keys are made of, without the letters that an escape lends it. */
const RUN = sticky(raw`(?:${ESCAPE}|(?!${ESCAPE}))([\w+/-]{16}[\w+/-]*={0,2})`);
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
/** A value under one of these names is meant to be random. */
const AFTER_IDENTIFIER =
  /(?:[a-z]Id|[\W_][iI][dD]|[cC]ursor|[pP]ageToken|[hH]ash|[sS]ha\d*|commit|[eE][tT]ag|integrity|nonce|state|challenge|traceparent)\W{1,8}$/;
/** A header's value is searched without its name, so an ETag is known by its form. */
const BEFORE_ETAG = /^(?:W\/)?"$/;
const SECRET_NAME = /pass|secret|token|key|auth|cred/i;
/** A word beside a password's name, which the rules took for code or for prose. */
const BESIDE_PASSWORD =
  /(?:passw(?:or)?d|passphrase|secret)(?: is:?|\\*["']? ?[:=]) ?\\*["']?([A-Za-z][\w.!@#$%-]{5,60})(?![\w.([-])/iy;
const COMMON_WORD =
  /^(?:string|required|invalid|incorrect|missing|should|undefined|process|password|secret)/i;

/** Collects the values that look secret but were not masked, for the user to review before an export. */
export class Suspects {
  readonly #byValue = new Map<string, Suspect>();

  /** Those beside a secret's name come first. */
  get all(): Suspect[] {
    const rank = ({ context }: Suspect): number => Number(SECRET_NAME.test(context));
    return [...this.#byValue.values()].sort((a, b) => rank(b) - rank(a));
  }

  /** `masked` must be in order. A value at either edge of the window is left to the neighbouring window. */
  lookAt(text: string, masked: Found[], { seenUpTo = 0, goesOn = false }: Window, places: Candidates): void {
    for (const [pattern, indexes] of [
      [RUN, places.base64],
      [BESIDE_PASSWORD, places.words],
    ] as const) {
      let [next, end] = [0, 0];
      for (const index of indexes) {
        const value = index >= end && matchAt(pattern, text, index)?.[1];
        if (!value) continue;
        end = pattern.lastIndex;
        if (end < seenUpTo || (goesOn && end === text.length) || (seenUpTo > 0 && index === 0)) continue;
        if (pattern === RUN ? !isRandom(value) : COMMON_WORD.test(value)) continue;
        const start = end - value.length;
        while (next < masked.length && endOf(masked[next]!) <= start) next++;
        if ((masked[next]?.start ?? end) < end || isMasked(value)) continue;
        // The context must not show the end of a secret that is masked.
        const previous = masked[next - 1];
        const context = text
          .slice(Math.max(start - 32, previous ? endOf(previous) : 0), start)
          .split(/\\+n|\n/)
          .at(-1)!;
        if (pattern !== RUN || !isMeantToBeRandom(value, context)) this.#add(value, context);
      }
    }
  }

  #add(value: string, context: string): void {
    const known = this.#byValue.get(value);
    if (known) known.count++;
    else if (this.#byValue.size < MAX_SUSPECTS * (SECRET_NAME.test(context) ? 2 : 1)) {
      const suspect = { value: detached(value), context: detached(context), count: 1 };
      this.#byValue.set(suspect.value, suspect);
    }
  }
}

const isRandom = (value: string): boolean => value.length <= MAX_LENGTH && looksRandom(value, MIN_LENGTH);

function isMeantToBeRandom(value: string, context: string): boolean {
  if (AFTER_IDENTIFIER.test(context) || BEFORE_ETAG.test(context)) return true;
  if (UUID.test(value) && !SECRET_NAME.test(context)) return true;
  // Base64 that holds text is decoded and searched separately.
  return !textsInBase64(value).next().done;
}
