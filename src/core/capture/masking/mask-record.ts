import { extended } from '../../json/values';
import { isSecretName } from '../headers';
import { memoized } from '../memoized';
import type { CaptureRecord, Header } from '../records';
import { grpcMasking } from './grpc';
import {
  isOrdinaryHeader,
  replaceSecretsIn,
  secretsOfAddress,
  secretsOfHeader,
  type GivenSecret,
} from './known/given-secrets';
import { isCredentialName } from './known/known-values';
import { findSecrets } from './rules/find-secrets';
import { maskText } from './clean-texts';
import type { Scope, Secrets } from './secrets';

/** The members that hold ids and words of our own. Any other text is masked, so a new member is safe from the start. */
const STRUCTURAL =
  /^(type|connection|operation|question|intervention|dir|kind|verdict|by|phase|route|blindSpots|protocol|transport|version|channel|method|restMethod|audits|signsIn|appOf|topic|basis|exchanges|rule|level|side|spec|trustedOrigins|shortStandInKeys)$/;
/** Decoding depends on these headers, so they stay even if a secret happens to be one of their words. */
const PROTOCOL_HEADER =
  /^(accept|content-(type|length|encoding)|mcp-(protocol-version|method)|a2a-version|grpc-(status|encoding))$/i;
const ADDRESSES = /^(address|url|redirectedTo)$/;

const isStructuralKey = memoized((key) => STRUCTURAL.test(key));
const holdsHeaders = memoized((key) => /^((added)?headers|trailers)$/i.test(key));

/** An `action` is an id, except in a diagnosis, where it is advice. */
export const isStructural = (key: string, object: object): boolean =>
  isStructuralKey(key) || (key === 'action' && !('step' in object));

export const isProtocolHeader = ([name, value]: Header): boolean =>
  PROTOCOL_HEADER.test(name) && /^[\w/+;=,. *-]{0,60}$/.test(value);

/** Returns a masked copy of a record, and learns the secrets in it. */
export function maskRecord(
  record: CaptureRecord & { secrets?: GivenSecret[] | undefined },
  secrets: Secrets,
  scope: Scope = 'all',
): CaptureRecord {
  if ('secrets' in record) {
    const { secrets: given = [], ...rest } = record;
    learn(given, secrets);
    return maskRecord(rest, secrets, scope);
  }
  if (record.type === 'connection' || record.type === 'route')
    learnFromUser(record.address ?? '', record.headers ?? [], secrets);
  // An audit is given a second credential under any name, and further addresses.
  if (record.type === 'connection' && record.audits !== undefined)
    for (const header of record.headers ?? [])
      if (!isOrdinaryHeader(header[0])) learn(secretsOfHeader(header), secrets);
  if (record.type === 'request' && record.probe !== undefined) learnFromUser(record.url, [], secrets);
  if (record.type === 'chunk' && !record.headers) return record;
  return maskMembers(record, secrets, scope) as CaptureRecord;
}

function learn(given: GivenSecret[], secrets: Secrets): void {
  for (const [value, name] of given) secrets.known.learn(value, name, 'given');
}

export function learnFromUser(address: string, headers: Header[], secrets: Secrets): void {
  learn(secretsOfAddress(address, headers), secrets);
}

function maskMembers(object: object, secrets: Secrets, scope: Scope): object {
  const masked = extended(object as Record<string, unknown>, {});
  for (const key of Object.keys(masked)) {
    const value = masked[key];
    if (!value || isStructural(key, object)) continue;
    if (holdsHeaders(key))
      masked[key] = (value as Header[]).map((header) => maskHeader(header, secrets, scope));
    else if (typeof value === 'string') masked[key] = maskMember(key, value, secrets, scope);
    else if (key === 'conclusions')
      masked[key] = (value as object[]).map((item) => maskMembers(item, secrets, scope));
    else if (typeof value === 'object') masked[key] = maskMembers(value, secrets, scope);
  }
  return masked;
}

export const maskMember = (key: string, value: string, secrets: Secrets, scope: Scope): string =>
  ADDRESSES.test(key) ? maskAddress(value, secrets, scope) : maskText(value, secrets, scope);

function maskAddress(address: string, secrets: Secrets, scope: Scope): string {
  if (scope !== 'known' && /[?#@]/.test(address))
    for (const { value, name } of findSecrets(address, secrets.keys))
      secrets.known.learn(value, name, 'header');
  const masked = maskText(address, secrets, scope);
  return masked === address || URL.canParse(masked) || !URL.canParse(address)
    ? masked
    : 'https://masked.invalid/';
}

export function maskHeader(header: Header, secrets: Secrets, scope: Scope = 'all'): Header {
  const [name, value] = header;
  const isNamedByUser = secrets.keys.includes(name.toLowerCase());
  if (isProtocolHeader(header) && !isNamedByUser) return header;
  // A header that the user gave has been learned already, so `text` masks it whatever its name.
  if (value === '' || !(isSecretName(name) || isNamedByUser))
    return [name, grpcMasking()?.maskHeaderValue(header, secrets, scope) ?? maskText(value, secrets, scope)];
  for (const secret of grpcMasking()?.binaryValuesOf(header) ?? [])
    secrets.known.learn(secret, name, 'header');
  const hide = (secret: string): string => {
    secrets.known.learn(secret, name, /cookie/i.test(name) ? 'cookie' : 'header');
    const isKept = scope === 'credentials' && !isCredentialName(name);
    return isKept ? secrets.text(secret, scope) : secrets.standIn(secret, name);
  };
  return [name, replaceSecretsIn(header, hide)];
}
