import { isSecretName } from '../../capture/headers';
import { secretsOfParameters } from '../../capture/masking/known/address-secrets';
import { maskHeader } from '../../capture/masking/mask-record';
import { maskBytes, type Secrets } from '../../capture/masking/secrets';
import { STAND_IN } from '../../capture/masking/stand-ins';
import type { Header } from '../../capture/records';
import { encodeUtf8, utf8Text } from '../../framing/bytes';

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
      return secretsOfParameters(`?${parameter}`).length > 0 ? `${name}=${PLACEHOLDER}` : parameter;
    });

/** Takes out what only the capture shows to be secret, such as a key in the path, and masks the body. */
export function redacted<T extends { url: string; headers: Header[]; body: Uint8Array }>(
  request: T,
  secrets: Secrets,
): T {
  const redact = (masked: string): string => masked.replace(STAND_IN, PLACEHOLDER);
  const url = redact(secrets.text(request.url));
  for (const [value, name] of secretsOfParameters(url))
    if (!value.includes(PLACEHOLDER)) secrets.standIn(value, name);
  const headers = request.headers.map((header): Header => [
    header[0],
    redact(maskHeader(header, secrets)[1]),
  ]);
  const text = utf8Text(request.body);
  return {
    ...request,
    url,
    headers,
    body: text === undefined ? maskBytes(request.body, secrets) : encodeUtf8(secrets.text(text)),
  };
}
