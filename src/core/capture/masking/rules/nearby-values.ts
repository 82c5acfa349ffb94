/** Secrets that follow their name without an equals sign or a colon. */
import { endOf, type Found } from './found';
import { looksRandom } from './looks-random';
import { isNonSecret } from './non-secrets';
import {
  anyOf,
  behind,
  BLANK,
  ESCAPED,
  GREATER_THAN,
  LESS_THAN,
  matchAt,
  QUOTE,
  raw,
  sequence,
  SPACE,
  sticky,
  wholly,
} from './patterns';
import { bareValue, isSecret, OPENING_QUOTE, quotedValue, withoutPunctuation, type Key } from './read-value';

/** `<password` or `<wsse:Password` */
const AFTER_TAG_START = behind(raw`${LESS_THAN}(?:\w{1,16}:)?`);
/** Matches the rest of an XML element after its name, and captures its text. */
const ELEMENT = sticky(
  sequence(
    `(?: [^<>]{0,200}?)?${GREATER_THAN}`, // attributes and >
    raw`${BLANK}{0,80}(?:<!\[CDATA\[)?(?!${BLANK})`,
    `(${anyOf(/[^\s<"\\]/, / (?=[^\s<\\])/, ESCAPED)}{1,2000}?)`,
    raw`(?:\]\]>)?${BLANK}{0,80}${LESS_THAN}\\{0,4}/`, // ]]> and </
  ),
  'd',
);
/** Leads to the next string of a list: `["--token", "…"]` */
const NEXT_ITEM = sticky(`${QUOTE},${BLANK}{0,80}(?=b?${QUOTE})`);
/** Leads to a string literal in code. */
const BEFORE_LITERAL = sticky(
  anyOf(
    /(?<=\b(?:[sS]et|[wW]ith)[A-Z]\w{0,30})\(/, // setPassword("…")
    raw`(?<=[A-Z]{3})(?:${QUOTE}[)\]])? (?:\|\||\?\?|or) `, // env.API_KEY || "…"
  ) + `(?=${QUOTE})`,
);
/** Leads to the next word or table cell: `password …`, `password is …`, `password | …` */
const NEXT_WORD = sticky(raw`(?: (?:is|was|to):?|${SPACE}{1,40}\|)?${SPACE}{1,8}`);
/** A Dockerfile's `ENV TOKEN …`, or a call such as `getenv("TOKEN", "…")`. */
const AFTER_SETTER = behind(
  raw`ENV |(?:define|[gG]et[eE]nv|environ\.get|[sS]et(?:[eE]nv|default|Property))\( ?${QUOTE}`,
);
const AFTER_WITH = behind('with ');
/** After an option, a command's help has another option, a capitalised name or prose where the value would be. */
const HELP_TEXT = /^-|^[A-Z_]+$|^[A-Z][a-z]+$|^(?:to|or|and|is|for|the|with|option|flag|if|in|on|as)$/;
const LETTERS_AND_DIGITS = /^(?=.*[a-z])(?=.*\d)[^\s(]{6,}$/i;

/** Reads an XML element, an option's argument, a header as a pair, or a sentence: "the password is hunter2". */
export function* withoutAssignment(text: string, key: Key): Generator<Found> {
  const { name, start, end } = key;
  const element = matchAt(AFTER_TAG_START, text, start) && matchAt(ELEMENT, text, end);
  if (element) {
    if (isSecret(key, element[1]!)) yield { start: element.indices![1]![0], value: element[1]!, name };
    return;
  }
  const literal = matchAt(BEFORE_LITERAL, text, end);
  if (literal) return yield* quotedValue(text, key, end + literal[0].length);
  const gap = matchAt(NEXT_ITEM, text, end) ?? matchAt(NEXT_WORD, text, end);
  if (!gap) return;
  const from = end + gap[0].length;
  const isQuoted = matchAt(OPENING_QUOTE, text, from) !== null;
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
  for (const found of isQuoted ? quotedValue(text, key, from) : bareValue(text, key, from, '=')) {
    const { value } = found;
    const isArgument = isOption && !HELP_TEXT.test(value) && !gap[0].startsWith('  ');
    const isPassword = key.kind === 'password' && !isItem && LETTERS_AND_DIGITS.test(value.slice(0, 100));
    const isWanted =
      isArgument ||
      isQuotedPassword ||
      isSetting ||
      isPassword ||
      looksRandom(value, key.kind === 'doubtful' ? 16 : 10);
    // In JSON, the next string may be the key of the next member.
    const isKey = isItem && /^\\*["']\s?:/.test(text.slice(endOf(found), endOf(found) + 20));
    if (value === '' || (isWanted && !isKey)) yield found;
  }
}

const CREDENTIAL = sticky(`${anyOf(/[\w.~+/=|-]+/, ESCAPED, /%\w\w/)}{1,4096}`);
/** What follows "Bearer" in prose or in a challenge. */
const NOT_A_TOKEN = wholly(
  /[A-Za-z][a-z]*(?:[-/][A-Za-z][a-z]*)?/, // authentication, token-based
  /[A-Z_]+/, // YOUR_TOKEN
  /\w+=/, // realm=
  /[\d.]+/,
);

/** Finds the credential after `Bearer` or `Basic`. */
export function* afterScheme(text: string, name: string, start: number): Generator<Found> {
  const value = withoutPunctuation(matchAt(CREDENTIAL, text, start)?.[0] ?? '');
  const isWanted = /^basic$/i.test(name)
    ? looksLikeBase64(value)
    : value.length >= 6 && !NOT_A_TOKEN.test(value);
  if (isWanted && !isNonSecret(value)) yield { start, value, name };
}

/** Unlike a word, base64 has capitals in the middle. */
const looksLikeBase64 = (value: string): boolean =>
  /^[A-Za-z\d+/]{8,4096}=*$/.test(value) &&
  /.[A-Z].*[A-Z\d=]/.test(value.slice(0, 100)) &&
  value.length % 4 === 0;

/** Punctuation or white space, also in escaped form. */
const GAP = anyOf(/\\{1,8}(?:[nrt]|u00(?:1[bB]|2[27]|3[cCeE])|["'])/, /[^\w\\]/);
/** Captures the next run of the characters that secrets are made of. */
const NEXT_RUN = sticky(raw`${GAP}{1,24}(\w(?:[\w!$#%^*@+/-]|\\/|\\u002B){0,200}=*)`);
const MAX_RUNS = 6;
/** After one of these names comes something else that may be random. */
const OTHER_SUBJECT = wholly(
  /\w*(?:Id|ID|_id|[hH]ash|[uU]r[il]|[pP]ath|[fF]ile|[tT]ype|[cC]ursor)/,
  /id|name|kid|sha\d*|commit|pattern|https?|description|title|format|version|nonce|fingerprint|public\w*/,
  /x|y|n/, // the public members of a JWK
);
/** A UUID, a commit, a hash or a path. */
const RANDOM_NON_SECRET = /^[\da-f]{8}-[\da-f]{4}-|^[\da-f]{40}$|^sha\d|\/[a-z]{3,}\//;
/** Letters, digits and a symbol. */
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
    if (!RANDOM_NON_SECRET.test(value) && value.length < 200)
      yield { start: from - value.length, value, name };
    return;
  }
}
