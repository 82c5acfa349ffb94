/** Secrets that follow their name without an equals sign or a colon. */
import type { Found } from './found';
import { looksRandom } from './looks-random';
import { isNonSecret } from './non-secrets';
import { behind, BLANK, ESCAPED, GREATER_THAN, LESS_THAN, matchAt, QUOTE, SPACE, sticky } from './patterns';
import { bare, isSecret, OPENING, quoted, withoutPunctuation, type Key } from './read-value';

const AFTER_TAG_START = behind(String.raw`${LESS_THAN}(?:\w{1,16}:)?`);
const ELEMENT = sticky(
  String.raw`(?: [^<>]{0,200}?)?${GREATER_THAN}${BLANK}{0,80}(?:<!\[CDATA\[)?(?!${BLANK})((?:[^\s<"\\]| (?=[^\s<\\])|${ESCAPED}){1,2000}?)(?:\]\]>)?${BLANK}{0,80}${LESS_THAN}\\{0,4}/`,
  'd',
);
const NEXT_ITEM = sticky(String.raw`${QUOTE},${BLANK}{0,80}(?=b?${QUOTE})`);
/** Before a value in code: `setPassword("…")`, or a fallback such as `env.API_KEY || "…"`. */
const BEFORE_LITERAL = sticky(
  String.raw`(?:(?<=\b(?:[sS]et|[wW]ith)[A-Z]\w{0,30})\(|(?<=[A-Z]{3})(?:${QUOTE}[)\]])? (?:\|\||\?\?|or) )(?=${QUOTE})`,
);
const NEXT_WORD = sticky(String.raw`(?: (?:is|was|to):?|${SPACE}{1,40}\|)?${SPACE}{1,8}`);
/** What gives a variable a value or a default with no equals sign: a Dockerfile's line, or a call. */
const AFTER_SETTER = behind(
  String.raw`ENV |(?:define|[gG]et[eE]nv|environ\.get|[sS]et(?:[eE]nv|default|Property))\( ?${QUOTE}`,
);
const AFTER_WITH = behind('with ');
const CREDENTIAL = sticky(String.raw`(?:[\w.~+/=|-]+|${ESCAPED}|%\w\w){1,4096}`);

/** An XML element, an option with its argument, a header as a pair, or words: "the password is hunter2". */
export function* withoutAssignment(text: string, key: Key): Generator<Found> {
  const { name, start, end } = key;
  const element = matchAt(AFTER_TAG_START, text, start) && matchAt(ELEMENT, text, end);
  if (element) {
    if (isSecret(key, element[1]!)) yield { start: element.indices![1]![0], value: element[1]!, name };
    return;
  }
  const literal = matchAt(BEFORE_LITERAL, text, end);
  if (literal) return yield* quoted(text, key, end + literal[0].length);
  const gap = matchAt(NEXT_ITEM, text, end) ?? matchAt(NEXT_WORD, text, end);
  if (!gap) return;
  const from = end + gap[0].length;
  const isQuoted = matchAt(OPENING, text, from) !== null;
  const isOption = name.startsWith('--');
  // As in SQL, or in a log's `with password "…"`.
  const isQuotedPassword =
    isQuoted &&
    gap[0] === ' ' &&
    /^(?:password|identified by)$/i.test(name) &&
    (name === name.toUpperCase() || matchAt(AFTER_WITH, text, start) !== null);
  const isItem = gap[0].includes(',');
  const isSetting = matchAt(AFTER_SETTER, text, start) !== null;
  if (isItem && !isSetting && !/^-|^[A-Z]|-/.test(name)) return;
  for (const found of isQuoted ? quoted(text, key, from) : bare(text, key, from, '=')) {
    const { value } = found;
    // A command's help has a description or a capitalised name where the value would be.
    const isArgument =
      isOption &&
      !/^-|^[A-Z_]+$|^[A-Z][a-z]+$|^(?:to|or|and|is|for|the|with|option|flag|if|in|on|as)$/.test(value) &&
      !gap[0].startsWith('  ');
    const isPassword =
      key.kind === 'password' && !isItem && /^(?=.*[a-z])(?=.*\d)[^\s(]{6,}$/i.test(value.slice(0, 100));
    const isWanted =
      isArgument ||
      isQuotedPassword ||
      isSetting ||
      isPassword ||
      looksRandom(value, key.kind === 'doubtful' ? 16 : 10);
    // A key of the next member is no value.
    const isKey =
      isItem && /^\\*["']\s?:/.test(text.slice(found.start + value.length, found.start + value.length + 20));
    if (value === '' || (isWanted && !isKey)) yield found;
  }
}

export function* afterScheme(text: string, name: string, start: number): Generator<Found> {
  const value = withoutPunctuation(matchAt(CREDENTIAL, text, start)?.[0] ?? '');
  const isWords = /^[A-Za-z][a-z]*(?:[-/][A-Za-z][a-z]*)?$|^[A-Z_]+$|^\w+=$|^[\d.]+$/.test(value);
  const isWanted = /^basic$/i.test(name)
    ? /^[A-Za-z\d+/]{8,4096}=*$/.test(value) &&
      /.[A-Z].*[A-Z\d=]/.test(value.slice(0, 100)) &&
      value.length % 4 === 0
    : value.length >= 6 && !isWords;
  if (isWanted && !isNonSecret(value)) yield { start, value, name };
}

/** A run of what a secret is made of, after whatever lies between two runs. */
const NEXT_RUN = sticky(
  String.raw`(?:\\{1,8}(?:[nrt]|u00(?:1[bB]|2[27]|3[cCeE])|["'])|[^\w\\]){1,24}(\w(?:[\w!$#%^*@+/-]|\\/|\\u002B){0,200}=*)`,
);
const MAX_RUNS = 6;
/** After these comes something else that may be random. */
const OTHER_SUBJECT =
  /^(?:\w*(?:Id|ID|_id|[hH]ash|[uU]r[il]|[pP]ath|[fF]ile|[tT]ype|[cC]ursor)|id|name|kid|sha\d*|commit|pattern|https?|description|title|format|version|nonce|fingerprint|public\w*|x|y|n)$/;
const NO_SECRET = /^[\da-f]{8}-[\da-f]{4}-|^[\da-f]{40}$|^sha\d|\/[a-z]{3,}\//;
const STRONG_PASSWORD = /^(?=.*[A-Za-z])(?=.*\d)(?!MASKED).+[!$#%^*]/;

/** Whatever the syntax, a value that looks machine-made is a secret if it comes within a few words of a secret's name. */
export function* nearby(text: string, { name, kind, end }: Key): Generator<Found> {
  for (let from = end, count = 0, run; count < MAX_RUNS && (run = matchAt(NEXT_RUN, text, from)); count++) {
    from = NEXT_RUN.lastIndex;
    const value = run[1]!;
    // An object, a statement or a JSON member has ended.
    if (/[};]|, ?\\*"\w+$/.test(run[0]) && (count > 0 || /^\\*"\s?:/.test(text.slice(from, from + 20))))
      return;
    if (OTHER_SUBJECT.test(value)) return;
    const isPassword =
      (kind === 'password' || /^(?:pass|auth)$/.test(name)) &&
      value.length >= 8 &&
      STRONG_PASSWORD.test(value);
    if (!isPassword && !looksRandom(value, kind === 'doubtful' ? 32 : 20)) continue;
    if (!NO_SECRET.test(value) && value.length < 200) yield { start: from - value.length, value, name };
    return;
  }
}
