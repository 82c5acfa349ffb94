import { isSecretName } from '../capture/headers';
import type { Header } from '../capture/records';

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
