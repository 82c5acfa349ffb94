/**
 * What a name says of its value. A `password` may be any word, a `key` is made by a machine, and under a `doubtful`
 * name only a value that looks random is a secret.
 */
export type NameKind = 'password' | 'key' | 'doubtful';

/** As in `API_KEY_PROD`, `password2` or `SecretString`. */
const SUFFIX = String.raw`[-_]?(?:\d{1,2}|value|string|base|b64|base64|hex|data|prod|production|live|dev|test|staging|local|replica|readonly|backup|old|new|hash|confirm(?:ation)?)`;

/** The words that a text is searched for: the last of every name below, and those before a credential in a header or SQL. */
export const SECRET_WORDS = [
  'password|passwd|passphrase|passcode|pass|pwd|_pw|_pat|psk|mnemonic|secret|token|key|authorization|auth',
  'credential|cred|cookie|session_id|session-id|sessionid|session|sid|signature|sig|code|jwt|assertion|verifier',
  'pin|otp|appid|bearer|basic|identified by',
].flatMap((words) => words.split('|'));
export const SECRET_WORD = new RegExp(
  String.raw`(?:${SECRET_WORDS.join('|')})(?<!progress_?token)s?(?:${SUFFIX})?(?![a-z\d])`,
  'iy',
);

/** Matches a name in snake case by how it ends. */
const ending = (...endings: string[]): RegExp => new RegExp(`(?:${endings.join('|')})(?:${SUFFIX})?$`);

const HARMLESS = ending(
  '(?:progress|page|next|prev|previous|continuation|cursor|pagination|sync|delta|resume|resumption|cancel|cancellation|idempotency)_?token', // nextPageToken
  '(?:^|_)(?:max|min|per|first|last|start|end|stop|eos|bos|pad|unk|sep|cls|mask|unexpected)_?tokens?', // max_tokens
  '(?:public|pub|publishable|primary|foreign|partition|sort|cache|idempotency|object|routing|socket|site)_?keys?', // publicKey
  '^(?:has|is|use|show|hide|no|needs?|requires?|with|forgot|allow)_.*', // hasPassword
  'allow_credentials',
  '^(?:old)pwd', // the shell's OLDPWD
);
const PASSWORD = ending(
  'pass(?:word|wd|phrase|code)s?|pwd|_pw|(?:^|_)psk|secret|mnemonic',
  '(?:db|user|admin|root|smtp|mail|ftp|sql|redis|auth|proxy|store|key|require)_?pass',
);
const KEY = ending(
  'token|credentials?|(?:^|_)creds|authorization|cookie|session_?id|jwt|_pat|^secrets',
  '(?:api|access|secret|private|signing|subscription|encryption|master|account|shared|license|client|app|application|auth|admin|service|role|consumer|hmac|functions)_?keys?',
  'client_assertion|code_verifier|device_code',
);
const DOUBTFUL = ending('key|tokens|secrets|(?:^|_)(?:pass|auth|sid|session|bearer|pin|t?otp)');
/** These count only as a URL's parameter. Elsewhere they hold source code, a public signature or an error. */
const DOUBTFUL_PARAMETER = ending('^code|(?:^|_)sig(?:nature)?|assertion|^appid');
const VARIABLE = /^[A-Z][A-Z\d_]*_(?:KEY|PASS|AUTH)$/;
const PIN_NAME = /(?:^|_)(?:pin|t?otp)$/;

const inSnakeCase = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[-. ]/g, '_')
    .replace(/^_+/, '')
    .toLowerCase();

/** Whether a few digits under this name are a secret. */
export const isPinName = (name: string): boolean => PIN_NAME.test(inSnakeCase(name));

export function kindOf(name: string, isParameter = false): NameKind | undefined {
  const words = inSnakeCase(name);
  if (HARMLESS.test(words)) return undefined;
  if (PASSWORD.test(words) || (words.endsWith('pass') && (isParameter || VARIABLE.test(name))))
    return 'password';
  if (KEY.test(words) || VARIABLE.test(name)) return 'key';
  return DOUBTFUL.test(words) || (isParameter && DOUBTFUL_PARAMETER.test(words)) ? 'doubtful' : undefined;
}
