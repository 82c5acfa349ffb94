/** Reads the value that follows a secret’s name, and judges it. */
import { withoutScheme, type Found } from './found';
import { looksRandom } from './looks-random';
import { isNonSecret } from './non-secrets';
import { isCode } from './source-code';
import {
  AFTER_STRING,
  anyOf,
  behind,
  BLANK,
  endOfQuoted,
  ESCAPED,
  LINE_BREAK,
  matchAt,
  matching,
  QUOTE,
  raw,
  SPACE,
  sticky,
  unescaped,
} from './patterns';
import { isPinName, type NameKind } from './secret-names';

/** Only indentation or a list's dashes come before, on the line or in the JSON string. */
const AT_LINE_START = behind(`(?:^|${LINE_BREAK}|")(?:${SPACE}|- ){0,40}`);
const SCHEME = sticky('(?:Bearer|Basic|Token|Bot|Api-?Key|Negotiate|NTLM|DPoP)(?: +|%20)', 'i');
const BARE_VALUE = sticky(
  anyOf(
    raw`[^\s"'\x60\\&;<\x1b]+`,
    ESCAPED,
    /(?:\\\\){1,4}(?![nrtu\x22'\\])/, // a backslash that starts no escape
    /[&;](?![\w. -]{1,40}=|amp;|quot;|[\s&"\\]|$)/, // & or ; that starts no other setting
    /<(?!\/|br)/, // < that starts no tag
  ) + '{1,4096}',
);
const REST_OF_LINE = sticky(raw`(?:[^\r\n"\\]|\\(?=["'])){0,200}`);
/** The rest of a passphrase, up to the end of its line. */
const MORE_WORDS = sticky(raw`(?: [\w!@$%^*-]+){1,24}(?=${LINE_BREAK}|$|")`);
/** Matches after the last member of an object in source code, which has no comma. */
const OBJECT_ENDS = sticky(`${BLANK}{0,80}[})]`);
const ONE_WORD = /^\w[^\s\\,;)]*$/;
/** A quote, also Python's `b"`, `"""` and `SecretStr("`. */
export const OPENING_QUOTE = sticky(raw`(?:[bru]|SecretStr\()?(${QUOTE})(?:\1\1(?!\1))?`);

const STARS = /^\*+$/;
const LETTERS_AND_DIGITS = /^(?=.*[a-z])(?=.*\d)\S{6,64}$/i;
const PATH_OR_FILE = /[/:].*[./:]|\.\w{2,4}$/;
/** The other things that are called a token. */
const OTHER_TOKEN = matching(
  /\s|^\W+$|^\d+\.\d+$/, // a piece of a model's output
  /^[A-Z]{2,5}$|^0x[\da-fA-F]{40}$/, // a coin: ETH, or its contract's address
  /^[@:]?[A-Za-z-]+(?:\.(?:[A-Za-z_-]+|\$\w{1,3}))+$|^[@:][A-Za-z]+$/, // a lexer's: string.quote, @rematch
);
/** In a tool call or an A2A push config, even a short word under `token` is a secret. */
const CALL_OR_CONFIG = /"url"|ushNotification|"arguments"/;

/** A secret's name, and where it stands in the text. */
export interface Key {
  name: string;
  kind: NameKind;
  start: number;
  end: number;
}

/**
 * Returns the value if it is a secret, and else an empty value. After a long value the empty one is placed at its end,
 * so that the search skips it: otherwise each name inside it would be read to that end again.
 */
export const judged = ({ name }: Key, start: number, value: string, isWanted: boolean): Found =>
  isWanted
    ? { start, value, name }
    : { start: value.length > 256 ? start + value.length : start, value: '', name };

export function isSecret({ name, kind }: Key, value: string): boolean {
  // Stars count, since they may be a stand-in that must not be sent.
  if (STARS.test(value)) return kind !== 'doubtful';
  if (isNonSecret(value)) return false;
  if (/^\d{4,8}$/.test(value) && isPinName(name)) return true;
  if (/pass$/i.test(name) && LETTERS_AND_DIGITS.test(value.slice(0, 65))) return true;
  if (kind === 'doubtful')
    return looksRandom(value, /pass|auth/i.test(name) ? 8 : 16) && !PATH_OR_FILE.test(value.slice(-200));
  return !/^token|defaultToken/i.test(name) || !OTHER_TOKEN.test(value.slice(0, 100));
}

export function* quotedValue(text: string, key: Key, at: number, keyQuote?: string): Generator<Found> {
  const opening = matchAt(OPENING_QUOTE, text, at);
  if (!opening) return;
  const [start, quote] = [at + opening[0].length, opening[1]!];
  // In `"Enter a password:","next"` the quote opens nothing.
  if (quote !== keyQuote && /"$|u0022$/.test(quote) && matchAt(AFTER_STRING, text, start)) return;
  const { end, next } = endOfQuoted(text, start, quote);
  const found = withoutScheme(start, text.slice(start, end), key.name);
  // A string that is half typed, or cut off by a log, has no closing quote. In `"password="+x` none was opened.
  const isCutShort =
    /^\\*$/.test(text.slice(end, end + 16)) || quote === keyQuote || ONE_WORD.test(found.value.slice(0, 200));
  // As in `"password=" + password + "&next"`.
  const isConcatenation =
    quote !== keyQuote && /^\s*[+.,%)] |^[);]/.test(unescaped(found.value.slice(0, 20)));
  const isWanted =
    (next !== undefined || isCutShort) &&
    !isConcatenation &&
    !isWordToken(text, key, found.value, keyQuote) &&
    isSecret(key, found.value);
  if (isWanted) yield found;
}

/** Whether a plain word under `token` is a piece of a model's output, or a lexer's token. */
function isWordToken(text: string, { name, end }: Key, value: string, keyQuote: string | undefined): boolean {
  if (name !== 'token' || !/^[A-Za-z][a-z]{0,11}$/.test(value)) return false;
  // Source code, unlike data, leaves its keys without quotes.
  if (keyQuote === undefined) return text[end] === ':';
  const around = unescaped(text.slice(Math.max(end - 600, 0), end + 600));
  return around.includes('logprob') || (value.length < 6 && !CALL_OR_CONFIG.test(around));
}

export function* bareValue(text: string, key: Key, at: number, separator: string): Generator<Found> {
  const scheme = matchAt(SCHEME, text, at)?.[0] ?? '';
  const start = at + scheme.length;
  const whole = matchAt(BARE_VALUE, text, start)?.[0] ?? '';
  let value = withoutPunctuation(whole);
  const after = whole.slice(value.length) + matchAt(REST_OF_LINE, text, start + whole.length)![0];
  // A placeholder such as `<your token>`, or the verdict of a test.
  if (/^<[A-Za-z]+ [\w -]+>/.test(whole.slice(0, 40) + after) || (key.name === 'PASS' && separator === ': '))
    return;
  const isSentence = separator.includes(':') && !scheme && /^[A-Za-z][a-z']*$/.test(value);
  if (isSentence) {
    const isEntry = matchAt(AT_LINE_START, text, key.start) !== null;
    if (key.kind === 'password' && isEntry)
      value += matchAt(MORE_WORDS, text, start + value.length)?.[0] ?? '';
    const goesOn = !value.includes(' ') && /^,? [^\s#]/.test(after);
    if (goesOn || (key.kind !== 'password' && !(isEntry && /[a-z][-_A-Z]|^[A-Z_]+$/.test(key.name)))) return;
  }
  // ODBC puts a password with special characters in braces: `Pwd={a;b}`.
  const isOdbc = /^pwd$/i.test(key.name) && /^\{.*\W.*\}$/.test(whole.slice(0, 200));
  if (isOdbc) return yield { start: start + 1, value: whole.slice(1, -1), name: key.name };
  const isTooShort = value.length < (/^[\d.-]+$/.test(value) ? (key.kind === 'password' ? 4 : 8) : 3);
  const isYaml =
    key.kind === 'password' &&
    separator === ': ' &&
    after === '' &&
    matchAt(AT_LINE_START, text, key.start) !== null &&
    !matchAt(OBJECT_ENDS, text, start + whole.length);
  const isStars = STARS.test(value);
  const isWanted =
    !isTooShort &&
    !isStars &&
    !isNonSecret(whole) &&
    isSecret(key, value) &&
    !isCode({ name: key.name, separator, value: unescaped(value), after: unescaped(after), isYaml });
  yield judged(key, start, isWanted ? value : whole, isWanted);
}

/** Cuts off closing punctuation, and the next item of a list such as `a,user=b`. */
export function withoutPunctuation(value: string): string {
  const list = /,[\w.-]{1,40}[=:]|\):$/.exec(value)?.index ?? value.length;
  let end = list;
  while (end > 0 && ',.)]}'.includes(value[end - 1]!)) end--;
  return value.slice(0, end);
}
