/** Text is searched as it was on the wire, where it may lie inside any number of JSON strings. */

/** .NET writes quotes as `\u0022`, and Go writes `<`, `>` and `&` that way. */
export const QUOTE = String.raw`(?:\\{0,15}["'\x60]|\\{1,8}u002[27]|&quot;|%22)`;
export const LINE_BREAK = String.raw`(?:[\r\n]|\\{1,8}[rn])`;
/** A colour code counts as a space, since logs put them around names and values. */
export const SPACE = String.raw`(?:[ \t]|\\{1,8}t|(?:\x1b|\\{1,8}u001[bB])\[[\d;]{0,12}m)`;
export const BLANK = `(?:${SPACE}|${LINE_BREAK})`;
export const LESS_THAN = String.raw`(?:<|\\{1,8}u003[cC])`;
export const GREATER_THAN = String.raw`(?:>|\\{1,8}u003[eE])`;

/** An escape that stands for a character of a value, and not for what ends it. */
export const ESCAPED = String.raw`\\{1,4}(?:/|u(?!00(?:[01]|2[27]|3[cC]|26[\w.-]{1,40}=))[\da-fA-F]{4})`;

/** For judging a value, whose escapes would hide what it is. */
export const unescaped = (text: string): string =>
  text.includes('\\')
    ? text.replace(
        /\\{1,8}(?:u([\da-f]{4})|(["/]))/gi,
        (_, code?: string, mark?: string) => mark ?? String.fromCharCode(parseInt(code!, 16)),
      )
    : text;

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** The match of a sticky pattern at a place. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

export function backslashesBefore(text: string, index: number): number {
  let start = index;
  while (text[start - 1] === '\\') start--;
  return index - start;
}

const WORD_START = /(?<![A-Za-z\d])|(?<=\\[nrt]|\\u[\da-fA-F]{4}|%[\dA-F]{2}|\[[\d;]{1,12}m)/y;

/** An escape or a colour code ends in a letter, and is still no part of the word after it. */
export const isWordStart = (text: string, index: number): boolean =>
  matchAt(WORD_START, text, index) !== null;

/** What follows a quote that ends a JSON string. */
export const AFTER_STRING = new RegExp(String.raw`${BLANK}{0,80}[,:}\]]`, 'y');
const QUOTE_OR_BREAK = /["'`\r\n]|u002[27]|&quot;|%22/g;

export interface Quoted {
  end: number;
  /** Past the closing quote. A string has none if its line, or a string around it, ends first. */
  next: number | undefined;
}

/** Where the string ends that `quote` opened just before `start`. */
export function endOfQuoted(text: string, start: number, quote: string): Quoted {
  const mark = quote.replace(/^\\+/, '');
  const depth = quote.length - mark.length;
  for (QUOTE_OR_BREAK.lastIndex = start; ;) {
    const match = QUOTE_OR_BREAK.exec(text);
    if (!match) return { end: text.length - backslashesBefore(text, text.length), next: undefined };
    const { 0: found, index } = match;
    const [slashes, after] = [Math.min(backslashesBefore(text, index), index - start), index + found.length];
    if (found === '\n' || found === '\r') return { end: index, next: undefined };
    if (found === '"' && mark === '"') {
      // Each string around it doubles the backslashes, and adds one to a quote.
      const own = slashes % (2 * depth + 2);
      if (own === depth) return { end: index - depth, next: after };
      if (own !== 2 * depth + 1) return { end: index - slashes, next: undefined };
    } else if (found === mark) {
      if (slashes === depth || mark !== "'") return { end: index - slashes, next: after };
    } else if (found === '"' && matchAt(AFTER_STRING, text, after))
      return { end: index - slashes, next: undefined };
  }
}

export const sticky = (pattern: string, flags = ''): RegExp => new RegExp(pattern, `y${flags}`);
/** A pattern for what lies just before a place. */
export const behind = (pattern: string): RegExp => sticky(`(?<=${pattern})`);
