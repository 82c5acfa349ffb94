import { isSecretName } from '../capture/headers';
import { learnFromUser } from '../capture/masking/mask-record';
import { Secrets } from '../capture/masking/secrets';
import { STAND_IN } from '../capture/masking/stand-ins';
import type { ConnectionRecord, Header } from '../capture/records';

const PLACEHOLDER = 'REDACTED';

/** Keeps the scheme, so that the reader knows what kind of credential to put back. */
export const redactHeaders = (headers: Header[]): Header[] =>
  headers.map(([name, value]) => {
    const scheme = /^(?:Bearer|Basic) /i.exec(value)?.[0] ?? '';
    return [name, isSecretName(name) ? scheme + PLACEHOLDER : value];
  });

/** Works on the text: a trip through URLSearchParams would respell the other parameters. */
export const redactUrl = (url: string): string =>
  url
    .replace(/^(\w+:\/\/)[^/?#]*@/, `$1${PLACEHOLDER}@`)
    .replace(/(?<=[?&#])([^?&#=]+)=[^&#]*/g, (parameter, name: string) => {
      const [decoded = ''] = new URLSearchParams(name).keys();
      return isSecretName(decoded) ? `${name}=${PLACEHOLDER}` : parameter;
    });

/** Takes out what only the connection shows to be secret: a key in its path, or in a header of any name. */
export function withoutKeysOf<T extends { url: string; headers: Header[] }>(
  { address, headers = [] }: ConnectionRecord,
  request: T,
): T {
  const secrets = new Secrets();
  learnFromUser(address, headers, secrets);
  const redact = (text: string): string => secrets.text(text).replace(STAND_IN, PLACEHOLDER);
  return {
    ...request,
    url: redact(request.url),
    headers: request.headers.map(([name, value]) => [name, redact(value)]),
  };
}
