import { isSecretName } from '../headers';
import type { CaptureRecord, Header } from '../records';
import { findSecrets } from './find-secrets';
import type { Secrets } from './secrets';

/** The members that hold ids and words of our own. Any other text is masked, so a new member is safe from the start. */
const STRUCTURAL =
  /^(type|connection|operation|question|kind|verdict|by|phase|route|blindSpots|protocol|transport|version|channel|method|restMethod|probe|rule|level|side|spec|trustedOrigins)$/;
const ADDRESSES = /^(address|url|redirectedTo)$/;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** A cookie that is shorter is more likely a preference. */
const MIN_COOKIE_LENGTH = 12;

const looksRandom = (text: string, minLength: number): boolean =>
  text.length >= minLength && /^[\w+/=.~-]+$/.test(text) && /\d.*\d/.test(text) && /[a-z]/i.test(text);

/** The user may keep a credential under any name. */
export const isUsersSecret = ([name, value]: Header): boolean =>
  isSecretName(name) || (looksRandom(value, 16) && !/^trace(parent|state)$/i.test(name));

export function maskRecord(record: CaptureRecord, secrets: Secrets): CaptureRecord {
  if (record.type === 'connection') learnFromUser(record.address, record.headers ?? [], secrets);
  if (record.type === 'chunk' && !record.headers) return record;
  return maskMembers(record, secrets) as CaptureRecord;
}

export function learnFromUser(address: string, headers: Header[], secrets: Secrets): void {
  for (const header of headers.filter(isUsersSecret)) maskSecretHeader(header, secrets);
  // Hosted servers hand out addresses with the key in the path.
  for (const segment of address.split(/[?#]/)[0]!.split('/').slice(3)) {
    const isWords = segment.split(/[-_.]/).every((word) => word.length < 16);
    if (looksRandom(segment, 24) && !isWords && !UUID.test(segment)) secrets.learn(segment, 'path');
  }
}

function maskMembers(object: object, secrets: Secrets): object {
  const members = Object.entries(object).map(([key, value]: [string, unknown]) => {
    const isId = key === 'action' && !('step' in object);
    if (STRUCTURAL.test(key) || isId || !value) return [key, value];
    if (/^(added)?headers$/i.test(key))
      return [key, (value as Header[]).map((header) => maskHeader(header, secrets))];
    if (typeof value === 'string')
      return [key, ADDRESSES.test(key) ? maskAddress(value, secrets) : secrets.text(value)];
    return [key, typeof value === 'object' ? maskMembers(value, secrets) : value];
  });
  return Object.fromEntries(members) as object;
}

function maskAddress(address: string, secrets: Secrets): string {
  for (const { value, name } of findSecrets(address, secrets.keys)) secrets.learn(value, name);
  const masked = secrets.text(address);
  return URL.canParse(masked) || !URL.canParse(address) ? masked : 'https://masked.invalid/';
}

export function maskHeader(header: Header, secrets: Secrets): Header {
  const [name, value] = header;
  const isSecret = value !== '' && (isSecretName(name) || secrets.keys.includes(name.toLowerCase()));
  return [name, isSecret ? maskSecretHeader(header, secrets) : secrets.text(value)];
}

/** A scheme and a cookie's name stay, so that a reader knows what kind of credential it was. */
function maskSecretHeader([name, value]: Header, secrets: Secrets): string {
  function hide(secret: string, minLength?: number): string {
    secrets.learn(secret, name, minLength);
    return secrets.standIn(secret, name);
  }
  if (/^(set-)?cookie$/i.test(name) && value.includes('=')) {
    const cookies = /^set/i.test(name) ? /(?<=^[^=;]*=)[^;\n]+/gm : /(?<=(?:^|;)[^=;]*=)[^;]+/g;
    return value.replace(cookies, (secret) => hide(secret, MIN_COOKIE_LENGTH));
  }
  const scheme = /^(Bearer|Basic|DPoP|Token) +/i.exec(value)?.[0] ?? '';
  return scheme + hide(value.slice(scheme.length));
}
