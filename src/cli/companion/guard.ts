import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { RELAY_PROTOCOL, tokenProtocol } from '../../core/relay/messages';

/** Any other host name that leads here means DNS rebinding. Any port is allowed, since it may be forwarded. */
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

/** Which pages, besides the server's own, may send requests to it. */
export interface AccessRules {
  /** Given with --page-origin. */
  pageOrigins: string[];
  /** The tap and the demo set this, since their clients may be pages on other local ports. */
  admitsLocalPages?: boolean;
}

/** Returns the reason to refuse a request for its Host or its Origin, if there is one. */
export function whyRefused(
  { host = '', origin, 'sec-fetch-site': site }: IncomingHttpHeaders,
  access: AccessRules,
): string | undefined {
  if (!LOOPBACK_HOST.test(host)) return 'The Host must be localhost or 127.0.0.1.';
  // An image or a form on another site sends no Origin, and through a tap would get the user's headers.
  if (origin === undefined && site === 'cross-site' && access.admitsLocalPages)
    return 'Requests from other sites are not allowed.';
  if (origin === undefined || origin === `http://${host}` || access.pageOrigins.includes(origin))
    return undefined;
  const isLocal = LOOPBACK_HOST.test(origin.replace(/^https?:\/\//, ''));
  return isLocal && access.admitsLocalPages
    ? undefined
    : 'This Origin is not allowed. To allow it, start wirelens with --page-origin.';
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

export const isSameSecret = (one: string, other: string): boolean =>
  timingSafeEqual(digest(one), digest(other));

/** Returns the reason to refuse a relay socket for its token or its protocol version, if there is one. */
export function whyNotPaired(headers: IncomingHttpHeaders, token: string): string | undefined {
  const offers = headers['sec-websocket-protocol']?.split(/\s*,\s*/) ?? [];
  if (!offers.some((offer) => isSameSecret(offer, tokenProtocol(token))))
    return 'The token is missing or wrong.';
  return offers.includes(RELAY_PROTOCOL)
    ? undefined
    : 'The page and the companion are incompatible versions of Wirelens. Update the older one.';
}
