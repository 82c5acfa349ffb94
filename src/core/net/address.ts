import type { Channel } from '../capture/records';
import { percentDecoded } from '../json/values';
import { UsageError } from './usage-error';

export const isLoopback = ({ hostname }: URL): boolean =>
  /^(.+\.)?localhost$|^127(\.\d+){3}$|^\[::1\]$/.test(hostname);

/** A wildcard address, which a server can listen on but a client cannot connect to. */
export const isUnspecified = ({ hostname }: URL): boolean => hostname === '0.0.0.0' || hostname === '[::]';

export const isLocalNetwork = (url: URL): boolean =>
  isLoopback(url) || /^(10|192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+)+$|\.local$|^[^.[]+$/.test(url.hostname);

export function urlWithScheme(schemes: RegExp, text: string, base?: string): URL | undefined {
  const url = URL.canParse(text, base) ? new URL(text, base) : undefined;
  return url && schemes.test(url.protocol) ? url : undefined;
}

export const httpUrl = (text: string, base?: string): URL | undefined =>
  urlWithScheme(/^https?:$/, text, base);

export const webUrl = (text: string, base?: string): URL | undefined =>
  urlWithScheme(/^(http|ws)s?:$/, text, base);

/** Whether the URL looks like that of an A2A agent card. */
/** The page's mocks have host names under this. Names under .invalid never resolve. */
export const MOCK_DOMAIN = '.mock.invalid';

export const isMockUrl = (url: string): boolean => new URL(url).hostname.endsWith(MOCK_DOMAIN);

export const isCardUrl = ({ pathname }: URL): boolean => pathname.endsWith('.json');

export const asHttp = (url: URL): URL => new URL(url.href.replace(/^ws/, 'http'));
export const asSocket = (url: URL): URL => new URL(url.href.replace(/^http/, 'ws'));

/** A WebSocket shares the origin of its HTTP server. A stdio address has no origin, so all of it is used. */
export const originOf = (url: string): string =>
  url.startsWith('stdio:') ? url : new URL(url).origin.replace(/^ws/, 'http');

/**
 * The address of a command that the companion was started with. It is only a name, since a page must never supply a
 * command. A fragment may follow, to tell apart different command lines with the same name.
 */
export const stdioAddress = (name: string): string => `stdio:${encodeURIComponent(name)}`;

/** The host or, for a stdio address, the command's name. */
export const hostOf = (url: URL): string =>
  url.protocol === 'stdio:' ? decodeURIComponent(url.pathname) : url.host;

export function channelOf({ protocol }: URL): Channel | undefined {
  if (protocol === 'stdio:') return 'stdio';
  return protocol.startsWith('ws') ? 'websocket' : undefined;
}

export const isMixedContent = (address: URL, pageOrigin: string | undefined): boolean =>
  !!pageOrigin?.startsWith('https:') && /^(http|ws):$/.test(address.protocol) && !isLoopback(address);

/** WebKit, unlike other engines, counts loopback as mixed content too: https://bugs.webkit.org/show_bug.cgi?id=171934 */
export const webKitBlocks = (address: URL, pageOrigin: string, userAgent = ''): boolean =>
  /AppleWebKit\/(?!.*Chrome\/)/.test(userAgent) &&
  pageOrigin.startsWith('https:') &&
  /^(http|ws):$/.test(address.protocol);

/** Takes an address out of a Markdown link, brackets, quotes, or the end of a sentence. */
const unwrapped = (input: string): string =>
  input
    .replace(/[\u200b-\u200f\u2060]/g, '')
    .replace(/^\s*(?:\[[^\]]*\])?\((\S+)\)[.,;]?\s*$/, '$1')
    .replace(/^[\s"'`<“‘]+|["'`>”’]+[.;:]\s*$|[\s"'`>”’,]+$/g, '')
    .replace(/^([^?]*\/(?:mcp|sse|[\w-]+\.json))[.;]$/, '$1');

/** Accepts an address as people paste it: with spaces or quotes around it, or without a scheme. */
export function parseAddress(input: string): URL {
  const text = unwrapped(input);
  if (text === '') throw new UsageError('The address is empty.');
  const [, name, fingerprint = ''] = /^stdio:(.*?)(#[\da-f]+)?$/s.exec(text) ?? [];
  if (name !== undefined) return new URL(stdioAddress(percentDecoded(name)) + fingerprint);
  const scheme = /^([a-z][a-z\d+.-]*):\/\//i.exec(text)?.[1]?.toLowerCase();
  if (scheme && !/^(http|ws)s?$/.test(scheme)) {
    throw new UsageError(`Wirelens connects to http, https, ws and wss addresses, not ${scheme}.`);
  }
  const url = /^\/|\s/.test(text.split(/(?<=\w)\//)[0]!)
    ? undefined
    : webUrl(scheme ? text : `http://${text}`);
  if (!url) {
    const hint = /^\S+ +\S/.test(text) ? ' If it is a server’s command, run it as: wirelens -- command' : '';
    throw new UsageError(`“${text}” is not a web address.${hint}`);
  }
  if (url.username || url.password) {
    throw new UsageError('A browser sends no user name or password from an address. Put them in a header.');
  }
  url.hash = '';
  return scheme || isLocalNetwork(url) || isUnspecified(url) ? url : parseAddress(`https://${text}`);
}
