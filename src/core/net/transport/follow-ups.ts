/** Decides whether a request goes on in another exchange. A call that may have arrived is never sent again. */
import { headerValue } from '../../capture/headers';
import { redirectTarget, type Exchange } from '../../model/exchanges/exchange';
import { originOf } from '../address';
import type { LiveConnection } from '../client/live-connection';
import { isListening } from '../diagnosis/no-response';
import { HIDDEN_REDIRECT } from '../ports/index';
import { preflightFor, whyPreflightRefuses } from './preflight';
import { Probes } from './probes';
import type { Outgoing, FollowUp } from './transfer';

const MAX_REDIRECTS = 10;
const THROUGH_RELAY = 'sending it through the relay';

export async function followUpOf(
  live: LiveConnection,
  request: Outgoing,
  exchange: Exchange,
  redirects: number,
): Promise<FollowUp | undefined> {
  if (
    request.opaque ||
    request.method === 'HEAD' ||
    request.method === 'OPTIONS' ||
    redirects >= MAX_REDIRECTS
  )
    return undefined;
  if (!exchange.response)
    return (await throughRelay(live, request, exchange)) ?? request.continuation?.(exchange);
  if (exchange.response.statusText === HIDDEN_REDIRECT) return pastHiddenRedirect(live, request);
  const target = redirectTarget(exchange);
  // Clients turn a POST into a GET for the other statuses, which no endpoint can want.
  const keepsMethod = request.method === 'GET' || exchange.response.status >= 307;
  if (target) return keepsMethod && !request.isRaw ? redirected(live, request, target) : undefined;
  return request.continuation?.(exchange);
}

function redirected(live: LiveConnection, request: Outgoing, target: URL): FollowUp | undefined {
  const isAstray = request.staysAtOrigin && originOf(target.href) !== originOf(request.url);
  if (isAstray || !live.trusts(target.href)) return undefined;
  const text = `To ${target.href}, with the same method and body.`;
  return { request: { ...request, url: target.href }, title: 'following the redirect', text };
}

export const throughRelayAgain = (request: Outgoing): FollowUp => ({
  request,
  title: THROUGH_RELAY,
  text: 'It is not a call of yours, and does no harm twice.',
});

export const isHarmlessTwice = ({ cause, priority, method, isRaw }: Outgoing): boolean =>
  cause.operation === undefined || priority === 'cancel' || (method === 'GET' && !isRaw);

function notAgain(live: LiveConnection, { cause }: Outgoing): undefined {
  live.note('not sent again', 'The server may have received it. Send it again if that is safe.', cause);
}

/** The status is hidden too, and a 303 follows a call that has run. If a HEAD is redirected as well, the address itself is. */
async function pastHiddenRedirect(live: LiveConnection, request: Outgoing): Promise<FollowUp | undefined> {
  const reason = 'The server redirects, and a page cannot see where to.';
  if (isHarmlessTwice(request) && live.router.move(reason)) return throughRelayAgain(request);
  const purpose = 'where does the redirect lead?';
  const head = {
    method: 'HEAD',
    url: request.url,
    headers: [],
    cause: {},
    priority: 'brief',
    purpose,
  } satisfies Outgoing;
  const target = (await new Probes(live).ask(head))?.response?.redirectedTo;
  if (target !== undefined) return redirected(live, request, new URL(target));
  live.router.move(reason);
  return isHarmlessTwice(request) ? undefined : notAgain(live, request);
}

async function throughRelay(
  live: LiveConnection,
  request: Outgoing,
  exchange: Exchange,
): Promise<FollowUp | undefined> {
  const { router, pageOrigin, connection } = live;
  if (
    exchange.vantage.route !== 'direct' ||
    !pageOrigin ||
    !live.trusts(request.url) ||
    !router.relay ||
    live.pins.route
  )
    return undefined;
  // A server that the page has reached before, and that is now down, is no reason to leave the direct route.
  if (connection.identity && router.route === 'direct' && !(await isListening(request.url, new Probes(live))))
    return undefined;
  router.move(
    `The browser let no response through from ${originOf(request.url)}: CORS, or nothing listening.`,
  );
  if (isHarmlessTwice(request)) return throughRelayAgain(request);

  const { method, headers } = exchange.request;
  const needsPreflight = headerValue(headers, 'content-type')?.includes('json');
  const preflight =
    needsPreflight && (await new Probes(live).ask(preflightFor(exchange.request, pageOrigin)));
  const refusal =
    preflight && preflight.response && whyPreflightRefuses(preflight.response, method, headers, pageOrigin);
  return refusal
    ? { request, title: THROUGH_RELAY, text: `${refusal} So the browser never sent it.` }
    : notAgain(live, request);
}
