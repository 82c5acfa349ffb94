/** Which parts of what the user gave are secrets: of an address, of headers, and of a stdio server's command. */
import { isSecretName } from '../../headers';
import type { Header } from '../../records';
import { findSecrets } from '../rules/find-secrets';
import { withoutScheme } from '../rules/found';
import { mixesDigitsIn } from '../rules/looks-random';
import { isKeyword } from '../rules/non-secrets';
import { wholly } from '../rules/patterns';
import { kindOf } from '../rules/secret-names';
import { keysInPath, secretsOfParameters, SWITCH } from './address-secrets';

export type GivenSecret = [value: string, name: string];

const ORDINARY_HEADER =
  /^(accept|content-|user-agent|origin|host|referer|trace|mcp-(protocol|method|name)|a2a-|x-a2a-ext)/i;
const SETTING_NAME =
  /(?:^|[-_])(?:env|path|dir|home|root|file|host|hostname|port|region|zone|level|mode|model|version|name|user|username|email|lang|locale|tz|options|opts|format|encoding|transport|timeout|id|debug|project|bucket|database|schema|branch|repo|toolsets|tools)$/i;
const SETTING = new RegExp(
  wholly(
    /[A-Za-z][a-z]{0,15}|[A-Z]{1,12}/, // production, DEBUG
    /[\d.:-]{1,11}[a-z]{0,2}/, // 3000, 2025-06-18, 30s
    /(?:[~.]{0,2}\/|[A-Za-z]:\\|[\w+]+:\/\/|-).*/, // a path, an address or an option
    /[a-z\d.-]+(?:\.[a-z]{2,6}|:\d+)/, // db.example.com, localhost:5432
  ),
  's',
);
/** As in `--key ./server.pem`, where the secret is in the file. */
const FILE_PATH = /^(?:~|\.{1,2})\/|^\/.*\.\w{2,4}$/;
/** Each captures a cookie's name and its value. In Set-Cookie, attributes follow the first pair. */
const SET_COOKIE_PAIR = /^([^=;\n]*=)([^;\n]+)/gm;
const COOKIE_PAIR = /((?:^|;)[^=;]*=)([^;]+)/g;
/** A login or a terminal sets these for every program. */
const SHELL_VARIABLE = /^(?:PWD|.*session|(?:XDG_|I?TERM_|SHELL_|SECURITY)SESSION_?ID)$/i;

const secretsIn = (text: string): GivenSecret[] => findSecrets(text).map(({ value, name }) => [value, name]);

/** The user may keep a credential under any name, so a value counts unless it is plainly a setting. */
const mayBeSecret = (name: string, value: string): boolean =>
  !SETTING.test(value) &&
  ((value.length >= 6 && !SETTING_NAME.test(name)) ||
    (mixesDigitsIn(value, 20) && !/model|name/i.test(name)));

export const isOrdinaryHeader = (name: string): boolean => ORDINARY_HEADER.test(name);

/** Whether a header is likely to be a credential of the user's. */
export const isUsersSecret = ([name, value]: Header): boolean =>
  isSecretName(name) || (mixesDigitsIn(value, 16) && !isOrdinaryHeader(name));

/** Replaces the secret in a header's value. A scheme and a cookie's name stay, to show what kind of credential it was. */
export function replaceSecretsIn([name, value]: Header, hide: (secret: string) => string): string {
  if (/^(set-)?cookie$/i.test(name) && value.includes('='))
    return value.replace(
      /^set/i.test(name) ? SET_COOKIE_PAIR : COOKIE_PAIR,
      (_, key: string, secret: string) => key + hide(secret),
    );
  const scheme =
    (/authorization/i.test(name) ? /^[a-z-]{1,16} +(?=\S)/i : /^(Bearer|Basic) +/i).exec(value)?.[0] ?? '';
  return scheme + hide(value.slice(scheme.length));
}

export function secretsOfHeader(header: Header): GivenSecret[] {
  const secrets: GivenSecret[] = [];
  const [name] = header;
  replaceSecretsIn(header, (secret) => {
    // A short, plain cookie is usually a preference, such as `theme=dark`.
    if (!/cookie/i.test(name) || secret.length >= 12 || !SETTING.test(secret)) secrets.push([secret, name]);
    return secret;
  });
  return secrets.filter(([value]) => !SWITCH.test(value));
}

const secretsOfHeaders = (headers: Header[]): GivenSecret[] =>
  headers
    .filter((header) => isUsersSecret(header) || (!isOrdinaryHeader(header[0]) && mayBeSecret(...header)))
    .flatMap(secretsOfHeader);

export const secretsOfAddress = (address: string, headers: Header[] = []): GivenSecret[] => [
  ...secretsOfHeaders(headers),
  ...secretsOfParameters(address),
  ...secretsIn(address).flatMap(([value, name]): GivenSecret[] => [
    [new URLSearchParams(`=${value.replaceAll('+', '%2B').replaceAll('&', '%26')}`).get('')!, name],
    [value, name],
  ]),
  ...keysInPath(address).map((key): GivenSecret => [key, 'path']),
];

/** A variable or an option is a secret if its name says so. Otherwise its value may hold one, as a URL can. */
function secretsOfSetting(name: string, value: string): GivenSecret[] {
  const kind = SHELL_VARIABLE.test(name) ? undefined : kindOf(name, true);
  // As in `--auth oauth` or `CONTEXT_TOKENS=8000`.
  const isSetting =
    SWITCH.test(value) || (kind === 'doubtful' && (isKeyword(value) || /^\d{1,7}$/.test(value)));
  const isSecret = kind !== undefined && !isSetting;
  if (isSecret && !FILE_PATH.test(value)) {
    const lines = value.split(/\r?\n/).filter((line) => !line.startsWith('-----'));
    return [
      ...lines.map((line): GivenSecret => [withoutScheme(0, line, name).value, name]),
      ...secretsIn(value),
    ];
  }
  return /^\w+:\/\//.test(value) ? secretsOfAddress(value) : secretsIn(value);
}

function secretsOfArguments(args: string[]): GivenSecret[] {
  return args.flatMap((word, index) => {
    const [, header, credential] = /^([A-Za-z][\w-]*): ?(?!\/\/)(.+)$/.exec(word) ?? [];
    if (header && /^(?:-H|--headers?)$/.test(args[index - 1] ?? ''))
      return secretsOfHeaders([[header, credential!]]);
    const [, name, value] = /^(-{0,2}[\w.-]+)=(.*)$/s.exec(word) ?? [];
    if (name) return secretsOfSetting(name, value!);
    const option = /^--?[\w-]+$/.exec(args[index - 1] ?? '')?.[0];
    return secretsOfSetting(option && !word.startsWith('--') ? option : '', word);
  });
}

/**
 * `env` is what a config gives the server. `inherited` is what it gets from whoever started Wirelens, such as a client
 * that runs a tap. Most of that is not secret, so there only a secret's name counts.
 */
export function secretsOfCommand(
  { args, env = {} }: { args: string[]; env?: Record<string, string> },
  inherited: Record<string, string | undefined> = {},
): GivenSecret[] {
  const secrets = [
    ...secretsOfArguments(args),
    ...Object.entries({ ...inherited, ...env }).flatMap(([name, value = '']) =>
      secretsOfSetting(name, value),
    ),
    ...Object.entries(env).flatMap(([name, value]): GivenSecret[] =>
      mayBeSecret(name, value) && !value.includes('\n') ? [[value, name]] : [],
    ),
  ];
  return [...new Map(secrets.toReversed())].filter(([value]) => value !== '').toReversed();
}
