/** Decides whether a request goes on in another exchange. A call that may have arrived is never sent again. */
import { headerValue } from '../capture/headers';
import { redirectTarget, type Exchange } from '../model/exchange';
import { originOf } from './address';
import type { Line } from './line';
import { HIDDEN_REDIRECT } from './ports';
import { preflightFor, whyPreflightRefuses } from './preflight';
import { Probes } from './probes';
import type { Outgoing, Sequel } from './transfer';

const MAX_REDIRECTS = 10;

export async function sequelOf(
  line: Line,
  request: Outgoing,
  exchange: Exchange,
  redirects: number,
): Promise<Sequel | undefined> {
  if (
    request.opaque ||
    request.method === 'HEAD' ||
    request.method === 'OPTIONS' ||
    redirects >= MAX_REDIRECTS
  )
    return undefined;
  if (!exchange.response)
    return (await throughRelay(line, request, exchange)) ?? request.continuation?.(exchange);
  if (exchange.response.statusText === HIDDEN_REDIRECT) return pastHiddenRedirect(line, request);
  const target = redirectTarget(exchange);
  // Clients turn a POST into a GET for the other statuses, which no endpoint can want.
  const keepsMethod = request.method === 'GET' || exchange.response.status >= 307;
  if (target) return keepsMethod && !request.isRaw ? redirected(line, request, target) : undefined;
  return request.continuation?.(exchange);
}

function redirected(line: Line, request: Outgoing, target: URL): Sequel | undefined {
  if (!line.trusts(target.href)) return undefined;
  const text = `To ${target.href}, with the same method and body.`;
  return { request: { ...request, url: target.href }, title: 'following the redirect', text };
}

async function pastHiddenRedirect(line: Line, request: Outgoing): Promise<Sequel | undefined> {
  if (line.router.move('The server redirects, and a page cannot see where to.')) {
    return { request, title: 'sending it through the relay', text: 'It was redirected, so it has not run.' };
  }
  const purpose = 'where does the redirect lead?';
  const head = {
    method: 'HEAD',
    url: request.url,
    headers: [],
    cause: {},
    pace: 'brief',
    purpose,
  } satisfies Outgoing;
  const target = (await new Probes(line).ask(head))?.response?.redirectedTo;
  return target === undefined ? undefined : redirected(line, request, new URL(target));
}

async function throughRelay(line: Line, request: Outgoing, exchange: Exchange): Promise<Sequel | undefined> {
  const { router, pageOrigin } = line;
  if (exchange.vantage.route !== 'direct' || !pageOrigin || !line.trusts(request.url)) return undefined;
  const blocked = `The browser let no response through from ${originOf(request.url)}: CORS, or nothing listening.`;
  if (!router.move(blocked) && router.route !== 'relay') return undefined;

  const title = 'sending it through the relay';
  if (request.cause.operation === undefined || request.pace === 'cancel' || request.method === 'GET') {
    return { request, title, text: 'It is not a call of yours, and does no harm twice.' };
  }
  const { method, headers } = exchange.request;
  const needsPreflight = headerValue(headers, 'content-type')?.includes('json');
  const preflight =
    needsPreflight && (await new Probes(line).ask(preflightFor(exchange.request, pageOrigin)));
  const refusal =
    preflight && preflight.response && whyPreflightRefuses(preflight.response, method, headers, pageOrigin);
  if (refusal) return { request, title, text: `${refusal} So the browser never sent it.` };
  line.note(
    'not sent again',
    'The server may have received it. Send it again if that is safe.',
    request.cause,
  );
  return undefined;
}
