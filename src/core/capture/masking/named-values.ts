/** Secrets that a name gives away, in JSON, YAML, TOML, XML, a shell, source code, a URL or a sentence. */
import {
  AFTER_STRING,
  BLANK,
  endOfQuoted,
  ESCAPED,
  GREATER_THAN,
  LESS_THAN,
  LINE_BREAK,
  matchAt,
  QUOTE,
  SPACE,
  unescaped,
} from './escapes';
import { withoutScheme, type Found } from './found';
import { isCode, isInnocent, looksRandom } from './innocent-values';
import { valuesIn } from './json-values';
import { kindOf, TELLING_WORD, type NameKind } from './secret-names';

const sticky = (pattern: string, flags = ''): RegExp => new RegExp(pattern, `y${flags}`);
/** A pattern for what lies just before a place. */
const behind = (pattern: string): RegExp => sticky(`(?<=${pattern})`);

const NAME_BEFORE = behind(
  String.raw`(?:^|[^\w.\\%-]|\\[nrt]|\\u\w{4}|%[\dA-F]{2}|%|\[[\d;]{1,12}m)([\w.-]{0,64}?)`,
);
const IN_QUERY = behind(String.raw`[?&#]|\\u0026|&amp;|%3F|%26`);
const AT_LINE_START = behind(String.raw`(?:^|${LINE_BREAK}|")(?:${SPACE}|- ){0,40}`);
const AFTER_TAG_START = behind(String.raw`${LESS_THAN}(?:\w{1,16}:)?`);
const AFTER_API = behind(String.raw`(?:API|[Aa]pi|[Ss]ecret|[Aa]ccess|[Ll]icense) `);
const IN_DEPENDENCIES = behind(
  String.raw`(?:dependentRequired|dependencies)${QUOTE}?:[^{}]{0,40}\{[^{}]{0,1000}`,
);

/** `name = `, `"name": `, `['name'] = `, `**Name:** ` and `name: str = `, or the `value` that follows a name. */
const ASSIGNMENT = sticky(
  String.raw`(?<keyQuote>${QUOTE})?(?:(?:,|${BLANK}){1,80}${QUOTE}?[vV]alue(?<valueQuote>${QUOTE})?)?(?:\]|\*\*)?` +
    String.raw`(?<separator>${SPACE}{0,40}(?:: ?&?[A-Za-z]{3,12} =|:=|=${GREATER_THAN}|[:=](?![:=])|%3[AD])(?:\*\*(?= ))?${SPACE}{0,40})`,
);
const OPENING = sticky(String.raw`(?:[bru]|SecretStr\()?(${QUOTE})(?:\1\1(?!\1))?`);
const NEXT_LINE = sticky(String.raw`${BLANK}{0,200}`);
const YAML_BLOCK = sticky(String.raw`(?:\||${GREATER_THAN})[-+]?${LINE_BREAK}{1,2}${SPACE}{1,40}`);
const ELEMENT = sticky(
  String.raw`(?: [^<>]{0,200}?)?${GREATER_THAN}${BLANK}{0,80}(?:<!\[CDATA\[)?(?!${BLANK})((?:[^\s<"\\]| (?=[^\s<\\])|${ESCAPED}){1,2000}?)(?:\]\]>)?${BLANK}{0,80}${LESS_THAN}\\{0,4}/`,
  'd',
);
const NEXT_ITEM = sticky(String.raw`${QUOTE},${BLANK}{0,80}(?=${QUOTE})`);
const NEXT_WORD = sticky(String.raw`(?: (?:is|was|to):?)?${SPACE}{1,8}`);
const SCHEME = sticky(String.raw`(?:Bearer|Basic|Token|Bot|Api-?Key|Negotiate|NTLM|DPoP)(?: +|%20)`, 'i');

const BARE = sticky(
  String.raw`(?:[^\s"'\x60\\&;<\x1b]+|${ESCAPED}|(?:\\\\){1,4}(?![nrtu\x22'\\])|[&;](?![\w. -]{1,40}=|amp;|quot;|[\s&"\\]|$)|<(?!/|br)){1,4096}`,
);
const PARAMETER = sticky(String.raw`(?:[^\s"'\x60\\&#<>)%]+|%(?!26|22)|${ESCAPED}){1,4096}`);
const REST_OF_LINE = sticky(String.raw`(?:[^\r\n"\\]|\\(?=["'])){0,200}`);
const MORE_WORDS = sticky(String.raw`(?: [\w!@$%^*-]+){1,24}(?=${LINE_BREAK}|$|")`);
const COOKIE = sticky(String.raw`(?:; ?)?[\w.-]{1,64}=((?:[^\s;"'\\]+|${ESCAPED}){1,4096})`);
const SCHEMA = /["'](?:type|\$ref|anyOf|oneOf|allOf|properties|description|enum|\w+SecurityScheme)["']/;

const MAX_DEPTH = 4;

interface Key {
  name: string;
  kind: NameKind;
  start: number;
  end: number;
}

/** A long value that is no secret is passed over as an empty one, or each name inside it would be read to its end again. */
const judged = ({ name }: Key, start: number, value: string, isWanted: boolean): Found =>
  isWanted
    ? { start, value, name }
    : { start: value.length > 256 ? start + value.length : start, value: '', name };

/** `places` are where a telling word may start. */
export function* secretsByName(text: string, places: number[]): Generator<Found> {
  let from = 0;
  for (const place of places) {
    const word = place >= from && matchAt(TELLING_WORD, text, place);
    if (!word) continue;
    const end = (from = place + word[0].length);
    const name = (matchAt(NAME_BEFORE, text, word.index)?.[1] ?? '') + word[0];
    for (const found of valuesOf(text, name, end)) {
      from = Math.max(from, found.start + found.value.length);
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
  const kind = /^identified by$/i.test(name) ? 'password' : isSpelledOut ? 'key' : kindOf(name, isParameter);
  if (!kind) return [];
  const key = { name, kind, start, end };
  const assignment = matchAt(ASSIGNMENT, text, end);
  if (!assignment) return withoutAssignment(text, key);
  const from = ASSIGNMENT.lastIndex;
  const { keyQuote, valueQuote = keyQuote, separator } = assignment.groups!;
  const isQuery = isParameter && (start > 0 || kindOf(name) === undefined) && !matchAt(OPENING, text, from);
  return isQuery || separator === '%3D'
    ? parameter(text, key, from)
    : assigned(text, key, from, separator!, valueQuote);
}

function isSecret({ name, kind }: Key, value: string): boolean {
  // Stars are kept in the list, since they may be a stand-in.
  if (/^\*+$/.test(value)) return kind !== 'doubtful';
  if (isInnocent(value)) return false;
  if (kind === 'doubtful')
    return (
      looksRandom(value, /pass|auth/i.test(name) ? 8 : 16) &&
      !/[/:].*[./:]|\.\w{2,4}$/.test(value.slice(-200))
    );
  // A model's output comes in tokens too, and so do coins.
  return !/^token$/i.test(name) || !/\s|^[A-Z]{2,5}$|^0x[\da-fA-F]{40}$|^\W+$/.test(value);
}

function* assigned(
  text: string,
  key: Key,
  start: number,
  separator: string,
  keyQuote?: string,
): Generator<Found> {
  const isJson = keyQuote !== undefined && separator.trim() === ':';
  const from = start + (matchAt(isJson ? NEXT_LINE : YAML_BLOCK, text, start)?.[0].length ?? 0);
  if (isJson && /[[{]/.test(text.charAt(from))) return yield* collection(text, key, from);
  if (/cookie$/i.test(key.name) && matchAt(COOKIE, text, from)) return yield* cookies(text, key, from);
  if (matchAt(OPENING, text, from)) return yield* quoted(text, key, from, keyQuote);
  if (!isJson) return yield* bare(text, key, from, separator);
  const number = /^\d{4,}(?=[\s,}\\]|$)/.exec(text.slice(from, from + 100))?.[0];
  if (number && key.kind === 'password') yield { start: from, value: number, name: key.name, isNumber: true };
}

function* quoted(text: string, key: Key, at: number, keyQuote?: string): Generator<Found> {
  const opening = matchAt(OPENING, text, at);
  if (!opening) return;
  const [start, quote] = [at + opening[0].length, opening[1]!];
  // In `"Enter a password:","next"` the quote opens nothing.
  if (quote !== keyQuote && /"$|u0022$/.test(quote) && matchAt(AFTER_STRING, text, start)) return;
  const { end, next } = endOfQuoted(text, start, quote);
  const found = withoutScheme(start, text.slice(start, end), key.name);
  const isCutShort = /^\\*$/.test(text.slice(end, end + 16));
  // As in `"password=" + password + "&next"`.
  const isConcatenation =
    quote !== keyQuote && /^\s*[+.,%)] |^[);]/.test(unescaped(found.value.slice(0, 20)));
  const isWanted = (next !== undefined || isCutShort) && !isConcatenation && isSecret(key, found.value);
  if (isWanted) yield found;
}

function* bare(text: string, key: Key, at: number, separator: string): Generator<Found> {
  const scheme = matchAt(SCHEME, text, at)?.[0] ?? '';
  const start = at + scheme.length;
  const whole = matchAt(BARE, text, start)?.[0] ?? '';
  let value = withoutPunctuation(whole);
  const after = whole.slice(value.length) + matchAt(REST_OF_LINE, text, start + whole.length)![0];
  const isSentence = separator.includes(':') && !scheme && /^[A-Za-z][a-z']*$/.test(value);
  if (isSentence) {
    const isEntry = matchAt(AT_LINE_START, text, key.start) !== null;
    if (key.kind === 'password' && isEntry)
      value += matchAt(MORE_WORDS, text, start + value.length)?.[0] ?? '';
    const goesOn = !value.includes(' ') && /^,? [^\s#]/.test(after);
    if (goesOn || (key.kind !== 'password' && !(isEntry && /[a-z][-_A-Z]|^[A-Z_]+$/.test(key.name)))) return;
  }
  const isOdbc = /^pwd$/i.test(key.name) && /^\{.*\W.*\}$/.test(whole.slice(0, 200));
  if (isOdbc) return yield { start: start + 1, value: whole.slice(1, -1), name: key.name };
  const isTooShort = value.length < (/^[\d.-]+$/.test(value) ? (key.kind === 'password' ? 4 : 8) : 3);
  const isStars = /^\*+$/.test(value);
  const isWanted =
    !isTooShort &&
    !isStars &&
    !whole.endsWith('...') &&
    isSecret(key, value) &&
    !isCode({ name: key.name, separator, value: unescaped(value), after: unescaped(after) });
  yield judged(key, start, isWanted ? value : whole, isWanted);
}

/** What ends a sentence or a list is no part of the value. */
function withoutPunctuation(value: string): string {
  const list = /,[\w.-]{1,40}[=:]|\):$/.exec(value)?.index ?? value.length;
  let end = list;
  while (end > 0 && ',.)]}'.includes(value[end - 1]!)) end--;
  return value.slice(0, end);
}

function* parameter(text: string, key: Key, start: number): Generator<Found> {
  const value = matchAt(PARAMETER, text, start)?.[0] ?? '';
  const isOAuth =
    key.name === 'code' && /grant_type=|state=/.test(text.slice(Math.max(start - 300, 0), start + 600));
  const isLikely =
    key.kind !== 'doubtful' || /sig|sid|session|auth/i.test(key.name) || (isOAuth && /[a-z]/.test(value));
  const isWanted =
    value.length > 2 &&
    !isInnocent(value) &&
    !/^\*+$/.test(value) &&
    (isLikely || looksRandom(value, 8) || /^[\w-]{20}/.test(value));
  yield judged(key, start, value, isWanted);
}

function* collection(text: string, key: Key, start: number): Generator<Found> {
  const isList = text[start] === '[';
  const opening = text.slice(start, start + 400);
  const holdsSecrets = isList
    ? !/^[^"']*\{/.test(opening) && !matchAt(IN_DEPENDENCIES, text, key.start)
    : /^(?:credentials?|creds|secrets|passwords|api_?keys)$/i.test(key.name) &&
      !SCHEMA.test(unescaped(opening));
  if (!holdsSecrets) return;
  for (const found of valuesIn(text, start, key.name, MAX_DEPTH))
    if (!found.isNumber && isSecret(key, found.value)) yield found;
}

function* cookies(text: string, { name }: Key, start: number): Generator<Found> {
  for (let from = start, cookie; (cookie = matchAt(COOKIE, text, from));) {
    from = COOKIE.lastIndex;
    const value = cookie[1]!;
    if (value.length > 2 && !isInnocent(value)) yield { start: from - value.length, value, name };
    // The rest are its attributes.
    if (/^set/i.test(name)) return;
  }
}

/** An XML element, an option with its argument, a header as a pair, or words: "the password is hunter2". */
function* withoutAssignment(text: string, key: Key): Generator<Found> {
  const { name, start, end } = key;
  const element = matchAt(AFTER_TAG_START, text, start) && matchAt(ELEMENT, text, end);
  if (element) {
    if (isSecret(key, element[1]!)) yield { start: element.indices![1]![0], value: element[1]!, name };
    return;
  }
  const gap = matchAt(NEXT_ITEM, text, end) ?? matchAt(NEXT_WORD, text, end);
  if (!gap) return;
  const from = end + gap[0].length;
  const isQuoted = matchAt(OPENING, text, from) !== null;
  const isOption = name.startsWith('--');
  const isSql =
    isQuoted && /^(?:PASSWORD|identified by)$/i.test(name) && name === name.toUpperCase() && gap[0] === ' ';
  const isItem = gap[0].includes(',');
  if (isItem && !/^-|^[A-Z]|-/.test(name)) return;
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
      isArgument || isSql || isPassword || looksRandom(value, key.kind === 'doubtful' ? 16 : 10);
    // A key of the next member is no value.
    const isKey =
      isItem && /^\\*["']\s?:/.test(text.slice(found.start + value.length, found.start + value.length + 20));
    if (value === '' || (isWanted && !isKey)) yield found;
  }
}

const CREDENTIAL = sticky(String.raw`(?:[\w.~+/=|-]+|${ESCAPED}|%\w\w){1,4096}`);

function* afterScheme(text: string, name: string, start: number): Generator<Found> {
  const value = withoutPunctuation(matchAt(CREDENTIAL, text, start)?.[0] ?? '');
  const isWords = /^[A-Za-z][a-z]*(?:[-/][A-Za-z][a-z]*)?$|^[A-Z_]+$|^\w+=$|^[\d.]+$/.test(value);
  const isWanted = /^basic$/i.test(name)
    ? /^[A-Za-z\d+/]{8,4096}=*$/.test(value) &&
      /.[A-Z].*[A-Z\d=]/.test(value.slice(0, 100)) &&
      value.length % 4 === 0
    : value.length >= 6 && !isWords;
  if (isWanted && !isInnocent(value)) yield { start, value, name };
}
