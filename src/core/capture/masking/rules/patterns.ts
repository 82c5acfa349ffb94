/**
 * The parts that the rules' patterns are built from. Text is searched as it was on the wire, where it may lie inside
 * several JSON strings, so each part also matches its escaped forms. Repeats are bounded to keep the search linear.
 */

export const { raw } = String;

/** Of a RegExp only the source is used, not the flags. */
type Part = string | RegExp;

const sourceOf = (part: Part): string => (typeof part === 'string' ? part : part.source);

export const sequence = (...parts: Part[]): string => parts.map(sourceOf).join('');
export const anyOf = (...parts: Part[]): string => `(?:${parts.map(sourceOf).join('|')})`;

/** Matches a text that has any of the parts in it. */
export const matching = (...parts: Part[]): RegExp => new RegExp(anyOf(...parts));
/** Matches a text that is, as a whole, one of the parts. */
export const wholly = (...parts: Part[]): RegExp => new RegExp(`^${anyOf(...parts)}$`);
/** Matches at the index that `matchAt` is given. */
export const sticky = (pattern: string, flags = ''): RegExp => new RegExp(pattern, `y${flags}`);
/** Matches just before the index that `matchAt` is given. */
export const behind = (pattern: string): RegExp => sticky(`(?<=${pattern})`);

export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** A colour code counts as a space, since logs put them around names and values. */
const COLOUR_CODE = raw`(?:\x1b|\\{1,8}u001[bB])\[[\d;]{0,12}m`;

/** .NET writes quotes as `\u0022`, and Go writes `<`, `>` and `&` that way. */
export const QUOTE = anyOf(/\\{0,15}["'\x60]/, /\\{1,8}u002[27]/, '&quot;', '%22');
export const LINE_BREAK = anyOf(/[\r\n]/, /\\{1,8}[rn]/);
export const SPACE = anyOf(/[ \t]/, /\\{1,8}t/, COLOUR_CODE);
export const BLANK = anyOf(SPACE, LINE_BREAK);
export const LESS_THAN = anyOf('<', /\\{1,8}u003[cC]/);
export const GREATER_THAN = anyOf('>', /\\{1,8}u003[eE]/);

/** After `\u00`, these end a value: a control character, a quote, `<`, or the `&` before another parameter. */
const ENDING_CODE = anyOf('[01]', '2[27]', '3[cC]', /26[\w.-]{1,40}=/);
/** An escape that is part of a value, such as `\/` or `\u002B`. */
export const ESCAPED = raw`\\{1,4}(?:/|u(?!00${ENDING_CODE})[\da-fA-F]{4})`;

/** Matches after a quote that ends a JSON string. */
export const AFTER_STRING = sticky(raw`${BLANK}{0,80}[,:}\]]`);

/** A word also starts after `\n`, `\u0026`, `%3D` or a colour code, although these end in a letter or a digit. */
const WORD_START = /(?<![A-Za-z\d])|(?<=\\[nrt]|\\u[\da-fA-F]{4}|%[\dA-F]{2}|\[[\d;]{1,12}m)/y;

export const isWordStart = (text: string, index: number): boolean =>
  matchAt(WORD_START, text, index) !== null;

/** Undoes `\"`, `\/` and `\uXXXX` at any depth, so that a value can be judged by what it really is. */
export const unescaped = (text: string): string =>
  text.includes('\\')
    ? text.replace(
        /\\{1,8}(?:u([\da-f]{4})|(["/]))/gi,
        (_, code?: string, mark?: string) => mark ?? String.fromCharCode(parseInt(code!, 16)),
      )
    : text;

export function backslashesBefore(text: string, index: number): number {
  let start = index;
  while (text[start - 1] === '\\') start--;
  return index - start;
}

const QUOTE_OR_BREAK = /["'`\r\n]|u002[27]|&quot;|%22/g;

interface Quoted {
  end: number;
  /** The index after the closing quote. It is absent if the line, or a string around this one, ends first. */
  next: number | undefined;
}

/** Finds the end of the string that `quote` opened just before `start`. */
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
