/** Tells a secret from source code that fetches one, as in `password = os.environ["DB"]`. */
import { looksRandom } from './looks-random';
import { MAX_NON_SECRET_LENGTH } from './non-secrets';
import { matching } from './patterns';

const IDENTIFIER = /^[A-Za-z_$]+\d?$/;
/** `user.password`, `req?.token`, `Config::KEY`, `$this->key` */
const MEMBER = /^[!&*@]?[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$#][\w$]*)+!?$/;
const COMMON_OBJECT =
  /^(?:self|this|process|os|env|config|cfg|settings|args|opts|options|req|params|var|data)\b/;
/** `getKey()`, `env["KEY"]` or `Secret<T>`. Its bracket closes on its line, or the line ends there. */
const CALL = /^[!&*@]?[A-Za-z_$][\w$.:?!>-]{0,80}(?:[([<](?:$|["'`{\\]|.{0,200}?[)\]>](?![A-Za-z\d])))/;
const OPERATOR_OR_KEYWORD = matching(
  /^(?:[([{=>|/]|<%|!!|-?\$\(|[-+]{2})/, // (a || b), <%= key %>, $(cat key)
  /^(?:\?[a-z ]*|![a-z]+)$/, // SQL's ?, YAML's !vault
  /^(?:await|new|typeof|function|async|yield|lambda|not|keyof|readonly)$/,
);
const PASSWORD_VARIABLE = /^[A-Z\d_]*(?:PASS|PWD|SECRET)[A-Z\d_]*$/;
const FETCHES_SECRET = new RegExp(
  matching(
    /^(?:[[{]|<%|-?\$\(|\/[a-z]+(?:\/|$))/, // {{ key }}, $(cat key), /run/key
    /\((?:\)|$|["'\\])|\[["'\\]/, // read(), get("KEY"), vars["KEY"]
    /pass|pw|secret|env|config|cfg|settings|args|self\b/,
  ),
  'i',
);
/** What follows an identifier in code: `token, …`, `token }`, `token ?? …`, `token as string` */
const CODE_GOES_ON = /^(?:[,)]| ?[}\]]| (?:[=|?&+]|as |or |if |and ))/;
/** A lower-case word that is not a likely name for a variable, such as `swordfish`. */
const PLAIN_WORD = /^(?!.*(?:pass|pw|secret|key|value|input))[a-z]{6,}$/;

interface Assignment {
  name: string;
  /** The `=` or `:`, with the spaces around it. */
  separator: string;
  value: string;
  /** The rest of the line. */
  after: string;
  /** Whether it has a line to itself, and no bracket closes after it. */
  isYaml: boolean;
}

/** Whether a value without quotes is an expression. */
export function isCode({ name, separator, value, after, isYaml }: Assignment): boolean {
  if (value.length > MAX_NON_SECRET_LENGTH || looksRandom(value, 16)) return false;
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
  if (separator === '=' && /pass|pwd/i.test(name) && PLAIN_WORD.test(value)) return false;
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
