/** Checks on the headers that come from a config, a curl command or a recorded request. */
import type { Header } from '../capture/records';
import { headerValue } from '../capture/headers';
import { isHeaderName, isHeaderValue } from '../net/header-rules';
import { UsageError } from '../net/usage-error';

/** Returns the header trimmed, or throws if it cannot be sent. An error leaves out the value, which may be a secret. */
export function requireHeader(name: string, value: string): Header {
  const header: Header = [name.trim(), value.trim()];
  if (!isHeaderName(header[0])) {
    throw new UsageError('A header has an invalid name. Use letters, digits and dashes, as in X-Api-Key.');
  }
  if (!isHeaderValue(header[1])) {
    throw new UsageError(
      `The header ${header[0]} holds a line break or another character that HTTP cannot carry. Remove it.`,
    );
  }
  return header;
}

const SET_BY_WIRELENS =
  /^(?:content-type|accept|mcp-(?:session-id|protocol-version|method|name|param-.*)|a2a-version|last-event-id)$/i;
const SET_BY_BROWSER =
  /^(?:accept-.*|sec-.*|content-length|transfer-encoding|host|authority|origin|referer|user-agent|connection|priority|cache-control|pragma|te|dnt|upgrade(?:-insecure-requests)?|alt-used)$/i;

/** Whether Wirelens or the browser sets this header. A pasted copy would be stale, or refused by the browser. */
export const isSetAutomatically = (name: string): boolean =>
  SET_BY_WIRELENS.test(name) || SET_BY_BROWSER.test(name);

/** Throws if a Host header differs from the address. That would select another virtual host, which a page cannot do. */
export function requireOwnHost(address: string, headers: Header[]): void {
  const bare = (host: string): string =>
    host
      .trim()
      .toLowerCase()
      .replace(/:(80|443)$/, '');
  const given = headerValue(headers, 'host');
  const own = /^(?:\w+:\/\/)?(?:[^/?#]*@)?([^/?#]*)/.exec(address)![1]!;
  if (given === undefined || bare(given) === bare(own)) return;
  throw new UsageError(
    'The Host header differs from the address’s host, and a page cannot send it. Put that host in the address, or remove the header.',
  );
}
