/** Secrets that a name gives away, in JSON, YAML, TOML, XML, a shell, source code, a URL or a sentence. */
import { endOf, type Found } from './found';
import { valuesIn } from './json-values';
import { looksRandom } from './looks-random';
import { afterScheme, nearby, withoutAssignment } from './nearby-values';
import { isNonSecret } from './non-secrets';
import {
  anyOf,
  behind,
  BLANK,
  ESCAPED,
  GREATER_THAN,
  LINE_BREAK,
  matchAt,
  QUOTE,
  raw,
  sequence,
  SPACE,
  sticky,
  unescaped,
} from './patterns';
import {
  bareValue,
  isSecret,
  judged,
  OPENING_QUOTE,
  quotedValue,
  withoutPunctuation,
  type Key,
} from './read-value';
import { isPinName, kindOf, SECRET_WORD } from './secret-names';

/** What a name may follow: the start of the text, punctuation, an escape such as `\n` or `%26`, or a colour code. */
const NAME_BOUNDARY = anyOf('^', /[^\w.\\%-]/, /\\[nrt]|\\u\w{4}/, /%[\dA-F]{2}|%/, /\[[\d;]{1,12}m/);
/** Captures the start of a name, such as the `db_` of `db_password`. */
const NAME_BEFORE = behind(raw`${NAME_BOUNDARY}([\w.-]{0,64}?)`);
const IN_QUERY = behind(raw`[?&#]|\\u0026|&amp;|%3F|%26`);
/** `API key` */
const AFTER_API = behind('(?:API|[Aa]pi|[Ss]ecret|[Aa]ccess|[Ll]icense) ');
/** `user: 'ann', pass` */
const AFTER_USER = behind(`[uU]ser(?:name)?${QUOTE}? ?[:=].{1,80}`);
/** In a JSON Schema, `"dependentRequired": {"password": ["confirm"]}` lists names. */
const IN_DEPENDENCIES = behind(raw`(?:dependentRequired|dependencies)${QUOTE}?:[^{}]{0,40}\{[^{}]{0,1000}`);

const SEPARATOR = anyOf(
  /: ?&?[A-Za-z]{3,12} =/, // token: str =
  ':=',
  `=${GREATER_THAN}`,
  /[:=](?![:=])/, // neither :: nor ==
  /%3[AD]/,
);
/** What lies between a name and its value. */
const ASSIGNMENT = sticky(
  sequence(
    `(?<keyQuote>${QUOTE})?`,
    `(?:(?:,|${BLANK}){1,80}${QUOTE}?[vV]alue(?<valueQuote>${QUOTE})?)?`, // "name": "token", "value":
    /(?:\]|\*\*)?/, // ['token'] =, **Token**:
    raw`(?<separator>${SPACE}{0,40}${SEPARATOR}(?:\*\*(?= ))?${SPACE}{0,40})`,
  ),
);
const NEXT_LINE = sticky(`${BLANK}{0,200}`);
/** `password: |` or `password: >-`, with the value on the next line. */
const YAML_BLOCK = sticky(raw`(?:\||${GREATER_THAN})[-+]?${LINE_BREAK}{1,2}${SPACE}{1,40}`);

const PARAMETER_VALUE = sticky(`${anyOf(/[^\s"'\x60\\&#<>)%]+/, /%(?!26|22)/, ESCAPED)}{1,4096}`);
/** `; name=value` */
const COOKIE = sticky(raw`(?:; ?)?[\w.-]{1,64}=((?:[^\s;"'\\]+|${ESCAPED}){1,4096})`);
const SCHEMA_KEYWORD =
  /["'](?:type|\$ref|anyOf|oneOf|allOf|properties|description|enum|\w+SecurityScheme)["']/;
/** A list of secrets often has only their names, such as `DB_PASSWORD`. */
const VARIABLE = /^[A-Z]{1,20}(?:_[A-Z]{1,20})+$/;

const MAX_DEPTH = 4;

/** `places` are the indexes at which one of `SECRET_WORDS` may start. */
export function* secretsByName(text: string, places: number[]): Generator<Found> {
  let from = 0;
  for (const place of places) {
    const word = place >= from && matchAt(SECRET_WORD, text, place);
    if (!word) continue;
    const end = (from = place + word[0].length);
    const name = (matchAt(NAME_BEFORE, text, word.index)?.[1] ?? '') + word[0];
    for (const found of valuesOf(text, name, end)) {
      from = Math.max(from, endOf(found));
      if (found.value !== '') yield found;
    }
  }
}

function valuesOf(text: string, name: string, end: number): Iterable<Found> {
  const start = end - name.length;
  if (/^(?:bearer|basic)$/i.test(name) && text[end] === ' ') return afterScheme(text, name, end + 1);
  const isParameter =
    /[=%]/.test(text.charAt(end)) && (start === 0 || matchAt(IN_QUERY, text, start) !== null);
  const isSpelledOut = /^key$/i.test(name) && matchAt(AFTER_API, text, start);
  const isLogin = /^pass$/i.test(name) && matchAt(AFTER_USER, text, start);
  const kind =
    isLogin || /^identified by$/i.test(name) ? 'password' : isSpelledOut ? 'key' : kindOf(name, isParameter);
  if (!kind) return [];
  const key = { name, kind, start, end };
  const found = [...statedValues(text, key, isParameter)];
  // If no value was found, a random one nearby counts. A doubtful name is too common for that, except in a sentence,
  // in OpenSSL's `pass:` and in Python's `auth=`.
  const looksNearby = kind !== 'doubtful' || /^(?:key |pass:|auth=)$/.test(name + text[end]);
  return looksNearby && found.every(({ value, start: at }) => value === '' && at - end < 256)
    ? nearby(text, key)
    : found;
}

function statedValues(text: string, key: Key, isParameter: boolean): Iterable<Found> {
  const { name, start, end } = key;
  const assignment = matchAt(ASSIGNMENT, text, end);
  if (!assignment) return withoutAssignment(text, key);
  const from = ASSIGNMENT.lastIndex;
  const { keyQuote, valueQuote = keyQuote, separator } = assignment.groups!;
  const isQuery =
    isParameter && (start > 0 || kindOf(name) === undefined) && !matchAt(OPENING_QUOTE, text, from);
  return isQuery || separator === '%3D'
    ? parameterValue(text, key, from)
    : assignedValues(text, key, from, separator!, valueQuote);
}

function* assignedValues(
  text: string,
  key: Key,
  start: number,
  separator: string,
  keyQuote?: string,
): Generator<Found> {
  const isJson = keyQuote !== undefined && separator.trim() === ':';
  const from = start + (matchAt(isJson ? NEXT_LINE : YAML_BLOCK, text, start)?.[0].length ?? 0);
  if (isJson && /[[{]/.test(text.charAt(from))) return yield* collectionValues(text, key, from);
  if (/cookie$/i.test(key.name) && matchAt(COOKIE, text, from)) return yield* cookieValues(text, key, from);
  if (matchAt(OPENING_QUOTE, text, from)) return yield* quotedValue(text, key, from, keyQuote);
  // Go prints a header as `Name:[value]`.
  const isGoHeader = separator === ':' && /^[A-Z].*-/.test(key.name) && text[from] === '[';
  if (!isJson) return yield* bareValue(text, key, isGoHeader ? from + 1 : from, separator);
  const number = /^\d{4,}(?=[\s,}\\]|$)/.exec(text.slice(from, from + 100))?.[0];
  if (number && (key.kind === 'password' || isPinName(key.name)))
    yield { start: from, value: number, name: key.name, isNumber: true };
}

function* parameterValue(text: string, key: Key, start: number): Generator<Found> {
  const value = withoutPunctuation(matchAt(PARAMETER_VALUE, text, start)?.[0] ?? '');
  const isOAuth =
    key.name === 'code' && /grant_type=|state=/.test(text.slice(Math.max(start - 300, 0), start + 600));
  const isLikely =
    key.kind !== 'doubtful' || /sig|sid|session|auth/i.test(key.name) || (isOAuth && /[a-z]/.test(value));
  const isWanted =
    value.length > 2 &&
    !isNonSecret(value) &&
    !/^\*+$/.test(value) &&
    (isLikely || looksRandom(value, 8) || /^[\w-]{20}/.test(value));
  yield judged(key, start, value, isWanted);
}

function* collectionValues(text: string, key: Key, start: number): Generator<Found> {
  const isList = text[start] === '[';
  const opening = text.slice(start, start + 400);
  const holdsSecrets = isList
    ? !/^[^"']*\{/.test(opening) && !matchAt(IN_DEPENDENCIES, text, key.start)
    : /^(?:credentials?|creds|secrets|passwords|api_?keys)$/i.test(key.name) &&
      !SCHEMA_KEYWORD.test(unescaped(opening));
  if (!holdsSecrets) return;
  for (const found of valuesIn(text, start, key.name, MAX_DEPTH))
    if (!found.isNumber && isSecret(key, found.value) && !(isList && VARIABLE.test(found.value))) yield found;
}

function* cookieValues(text: string, { name }: Key, start: number): Generator<Found> {
  for (let from = start, cookie; (cookie = matchAt(COOKIE, text, from));) {
    from = COOKIE.lastIndex;
    const value = cookie[1]!;
    if (value.length > 2 && !isNonSecret(value)) yield { start: from - value.length, value, name };
    // The rest are its attributes.
    if (/^set/i.test(name)) return;
  }
}
