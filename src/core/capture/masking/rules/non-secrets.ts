/** What stands under a secret's name and is no secret: a placeholder, a type, a message, or code that fetches one. */
import { looksRandom } from './looks-random';
import { unescaped } from './patterns';

const PLACEHOLDER = new RegExp(
  `^(?:${[
    String.raw`\$\{.*|\$\(.*|\$[A-Z_][A-Z\d_]*|\$[a-z_]+(?:[A-Z][a-z]+)*|\$env:\w+|%\w+%|%(?:\(\w+\))?[sdv]|#\{.*\}`,
    String.raw`\{\{.*|\{[\w.]*\}|<.*>|\[[A-Za-z _]+\]`,
    String.raw`[\w-]{0,12}(?:\.{3}|…|[xX]{4,})|(?:your|YOUR|Your)[-_ ][A-Za-z_ -]+|REDACTED|\*{3,}[A-Za-z]\w{0,3}|\W{1,2}|(\W)\1+`,
  ].join('|')})$`,
);
const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|n\/a|str|string|int|integer|number|bool|boolean|bytes|text|object|any|unknown|void|never|optional|required|include|omit|same-origin|bearer|basic|oauth2?|invalid|expired|missing|incorrect|empty|unset|set|read|write|ok|valid|enabled|disabled|hidden|redacted)[.!]?$/i;
/** A package's version, or where the secret is kept. */
const REFERENCE =
  /^(?:[~^]|[<>]=? ?)\d+\.\d|^\d+\.\d+\.\d+$|^(?:~|\.{1,2})\/|^\/(?:[a-z._][\w.-]{0,19}\/)+[\w.-]{0,40}$|^https?:\/\/|^(?:op|vault):\/\/|^arn:aws:|^projects\/[\w-]+\/secrets\//;
const KEY_FILE = /^(?:[A-Z]:)?[\w./\\-]+\.(?:json|pem|key|crt|p12|pfx|p8|jks|ya?ml|txt)$/;
const MESSAGE =
  /\b(?:must|should|required|invalid|missing|enter|cannot|can't|please|at least|optional|too (?:short|long|weak)|is not|does not)\b|^[A-Z][a-z]* (?:.* )?(?:the|a|an|of|for|to|is|your|with|used)\b|^(?:The|An?|Your) |^[A-Z][\w' ]* (?:[Pp]assword|[Tt]oken|[Kk]ey|[Ss]ecret)\b|^(?:the|your) .*(?:password|token|key|secret)\b/;
const LABEL = /^(?:Password|Passphrase|Token|Secret|Authorization|Cookie|Credentials)s?:? ?$/;
/** The name of the variable that holds it. */
const VARIABLE_NAME = /^[A-Z]+(?:_[A-Z]+)*_(?:KEY|TOKEN|SECRET|PASSWORD)$/;
/** No placeholder or message is longer, and the patterns need not read a megabyte. */
const MAX_LENGTH = 400;

export const isKeyword = (value: string): boolean => KEYWORD.test(value);

export function isNonSecret(written: string): boolean {
  if (written.length > MAX_LENGTH) return false;
  const value = unescaped(written);
  const isMessage = value.includes(' ') && MESSAGE.test(value);
  return (
    isMessage ||
    [KEYWORD, PLACEHOLDER, LABEL, VARIABLE_NAME, KEY_FILE].some((kind) => kind.test(value)) ||
    (REFERENCE.test(value) && (value.includes(':') || !looksRandom(value, 32)))
  );
}

const IDENTIFIER = /^[A-Za-z_$]+\d?$/;
const MEMBER = /^[!&*@]?[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$#][\w$]*)+!?$/;
const COMMON_OBJECT =
  /^(?:self|this|process|os|env|config|cfg|settings|args|opts|options|req|params|var|data)\b/;
/** A call, an index or a generic type, which closes on its line or goes on to the next. */
const CALL = /^[!&*@]?[A-Za-z_$][\w$.:?!>-]{0,80}(?:[([<](?:$|["'`{\\]|.{0,200}?[)\]>](?![A-Za-z\d])))/;
const OPERATOR_OR_KEYWORD =
  /^(?:[([{=>|/]|<%|!!|\?[a-z ]*$|![a-z]+$|-?\$\(|[-+]{2}|(?:await|new|typeof|function|async|yield|lambda|not|keyof|readonly)$)/;
const PASSWORD_VARIABLE = /^[A-Z\d_]*(?:PASS|PWD|SECRET)[A-Z\d_]*$/;
/** A template, a path, a call with a literal or no argument, or the name of where secrets are kept. */
const FETCHES_SECRET =
  /^(?:[[{]|<%|-?\$\(|\/[a-z]+(?:\/|$))|\((?:\)|$|["'\\])|\[["'\\]|pass|pw|secret|env|config|cfg|settings|args|self\b/i;
const CODE_GOES_ON = /^(?:[,)]| ?[}\]]| (?:[=|?&+]|as |or |if |and ))/;

interface Assignment {
  name: string;
  /** With the spaces around it. */
  separator: string;
  value: string;
  /** The rest of the line. */
  after: string;
  /** It has a line to itself, and no bracket closes after it. */
  isYaml: boolean;
}

/** Whether a value without quotes is an expression. */
export function isCode({ name, separator, value, after, isYaml }: Assignment): boolean {
  if (value.length > MAX_LENGTH || looksRandom(value, 16)) return false;
  // In a shell or a .env file, dots and brackets are part of a value.
  const isVariable = PASSWORD_VARIABLE.test(name) && separator === '=' && !/^(?:,|\)[,)])/.test(after);
  if (isVariable && /\W/.test(value) && !FETCHES_SECRET.test(value + after.slice(0, 2))) return false;
  if (OPERATOR_OR_KEYWORD.test(value) || CALL.test(value + after)) return true;
  if (MEMBER.test(value)) return COMMON_OBJECT.test(value) || !/\d/.test(value);
  if (!IDENTIFIER.test(value)) return false;
  const isSpaced = separator.includes(' ');
  if (/^(?:self|this)\./.test(name) || (isSpaced && after.startsWith(';'))) return true;
  if (/\d/.test(value)) return value.slice(0, -1) === name;
  // In a shell or a .env file, a word is a value.
  if (name === name.toUpperCase() && !separator.includes(' =') && !after.startsWith(',')) return false;
  // As in a log's `[user=app, password=swordfish]`.
  if (
    separator === '=' &&
    /pass|pwd/i.test(name) &&
    /^(?!.*(?:pass|pw|secret|key|value|input))[a-z]{6,}$/.test(value)
  )
    return false;
  // A type would start with a capital.
  if (isYaml && /^[a-z]/.test(value)) return false;
  const isCompound = /_|[a-z][A-Z]/.test(value);
  const namesSecret = isCompound && /pass|pwd|secret|token|key|cred|auth/i.test(value);
  return (
    CODE_GOES_ON.test(after) ||
    namesSecret ||
    (separator.includes(' =') && (isCompound || name.endsWith(value)))
  );
}
