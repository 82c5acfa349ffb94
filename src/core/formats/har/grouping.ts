import { headerValue } from '../../capture/headers';
import type { Json } from '../../json/json';
import { asHttp, webUrl } from '../../net/address';
import type { Trace } from './exchange';
import { asksForCard, cardIn, endpointOf, isEventStream, REST_ROUTE } from './relevance';

/** These vary between the requests to one server. Any other parameter may be what selects the server. */
const PASSING_PARAMETER = /session|token|key|auth|signature|a2a-version/i;

/** The address of the server or interface that a request went to. */
function placeOf(address: string): string {
  const url = new URL(address);
  const base = url.pathname.replace(REST_ROUTE, '');
  const kept = [...url.searchParams].filter(
    ([name]) => base === url.pathname && !PASSING_PARAMETER.test(name),
  );
  const query = kept.length > 0 ? `?${new URLSearchParams(kept).toString()}` : '';
  return `${url.origin}${base.replace(/\/$/, '')}${query}`;
}

function interfacesIn(card: Json | undefined, cardUrl: string): URL[] {
  if (!card) return [];
  const listed = [card, ...card.get('supportedInterfaces').items, ...card.get('additionalInterfaces').items];
  return listed.flatMap((entry) => {
    const url = entry.get('url').string;
    return (url && webUrl(url, cardUrl)) || [];
  });
}

/** Gives each trace the address of its connection, and returns those that belong to one. They come in order of time. */
export function groupTraces(traces: Trace[], certain: Set<Trace>): Trace[] {
  const agents = agentsByPlace(traces);
  const streams = new Map<string, Trace>();
  /** By origin: the latest stream whose events, and so whose endpoint, the file lacks. */
  const blankStreams = new Map<string, Trace>();
  const redirects = new Map<string, Trace>();
  for (const trace of traces) {
    const { method, url } = trace.request;
    const { href, origin } = new URL(url);
    const wasAccepted = method === 'POST' && trace.head?.status === 202;
    const carrier =
      streams.get(href) ?? (wasAccepted && /session/i.test(url) ? blankStreams.get(origin) : undefined);
    if (method === 'POST') trace.carrier = carrier;
    trace.follows = redirects.get(`${method} ${href}`);
    redirects.delete(`${method} ${href}`);
    const close = trace.follows?.steps.at(-1)?.what;
    if (close?.type === 'close') close.isContinued = true;
    trace.address = (trace.carrier ?? trace.follows)?.address ?? agents.get(placeOf(url)) ?? placeOf(url);

    const endpoint = endpointOf(trace);
    if (endpoint) streams.set(endpoint.href, trace);
    if (method === 'GET' && isEventStream(trace) && trace.lacksBody) blankStreams.set(origin, trace);
    const location =
      [307, 308].includes(trace.head?.status ?? 0) && headerValue(trace.head?.headers, 'location');
    if (location) redirects.set(`${method} ${webUrl(location, url)?.href}`, trace);
  }
  const addresses = new Set(Array.from(certain, ({ address }) => address));
  return traces.filter(({ address }) => addresses.has(address));
}

/** An agent goes by the folder that its card is under, and so do the interfaces that the card names. */
function agentsByPlace(traces: Trace[]): Map<string, string> {
  const agents = new Map<string, string>();
  for (const trace of traces) {
    const card = cardIn(trace);
    if (!card && !asksForCard(trace)) continue;
    const { url } = trace.request;
    const address = placeOf(url).replace(/\/\.well-known\/.*/, '');
    agents.set(placeOf(url), address);
    for (const named of interfacesIn(card, url)) {
      agents.set(placeOf(named.href), address);
      // Cards often name a host that only the agent itself can reach.
      const nearby = placeOf(new URL(url).origin + asHttp(named).pathname);
      if (!agents.has(nearby)) agents.set(nearby, address);
    }
  }
  return agents;
}
