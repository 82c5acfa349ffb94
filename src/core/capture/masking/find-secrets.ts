/** Finds the values that their names give away as secret, in text that need not be whole or well formed. */
import { isSecretName } from '../headers';

export interface Found {
  start: number;
  value: string;
  name: string;
  /** A JSON number, in whose place only a number can stand. */
  isNumber?: boolean;
}

/** Not "token" or "key" alone, which in JSON mostly mean something else. */
const SECRET_KEYS = [
  '(?:access|refresh|id|auth|api|bearer|session|subject|actor|registration_access)[-_]?token',
  '(?:client[-_]?)?secret',
  'client_assertion',
  'code_verifier',
  'password',
  '(?:x-)?api[-_]?key',
  'authorization',
  '(?:set-)?cookie',
  '(?:mcp-)?session[-_]?id',
];

const STRING_BODY = String.raw`[^"\\]*(?:\\.[^"\\]*)*`;
/** The second form is JSON inside a JSON string, as tools return it. */
const memberPattern = (keys: string): RegExp =>
  new RegExp(String.raw`"(${keys})(?:"\s{0,40}:\s{0,40}"(${STRING_BODY})"|\\"\s?:\s?\\"([^"\\]+)\\")`, 'dgi');

const SECRET_MEMBER = memberPattern(SECRET_KEYS.join('|'));
const PUSH_MEMBER = memberPattern('token|credentials');
const PARAMETER = /(?:^|[?&#]|\\u0026)([\w.%-]{1,64})=([^&\s"'\\#<>]+)/dg;
const USER_INFO = /:\/\/[^\s/?#@:"]{0,256}:([^\s/?#@"]{1,512})@/dg;
const JSON_TOKEN = new RegExp(
  String.raw`"(${STRING_BODY})"(\s*:)?|-?\d[\d.eE+-]*|[{}[\]]|true|false|null`,
  'g',
);

export const escapeRegExp = (text: string): string =>
  text.replace(/[^\w\s]/g, '\\$&').replace(/\\([\u0080-\uffff])/g, '$1');

/** `keys` are further names, under which every value counts, whatever its type. */
export function* findSecrets(text: string, keys: string[]): Generator<Found> {
  yield* members(text, SECRET_MEMBER);
  if (/ushNotification/.test(text)) yield* members(text, PUSH_MEMBER);
  if (text.includes('"ws/Authenticate"')) yield* valuesUnder(text, ['credentials']);
  if (keys.length > 0) yield* valuesUnder(text, keys);
  for (const match of text.includes('=') ? text.matchAll(PARAMETER) : []) {
    const [, name, value] = match as unknown as [string, string, string];
    if (isSecretName(name) || keys.includes(name.toLowerCase()))
      yield { start: match.indices![2]![0], value, name };
  }
  for (const match of text.includes('@') ? text.matchAll(USER_INFO) : [])
    yield { start: match.indices![1]![0], value: match[1]!, name: 'password' };
}

function* members(text: string, pattern: RegExp): Generator<Found> {
  for (const match of text.matchAll(pattern)) {
    const group = match[2] === undefined ? 3 : 2;
    const scheme = /^(Bearer|Basic) /i.exec(match[group]!)?.[0] ?? '';
    yield {
      start: match.indices![group]![0] + scheme.length,
      value: match[group]!.slice(scheme.length),
      name: match[1]!,
    };
  }
}

function* valuesUnder(text: string, keys: string[]): Generator<Found> {
  const names = keys.map(escapeRegExp).join('|');
  yield* members(text, memberPattern(names));
  for (const { 0: opening, 1: name, index } of text.matchAll(
    new RegExp(String.raw`"(${names})"\s*:`, 'gi'),
  )) {
    const tokens = new RegExp(JSON_TOKEN);
    tokens.lastIndex = index + opening.length;
    let depth = 0;
    do {
      const token = tokens.exec(text);
      if (!token) break;
      const [whole, string, colon] = token;
      if (string !== undefined && !colon) yield { start: token.index + 1, value: string, name: name! };
      else if (/^[-\d]/.test(whole)) yield { start: token.index, value: whole, name: name!, isNumber: true };
      else depth += Number('{['.includes(whole)) - Number('}]'.includes(whole));
    } while (depth > 0);
  }
}
