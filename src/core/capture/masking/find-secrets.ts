/** Finds the values that their names or their looks give away as secret, in text that need not be whole or well formed. */
import { isSecretName } from '../headers';

export interface Found {
  start: number;
  value: string;
  name: string;
  /** A JSON number, in whose place only a number can stand. */
  isNumber?: boolean;
}

/** How a secret's key ends. Not "token" or "key" alone, which in JSON mostly mean something else. */
const SECRET_KEY = new RegExp(
  `(${[
    '(access|refresh|id|auth|api|bearer|session|subject|actor|bot|private|security|github|gitlab|slack|npm)[-_]?token',
    '(api|access|secret|private|signing|subscription|encryption)[-_]?key',
    'secret|passw(or)?d|passphrase|client_assertion|code_verifier|device_code',
    'authorization|credentials|cookie|session[-_]?id',
  ].join('|')})$`,
  'i',
);
const SECRET_VARIABLE = /^[A-Z][A-Z\d_]*_(TOKEN|KEY|PAT|PASS|PWD)$/;

const isSecretKey = (name: string): boolean => SECRET_KEY.test(name) || SECRET_VARIABLE.test(name);

/** Finds what follows a key with one of these endings. Looking back from a separator is what keeps a flood cheap. */
const afterEnding = (endings: string): RegExp =>
  new RegExp(String.raw`[:=%](?<=(?:${endings})(\\?"\s{0,40}:|=|%))`, 'gi');

const KEY_END = afterEnding(
  'token|key|secret|ssword|sswd|phrase|rtion|ifier|_code|zation|tials|cookie|n[-_]?id|_pat|_pass|_pwd',
);
/** How near its `url` a push config's `token` is looked for. */
const CONFIG_SPAN = 600;
const NAME_BEFORE = /[\w.-]*$/;

const STRING_BODY = String.raw`[^"\\]*(?:\\.[^"\\]*)*`;
/** In JSON inside a JSON string, as tools return it. */
const INNER_STRING_BODY = String.raw`[^"\\]*(?:\\(?:\\(?:\\.|[^"\\])|[^"\\])[^"\\]*)*`;
const VALUE_AFTER_KEY = new RegExp(
  [
    String.raw`"\s*:[\s[]{0,80}"(${STRING_BODY})"`,
    String.raw`\\"\s*:(?:[\s[]|\\n){0,80}\\"(${INNER_STRING_BODY})\\"`,
    String.raw`=([^&\s"'\\#<>]+)`,
    String.raw`%3D((?:(?!%26)[^&\s"'\\#<>]){1,4096})`,
    String.raw`\\?"\s*:\s*(?<number>\d{4,})(?=[\s,}\\])`,
  ].join('|'),
  'diy',
);

/** Each has its value in its last group, and its name in the one before, if any. */
const PARAMETER = /=(?<=(?:^|[?&#]|\\u0026|&amp;)([\w.%-]{1,64})=)([^&\s"'\\#<>]+)/dg;
const NAMED_VALUE = new RegExp(
  String.raw`"name"\s?:\s?"([\w-]{1,64})"\s?,\s{0,40}"value"\s?:\s?"(${STRING_BODY})"`,
  'dg',
);
const USER_INFO = /:\/\/(?:[^\s/?#@:"]{0,256}:|(?=[^\s/?#@:"]{16}))([^\s/?#@"]{1,512})@/dg;
const KNOWN_SHAPE =
  /\b((?:gh[pousr]_|github_pat_|glpat-|sk-|xox[a-z]-)(?=[\w-]{0,60}\d)[\w-]{20,}|eyJ[\w-]{8,999}\.eyJ[\w-]+\.[\w-]+)/dg;
const JSON_TOKEN = new RegExp(
  String.raw`"(${STRING_BODY})"?(\s*:)?|-?\d[\d.eE+-]*|[{}[\]]|true|false|null`,
  'g',
);

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** `keys` are further names, under which every value counts, whatever its type. */
export function* findSecrets(text: string, keys: string[]): Generator<Found> {
  const isWanted = (name: string): boolean => isSecretName(name) || keys.includes(name.toLowerCase());
  const isPushToken = (name: string, end: number): boolean =>
    name === 'token' &&
    text.slice(Math.max(end - CONFIG_SPAN, 0), end + CONFIG_SPAN).search(/"url"|ushNotification/) !== -1;
  yield* afterKeys(text, KEY_END, (name, end) => isSecretKey(name) || isPushToken(name, end));
  if (text.includes('ws/Authenticate"')) yield* valuesUnder(text, ['credentials']);
  if (keys.length > 0) yield* valuesUnder(text, keys);
  yield* matches(text, PARAMETER, isWanted);
  if (text.includes('value"'))
    yield* matches(text, NAMED_VALUE, (name) => isSecretKey(name) || keys.includes(name.toLowerCase()));
  if (text.includes('@')) yield* matches(text, USER_INFO, 'password');
  yield* matches(text, KNOWN_SHAPE, 'a token');
}

/** A scheme stays, so that a reader knows what kind of credential it was. */
function found(start: number, value: string, name: string): Found {
  const scheme = /^(Bearer|Basic) /i.exec(value)?.[0] ?? '';
  return { start: start + scheme.length, value: value.slice(scheme.length), name };
}

function* matches(
  text: string,
  pattern: RegExp,
  naming: string | ((name: string) => boolean),
): Generator<Found> {
  for (const match of text.matchAll(pattern)) {
    const name = typeof naming === 'string' ? naming : match[1]!;
    if (typeof naming === 'string' || naming(name))
      yield found(match.indices!.at(-1)![0], match.at(-1)!, name);
  }
}

function* afterKeys(
  text: string,
  keyEnd: RegExp,
  isWanted: (name: string, end: number) => boolean,
): Generator<Found> {
  let walked = 0;
  for (const { 1: separator, index } of text.matchAll(keyEnd)) {
    const end = index + 1 - separator!.length;
    if (end < walked) continue;
    const name = NAME_BEFORE.exec(text.slice(Math.max(end - 64, 0), end))![0];
    VALUE_AFTER_KEY.lastIndex = end;
    const match = isWanted(name, end) && VALUE_AFTER_KEY.exec(text);
    if (!match) continue;
    walked = VALUE_AFTER_KEY.lastIndex;
    const group = match.findLastIndex((captured) => captured !== undefined);
    const isNumber = match.groups!.number !== undefined;
    if (!isNumber || /pass|secret/i.test(name))
      yield { ...found(match.indices![group]![0], match[group]!, name), isNumber };
    if (group === 1 && text.slice(end, match.indices![1]![0]).includes('['))
      yield* furtherItems(text, walked, name);
  }
}

function* furtherItems(text: string, start: number, name: string): Generator<Found> {
  const items = new RegExp(String.raw`\s*,\s*"(${STRING_BODY})"`, 'dgy');
  items.lastIndex = start;
  for (const match of text.matchAll(items)) yield found(match.indices![1]![0], match[1]!, name);
}

function* valuesUnder(text: string, keys: string[]): Generator<Found> {
  const names = keys.map(escapeRegExp).join('|');
  yield* afterKeys(text, afterEnding(String.raw`\\"(?:${names})`), () => true);
  const tokens = new RegExp(JSON_TOKEN);
  for (const { 0: opening, 1: name, index } of text.matchAll(
    new RegExp(String.raw`"(${names})"\s*:`, 'gi'),
  )) {
    if (index < tokens.lastIndex) continue;
    tokens.lastIndex = index + opening.length;
    let depth = 0;
    do {
      const token = tokens.exec(text);
      if (!token) return;
      const [whole, string, colon] = token;
      if (string !== undefined && !colon) yield found(token.index + 1, string, name!);
      else if (/^[-\d]/.test(whole)) yield { start: token.index, value: whole, name: name!, isNumber: true };
      else depth += Number('{['.includes(whole)) - Number('}]'.includes(whole));
    } while (depth > 0);
  }
}
