/** What stands under a secret's name and is not a secret: a placeholder, a type, a message or a reference. */
import { looksRandom } from './looks-random';
import { matching, unescaped, wholly } from './patterns';

const PLACEHOLDER = wholly(
  /\$\{.*|\$\(.*/, // ${DB_PASSWORD}, $(cat key)
  /\$[A-Z_][A-Z\d_]*|\$[a-z_]+(?:[A-Z][a-z]+)*/, // $TOKEN, $apiKey
  /\$env:\w+|%\w+%/, // $env:TOKEN, %TOKEN%
  /%(?:\(\w+\))?[sdv]/, // %s, %(password)s
  /#\{.*\}|\{\{.*|\{[\w.]*\}/, // #{token}, {{ token }}, {user.token}
  /<.*>|\[[A-Za-z _]+\]/, // <token>, [your key]
  /[\w-]{0,12}(?:\.{3}|…|[xX]{4,})/, // sk-..., ghp_xxxx
  /(?:your|YOUR|Your)[-_ ][A-Za-z_ -]+/, // YOUR_API_KEY
  /REDACTED|\*{3,}[A-Za-z]\w{0,3}/, // ****a1b2
  /\W{1,2}|(\W)\1+/, // -, ######
);
const KEYWORD = new RegExp(
  `^(?:${[
    'true|false|null|nil|none|undefined|yes|no|on|off|n/a',
    'str|string|int|integer|number|bool|boolean|bytes|text|object|any|unknown|void|never|optional|required',
    'include|omit|same-origin|bearer|basic|oauth2?',
    'invalid|expired|missing|incorrect|empty|unset|set|read|write|ok|valid|enabled|disabled|hidden|redacted',
  ].join('|')})[.!]?$`,
  'i',
);
/** A package's version, or where the secret is kept. */
const REFERENCE = matching(
  /^(?:[~^]|[<>]=? ?)\d+\.\d|^\d+\.\d+\.\d+$/, // ^9.0, >= 2.1, 1.2.3
  /^(?:~|\.{1,2})\//, // ~/.ssh/id_rsa
  /^\/(?:[a-z._][\w.-]{0,19}\/)+[\w.-]{0,40}$/, // /run/secrets/db
  /^https?:\/\/|^(?:op|vault):\/\//, // op://vault/item
  /^arn:aws:|^projects\/[\w-]+\/secrets\//, // projects/shop/secrets/db
);
const KEY_FILE = /^(?:[A-Z]:)?[\w./\\-]+\.(?:json|pem|key|crt|p12|pfx|p8|jks|ya?ml|txt)$/;
const MESSAGE = matching(
  /\b(?:must|should|required|invalid|missing|enter|cannot|can't|please|at least|optional|too (?:short|long|weak)|is not|does not)\b/,
  /^[A-Z][a-z]* (?:.* )?(?:the|a|an|of|for|to|is|your|with|used)\b|^(?:The|An?|Your) /, // Used to sign in
  /^[A-Z][\w' ]* (?:[Pp]assword|[Tt]oken|[Kk]ey|[Ss]ecret)\b/, // Database password
  /^(?:the|your) .*(?:password|token|key|secret)\b/, // your api key
);
const LABEL = /^(?:Password|Passphrase|Token|Secret|Authorization|Cookie|Credentials)s?:? ?$/;
/** The name of the variable that holds the secret, such as `OPENAI_API_KEY`. */
const VARIABLE_NAME = /^[A-Z]+(?:_[A-Z]+)*_(?:KEY|TOKEN|SECRET|PASSWORD)$/;
/** No placeholder, message or expression is longer, and the patterns need not read a megabyte. */
export const MAX_NON_SECRET_LENGTH = 400;

export const isKeyword = (value: string): boolean => KEYWORD.test(value);

export function isNonSecret(written: string): boolean {
  if (written.length > MAX_NON_SECRET_LENGTH) return false;
  const value = unescaped(written);
  const isMessage = value.includes(' ') && MESSAGE.test(value);
  return (
    isMessage ||
    [KEYWORD, PLACEHOLDER, LABEL, VARIABLE_NAME, KEY_FILE].some((kind) => kind.test(value)) ||
    (REFERENCE.test(value) && (value.includes(':') || !looksRandom(value, 32)))
  );
}
