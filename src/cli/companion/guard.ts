import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { RELAY_PROTOCOL, tokenProtocol } from '../../core/relay/messages';

/** Any other name that leads here was pointed here by someone else: DNS rebinding. A port may be a forwarded one. */
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

export interface AccessRules {
  /** Given with --page-origin. */
  pageOrigins: string[];
  /** For the tap and the demo, whose clients may be pages on other local ports. */
  admitsLocalPages?: boolean;
}

export function whyRefused(
  { host = '', origin, 'sec-fetch-site': site }: IncomingHttpHeaders,
  door: AccessRules,
): string | undefined {
  if (!LOOPBACK_HOST.test(host)) return 'The Host must be localhost or 127.0.0.1.';
  // An image or a form on another site sends no Origin, and through a tap would get the user's headers.
  if (origin === undefined && site === 'cross-site' && door.admitsLocalPages)
    return 'Other sites are not let in.';
  if (origin === undefined || origin === `http://${host}` || door.pageOrigins.includes(origin))
    return undefined;
  const isLocal = LOOPBACK_HOST.test(origin.replace(/^https?:\/\//, ''));
  return isLocal && door.admitsLocalPages
    ? undefined
    : 'This Origin is not let in. Name it with --page-origin.';
}

export function whyNotPaired(headers: IncomingHttpHeaders, token: string): string | undefined {
  const offers = headers['sec-websocket-protocol']?.split(/\s*,\s*/) ?? [];
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  if (!offers.some((offer) => timingSafeEqual(digest(offer), digest(tokenProtocol(token)))))
    return 'The token is missing or wrong.';
  return offers.includes(RELAY_PROTOCOL)
    ? undefined
    : 'The page and the companion are of releases that do not fit.';
}
