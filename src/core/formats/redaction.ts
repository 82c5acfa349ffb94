import { isCredentialHeader } from '../capture/headers';
import type { Header } from '../capture/records';

const PLACEHOLDER = 'REDACTED';

/** Errs towards hiding, since snippets end up in bug reports. */
const SECRET_NAME =
  /session|credential|signature|(?:access|private)key|(?:^|[-_])(?:key|auth|sig|code|jwt|pass|pwd)$/i;

const isSecret = (name: string): boolean => isCredentialHeader(name) || SECRET_NAME.test(name);

/** Keeps the scheme, so that the reader knows what kind of credential to put back. */
export const redactHeaders = (headers: Header[]): Header[] =>
  headers.map(([name, value]) => {
    const scheme = /^(?:Bearer|Basic) /i.exec(value)?.[0] ?? '';
    return [name, isSecret(name) ? scheme + PLACEHOLDER : value];
  });

/** Works on the text: a trip through URLSearchParams would respell the other parameters. */
export const redactUrl = (url: string): string =>
  url
    .replace(/^(\w+:\/\/)[^/?#]*@/, `$1${PLACEHOLDER}@`)
    .replace(/(?<=[?&#])([^?&#=]+)=[^&#]*/g, (parameter, name: string) => {
      const [decoded = ''] = new URLSearchParams(name).keys();
      return isSecret(decoded) ? `${name}=${PLACEHOLDER}` : parameter;
    });
