/** Finds words as they are read, though a JSON writer may have put `é` on the wire as `\u00e9`. */

/** Takes text in lower case. */
export type Finder = (text: string) => boolean;

/** Longer words are found only as they are written. */
const MAX_SPELLED = 200;

/** Python escapes all that is not ASCII, and Go and .NET what means something in HTML. */
export const mayBeEscaped = (words: string): boolean => /[^ -~]|[<>&'+]/.test(words);

const hex = (unit: string): string => unit.charCodeAt(0).toString(16).padStart(4, '0');

const spellingsOf = (unit: string): string =>
  String.raw`(?:\u${hex(unit)}|\\u(?:${[...new Set([unit, unit.toUpperCase()].map(hex))].join('|')}))`;

export function finderOf(words: string): Finder {
  if (!mayBeEscaped(words) || words.length > MAX_SPELLED) return (text) => text.includes(words);
  // It has no repeat, so the platform cannot run away on it.
  const anySpelling = new RegExp(words.split('').map(spellingsOf).join(''));
  return (text) => text.includes(words) || (text.includes('\\u') && anySpelling.test(text));
}
