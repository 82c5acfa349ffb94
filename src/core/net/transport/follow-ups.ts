/**
 * Decides whether a request continues in another exchange: after a redirect, with a new token, or through the relay.
 * A call that the server may have received is never sent again.
 */
import { accessStatus, headerValue, isGrpc } from '../../capture/headers';
import type { Header } from '../../capture/records';
import { HIDDEN_REDIRECT } from '../../model/causes/redirects';
import { redirectTarget, type Exchange } from '../../model/exchanges/exchange';
import { didNotArrive } from '../../model/operations/action';
import { originOf } from '../address';
import { hasOwnAuthorization } from '../credentials';
import type { Head, Network } from '../ports';
import { preflightFor, whyPreflightRefuses } from './preflight';
import { isListening, Probes } from './probes';
import type { Sender } from './sender';
import type { FollowUp, Outgoing } from './transfer';

const MAX_REDIRECTS = 10;
const THROUGH_RELAY = 'sending it through the relay';

/** Takes the request as it was before its credentials were added. */
export type AuthRetry = (request: Outgoing) => Promise<FollowUp | undefined>;

/** A gRPC server may send its headers before it has looked at the token, and then refuse the call in its trailers. */
export const mayStillRefuse = ({ status, headers }: Head): boolean =>
  status === 200 && isGrpc(headers) && headerValue(headers, 'grpc-status') === undefined;

/**
 * Decided before any of the body is read, so that the body of a 401 is not mistaken for the final answer. `trailers`
 * count only if no message came before them, since a call that has had an answer has run.
 */
export function authRetryFor(
  live: Sender,
  sent: Outgoing,
  head: Head,
  network: Network,
  trailers?: Header[],
): AuthRetry | undefined {
  const { credentials, helped, router } = live;
  const status = accessStatus({ response: head, close: { trailers } });
  const hasUsersHeaders = !sent.isRaw && !sent.userHeaders && !['HEAD', 'OPTIONS'].includes(sent.method);
  if (helped && status === 401 && hasUsersHeaders && !sent.isRenewed && live.trusts(sent.url)) {
    return async (request) =>
      (await helped.replace(sent.headers)) && !wasCancelled(live, request)
        ? withNewToken(request)
        : undefined;
  }
  if (!credentials || sent.isRaw || hasOwnAuthorization(live)) return undefined;
  const hasToken = headerValue(sent.headers, 'authorization') !== undefined;
  if (hasToken && credentials.mayRenew(sent, status) && !sent.isRenewed) {
    return async (request) =>
      (await credentials.renew(sent)) && !wasCancelled(live, request) ? withNewToken(request) : undefined;
  }
  // Signing in needs the challenge, which the relay can see where CORS hides it from the page.
  const hidesChallenge =
    head.status === 401 &&
    network.blindSpots.includes('unexposed-headers') &&
    headerValue(head.headers, 'www-authenticate') === undefined;
  const hasMoved =
    hidesChallenge &&
    router.moveToRelay('The server answered 401, and the page cannot see a WWW-Authenticate header.');
  return hasMoved && isSafeToRepeat(sent) ? async (request) => repeatThroughRelay(request) : undefined;
}

/** Decided once the exchange has ended. */
export async function followUpOf(
  live: Sender,
  request: Outgoing,
  exchange: Exchange,
  redirects: number,
): Promise<FollowUp | undefined> {
  if (request.opaque || ['HEAD', 'OPTIONS'].includes(request.method) || redirects >= MAX_REDIRECTS)
    return undefined;
  const { response } = exchange;
  if (response?.statusText === HIDDEN_REDIRECT) return afterHiddenRedirect(live, request);
  const relayed = !response && (await afterNoResponse(live, request, exchange));
  if (relayed) return relayed;
  if (request.isRaw) return undefined;
  const target = redirectTarget(exchange);
  if (!target) return request.continuation?.(exchange);
  // Below 307, clients turn a POST into a GET, which no endpoint can want.
  return request.method === 'GET' || response!.status >= 307 ? redirected(live, request, target) : undefined;
}

/** A call that was cancelled during the renewal must not start now. A task has started already, so it is followed. */
function wasCancelled({ recorder }: Sender, { cause, priority }: Outgoing): boolean {
  const operation = recorder.model.operations.get(cause.operation ?? '');
  if (!operation || operation.taskId !== undefined || priority !== 'lasting') return false;
  return operation.actions.some((action) => action.kind === 'cancel' && !didNotArrive(action));
}

const withNewToken = (request: Outgoing): FollowUp => ({
  request: { ...request, isRenewed: true },
  title: 'sending it again with the new token',
  text: 'The server refused the token, so it did not act on the request.',
});

function redirected(live: Sender, request: Outgoing, target: URL): FollowUp | undefined {
  const leavesOrigin = request.staysAtOrigin && originOf(target.href) !== originOf(request.url);
  if (leavesOrigin || !live.trusts(target.href)) return undefined;
  const text = `To ${target.href}, with the same method and body.`;
  return { request: { ...request, url: target.href }, title: 'following the redirect', text };
}

const isSafeToRepeat = ({ cause, priority, method, isRaw }: Outgoing): boolean =>
  cause.operation === undefined || priority === 'cancel' || (method === 'GET' && !isRaw);

const repeatThroughRelay = (request: Outgoing): FollowUp => ({
  request,
  title: THROUGH_RELAY,
  text: 'This request is safe to repeat.',
});

function noteNotRepeated(live: Sender, { cause }: Outgoing): undefined {
  live.note('not sent again', 'The server may have received it. Send it again if that is safe.', cause);
}

/**
 * The browser hides the status along with the target, and a 303 would mean that the call has run. The call is
 * repeated only if a HEAD is redirected too, which shows that the address itself has moved.
 */
async function afterHiddenRedirect(live: Sender, request: Outgoing): Promise<FollowUp | undefined> {
  const reason = 'The server redirects, and a page cannot see where to.';
  if (isSafeToRepeat(request) && live.router.moveToRelay(reason)) return repeatThroughRelay(request);
  const purpose = 'where does the redirect lead?';
  const head = await new Probes(live).ask({ method: 'HEAD', url: request.url, headers: [], purpose });
  const target = head?.response?.redirectedTo;
  if (target !== undefined) return redirected(live, request, new URL(target));
  live.router.moveToRelay(reason);
  return isSafeToRepeat(request) ? undefined : noteNotRepeated(live, request);
}

/** CORS may have blocked the request. A call is repeated only if its preflight proves that it was never sent. */
async function afterNoResponse(
  live: Sender,
  request: Outgoing,
  exchange: Exchange,
): Promise<FollowUp | undefined> {
  const { router, pageOrigin, connection } = live;
  const mayUseRelay = router.relay && !live.pins.route && live.trusts(request.url);
  if (exchange.vantage.route !== 'direct' || !pageOrigin || !mayUseRelay) return undefined;
  // A server that the page has reached before, and that is now down, is no reason to leave the direct route.
  if (connection.identity && router.route === 'direct' && !(await isListening(request.url, new Probes(live))))
    return undefined;
  router.moveToRelay(
    `The browser let no response through from ${originOf(request.url)}: CORS, or nothing listening.`,
  );
  if (isSafeToRepeat(request)) return repeatThroughRelay(request);

  const { method, headers } = exchange.request;
  const hadPreflight = !request.reusesPreflight && headerValue(headers, 'content-type')?.includes('json');
  const preflight = hadPreflight && (await new Probes(live).ask(preflightFor(exchange.request, pageOrigin)));
  const refusal =
    preflight && preflight.response && whyPreflightRefuses(preflight.response, method, headers, pageOrigin);
  return refusal
    ? { request, title: THROUGH_RELAY, text: `${refusal} So the browser never sent it.` }
    : noteNotRepeated(live, request);
}
