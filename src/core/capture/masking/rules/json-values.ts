import { withoutScheme, type Found } from './found';
import { anyOf, BLANK, endOfQuoted, escapeRegExp, matchAt, QUOTE, raw, sticky } from './patterns';

/** The next token of JSON or of a Python literal. Its groups are the gap before it, and then one for each kind. */
const TOKEN = sticky(
  raw`((?:${BLANK}|[,:]){0,400})` +
    anyOf(`(${QUOTE})`, /(-?\d[\d.eE+-]*)/, /([{[])/, /([}\]])/, 'true|false|null|True|False|None'),
);

/** Yields every string and number in the JSON value at `start`, which may itself lie in a string. Returns its end. */
export function* valuesIn(
  text: string,
  start: number,
  name: string,
  maxDepth = Infinity,
): Generator<Found, number> {
  const brackets: string[] = [];
  let from = start;
  do {
    const token = matchAt(TOKEN, text, from);
    if (!token) break;
    const [, gap, quote, number, opening, closing] = token;
    from = TOKEN.lastIndex;
    if (number) yield { start: from - number.length, value: number, name, isNumber: true };
    else if (opening) brackets.push(opening);
    else if (closing) brackets.pop();
    else if (quote) {
      const { end, next } = endOfQuoted(text, from, quote);
      const isKey = brackets.at(-1) === '{' && !gap!.includes(':');
      if (!isKey) yield withoutScheme(from, text.slice(from, end), name);
      if (next === undefined) return end;
      from = next;
    }
  } while (brackets.length > 0 && brackets.length <= maxDepth);
  return from;
}

/** Under keys that the user named, every value counts, whatever its type. */
export function* valuesUnder(text: string, keys: string[]): Generator<Found> {
  const names = keys.map(escapeRegExp).join('|');
  const key = new RegExp(
    anyOf(
      raw`["'](${names})${QUOTE}\s{0,40}:`, // "email":
      raw`(?:^|[?&#\s;]|\\n|\\u0026)(${names})=([^&\s"'\\#<>]+)`, // ?email=value
      raw`"name"\s?:\s?"(${names})"\s?,\s{0,40}"value"\s?:`, // "name": "email", "value":
    ),
    'gi',
  );
  for (let from = 0, match; (match = matchAt(key, text, from));) {
    const [, member, parameter, value, named] = match;
    from = key.lastIndex;
    if (value) yield { start: from - value.length, value, name: parameter! };
    else from = yield* valuesIn(text, from, member ?? named!);
  }
}
