import { unescaped } from './patterns';

const NOT_IN_A_KEY = /[^\w+/=.~%\\:|!-]/;
/** A change between a letter and a digit, or to a capital that starts no word: `a7`, `7a` or `aQ7`, but not `aKey`. */
const CHANGE = /[A-Za-z](?=\d)|\d(?=[A-Za-z])|[a-z](?=[A-Z](?![a-z]{2}))/g;

/** Random text changes between kinds of character much more often than words and names do. */
export function looksRandom(value: string, minLength: number): boolean {
  const sample = unescaped(value.slice(0, 100));
  if (value.length < minLength || NOT_IN_A_KEY.test(sample)) return false;
  return (sample.match(CHANGE)?.length ?? 0) >= Math.max(3, sample.length / 8);
}

/** A weaker test than `looksRandom`: the text is one token that has both letters and digits. */
export const mixesDigitsIn = (text: string, minLength: number): boolean =>
  text.length >= minLength && /^[\w+/=.~-]+$/.test(text) && /\d/.test(text) && /[a-z]/i.test(text);
