import type { Header } from '../capture/records';
import { UsageError } from './usage-error';

export const isLoopback = ({ hostname }: URL): boolean =>
  /^(.+\.)?localhost$|^127(\.\d+){3}$|^\[::1\]$/.test(hostname);

/** An address that a server listens on, and that no client can dial. */
export const isUnspecified = ({ hostname }: URL): boolean => hostname === '0.0.0.0' || hostname === '[::]';

export const isLocalNetwork = (url: URL): boolean =>
  isLoopback(url) || /^(10|192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+)+$|\.local$|^[^.[]+$/.test(url.hostname);

export function httpUrl(text: string, base?: string): URL | undefined {
  const url = URL.canParse(text, base) ? new URL(text, base) : undefined;
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url : undefined;
}

/** Takes an address as people paste it: with spaces or quotes around it, or without a scheme. */
export function parseAddress(input: string): URL {
  const text = input.replace(/^[\s"'`<“‘]+|[\s"'`>”’,]+$/g, '');
  if (text === '') throw new UsageError('The address is empty.');
  const scheme = /^([a-z][a-z\d+.-]*):\/\//i.exec(text)?.[1]?.toLowerCase();
  if (scheme && scheme !== 'http' && scheme !== 'https') {
    throw new UsageError(`Wirelens connects to http and https addresses, not ${scheme}.`);
  }
  const url = /^\/|\s/.test(text.split(/(?<=\w)\//)[0]!)
    ? undefined
    : httpUrl(scheme ? text : `http://${text}`);
  if (!url) throw new UsageError(`“${text}” is not a web address.`);
  if (url.username || url.password) {
    throw new UsageError('A browser sends no user name or password from an address. Put them in a header.');
  }
  url.hash = '';
  return scheme || isLocalNetwork(url) || isUnspecified(url) ? url : parseAddress(`https://${text}`);
}

/** https://fetch.spec.whatwg.org/#forbidden-request-header: fetch drops these without a word. */
const BROWSER_OWNED =
  /^(accept-(charset|encoding)|access-control-request-.*|connection|content-length|cookie2?|date|dnt|expect|host|keep-alive|origin|referer|set-cookie|te|trailer|transfer-encoding|upgrade|via|(proxy|sec)-.*)$/i;

export const isHeaderName = (name: string): boolean => /^[\w!#$%&'*+.^`|~-]+$/.test(name);

export function checkHeaders(headers: Header[], inBrowser: boolean): void {
  for (const [name, value] of headers) {
    if (!isHeaderName(name)) throw new UsageError(`“${name}” is not a valid header name.`);
    if (/[^\t\x20-\x7e\x80-\xff]/.test(value)) {
      throw new UsageError(`The value of ${name} has a line break or a character that HTTP cannot carry.`);
    }
    if (inBrowser && BROWSER_OWNED.test(name)) {
      throw new UsageError(`A browser does not let a page set the ${name} header.`);
    }
  }
}
