/** Parses and validates the headers that a user enters. */
import type { Header } from '../capture/records';
import { UsageError } from './usage-error';

/** `fetch` silently drops these: https://fetch.spec.whatwg.org/#forbidden-request-header */
const BROWSER_OWNED =
  /^(accept-(charset|encoding)|access-control-request-.*|connection|content-length|cookie2?|date|dnt|expect|host|keep-alive|origin|referer|set-cookie|te|trailer|transfer-encoding|upgrade|via|(proxy|sec)-.*)$/i;

export const isHeaderName = (name: string): boolean => /^[\w!#$%&'*+.^`|~-]+$/.test(name);

export const isHeaderValue = (value: string): boolean => !/[^\t\x20-\x7e\x80-\xff]/.test(value);

export function whyBrowserRefuses(headers: Header[]): string | undefined {
  const owned = headers.find(([name]) => BROWSER_OWNED.test(name) && !/^sec-websocket-protocol$/i.test(name));
  return owned && `A browser does not let a page set the ${owned[0]} header.`;
}

export function checkHeaders(headers: Header[]): void {
  for (const [name, value] of headers) {
    if (!isHeaderName(name)) throw new UsageError(`“${name}” is not a valid header name.`);
    if (!isHeaderValue(value)) {
      throw new UsageError(`The value of ${name} has a line break or a character that HTTP cannot carry.`);
    }
  }
}

/** Accepts a token with or without "Bearer" before it. */
export const bearerHeader = (token: string): Header => [
  'Authorization',
  `Bearer ${token.trim().replace(/^bearer\s+/i, '')}`,
];

/** Reads `Name: value` lines. */
export function parseHeaderLines(lines: string[]): Header[] {
  const headers = lines
    .filter((line) => line.trim() !== '')
    .map((line): Header => {
      const colon = line.indexOf(':');
      if (colon === -1) throw new UsageError('A header has no colon. Write each as Name: value.');
      return [line.slice(0, colon).trim(), line.slice(colon + 1).trim()];
    });
  checkHeaders(headers);
  return headers;
}
