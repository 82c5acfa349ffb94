import { isSecretName } from '../headers';
import type { CaptureRecord, Header } from '../records';
import { findSecrets } from './find-secrets';
import { isCredentialName } from './known-values';
import type { Scope, Secrets } from './secrets';

/** The members that hold ids and words of our own. Any other text is masked, so a new member is safe from the start. */
const STRUCTURAL =
  /^(type|connection|operation|question|kind|verdict|by|phase|route|blindSpots|protocol|transport|version|channel|method|restMethod|audits|signsIn|topic|basis|exchanges|rule|level|side|spec|trustedOrigins)$/;
const ADDRESSES = /^(address|url|redirectedTo)$/;
const ORDINARY_HEADER = /^(accept|content-|user-agent|origin|host|trace|mcp-protocol|a2a-|x-a2a-)/i;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

const looksRandom = (text: string, minLength: number): boolean =>
  text.length >= minLength && /^[\w+/=.~-]+$/.test(text) && /\d/.test(text) && /[a-z]/i.test(text);

/** The user may keep a credential under any name. */
export const isUsersSecret = ([name, value]: Header): boolean =>
  isSecretName(name) || (looksRandom(value, 16) && !ORDINARY_HEADER.test(name));

export function maskRecord(
  record: CaptureRecord & { secrets?: [string, string][] | undefined },
  secrets: Secrets,
  scope: Scope = 'all',
): CaptureRecord {
  if ('secrets' in record) {
    const { secrets: given = [], ...rest } = record;
    for (const [value, name] of given) secrets.known.learn(value, name, 'given');
    return maskRecord(rest, secrets, scope);
  }
  if (record.type === 'connection' || record.type === 'route')
    learnFromUser(record.address ?? '', record.headers ?? [], secrets);
  // An audit is given a second credential under any name, and further addresses.
  if (record.type === 'connection' && record.audits !== undefined)
    for (const header of record.headers ?? [])
      if (!ORDINARY_HEADER.test(header[0])) learnHeader(header, secrets);
  if (record.type === 'request' && record.probe !== undefined) learnFromUser(record.url, [], secrets);
  if (record.type === 'chunk' && !record.headers) return record;
  return maskMembers(record, secrets, scope) as CaptureRecord;
}

function learnHeader(header: Header, secrets: Secrets): void {
  const [name] = header;
  replaceSecretsIn(header, (secret) => {
    secrets.known.learn(secret, name, /cookie/i.test(name) && secret.length < 12 ? 'cookie' : 'given');
    return secret;
  });
}

export function learnFromUser(address: string, headers: Header[], secrets: Secrets): void {
  for (const header of headers.filter(isUsersSecret)) learnHeader(header, secrets);
  for (const { value, name } of findSecrets(address, secrets.keys)) secrets.known.learn(value, name, 'given');
  for (const key of keysInPath(address)) secrets.known.learn(key, 'path', 'given');
}

/** Hosted servers hand out addresses with the key in the path. */
export function keysInPath(address: string): string[] {
  const isWords = (segment: string): boolean => segment.split(/[-_.]/).every((word) => word.length < 16);
  const segments = address.split(/[?#]/)[0]!.split('/').slice(3);
  return segments.filter((segment) => UUID.test(segment) || (looksRandom(segment, 24) && !isWords(segment)));
}

function maskMembers(object: object, secrets: Secrets, scope: Scope): object {
  const members = Object.entries(object).map(([key, value]: [string, unknown]) => {
    const isId = key === 'action' && !('step' in object);
    if (STRUCTURAL.test(key) || isId || !value) return [key, value];
    if (/^(added)?headers$/i.test(key))
      return [key, (value as Header[]).map((header) => maskHeader(header, secrets, scope))];
    if (typeof value === 'string')
      return [key, ADDRESSES.test(key) ? maskAddress(value, secrets, scope) : secrets.text(value, scope)];
    if (key === 'conclusions')
      return [key, (value as object[]).map((item) => maskMembers(item, secrets, scope))];
    return [key, typeof value === 'object' ? maskMembers(value, secrets, scope) : value];
  });
  return Object.fromEntries(members) as object;
}

function maskAddress(address: string, secrets: Secrets, scope: Scope): string {
  for (const { value, name } of findSecrets(address, secrets.keys))
    secrets.known.learn(value, name, 'header');
  const masked = secrets.text(address, scope);
  return URL.canParse(masked) || !URL.canParse(address) ? masked : 'https://masked.invalid/';
}

export function maskHeader(header: Header, secrets: Secrets, scope: Scope = 'all'): Header {
  const [name, value] = header;
  // One of the user's is known by now, whatever its name.
  if (value === '' || !(isSecretName(name) || secrets.keys.includes(name.toLowerCase())))
    return [name, secrets.text(value, scope)];
  const hide = (secret: string): string => {
    // Many a cookie is just a preference.
    secrets.known.learn(secret, name, /cookie/i.test(name) ? 'cookie' : 'header');
    const isKept = scope === 'credentials' && !isCredentialName(name);
    return isKept ? secrets.text(secret, scope) : secrets.standIn(secret, name);
  };
  return [name, replaceSecretsIn(header, hide)];
}

/** A scheme and a cookie's name stay, so that a reader knows what kind of credential it was. */
function replaceSecretsIn([name, value]: Header, hide: (secret: string) => string): string {
  if (/^(set-)?cookie$/i.test(name) && value.includes('='))
    return value.replace(
      /^set/i.test(name) ? /^([^=;\n]*=)([^;\n]+)/gm : /((?:^|;)[^=;]*=)([^;]+)/g,
      (_, key: string, secret: string) => key + hide(secret),
    );
  const scheme =
    (/authorization/i.test(name) ? /^[a-z-]{1,16} +(?=\S)/i : /^(Bearer|Basic) +/i).exec(value)?.[0] ?? '';
  return scheme + hide(value.slice(scheme.length));
}
