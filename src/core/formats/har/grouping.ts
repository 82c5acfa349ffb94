import { headerValue } from '../../capture/headers';
import type { Json } from '../../json/json';
import { asHttp, webUrl } from '../../net/address';
import type { Flow } from './flow';
import { asksForCard, cardIn, endpointOf, isEventStream, REST_ROUTE } from './relevance';

/** These vary between the requests to one server. Any other parameter may be what selects the server. */
const VARYING_PARAMETER = /session|token|key|auth|signature|a2a-version/i;

/** Reduces a request's URL to the address of its server, or of its A2A interface. */
function baseAddress(address: string): string {
  const url = new URL(address);
  const base = url.pathname.replace(REST_ROUTE, '');
  const kept = [...url.searchParams].filter(
    ([name]) => base === url.pathname && !VARYING_PARAMETER.test(name),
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

/**
 * Gives each flow the address of its connection, and links it to its HTTP+SSE stream or its redirect. `flows` must be
 * in order of time. Returns those that share an address with one that is `certain` to be MCP or A2A.
 */
export function groupFlows(flows: Flow[], certain: Set<Flow>): Flow[] {
  const agents = agentAddresses(flows);
  const streams = new Map<string, Flow>();
  /** For each origin, the latest SSE stream that the HAR has no events of, so that its POST endpoint is unknown. */
  const blankStreams = new Map<string, Flow>();
  const redirects = new Map<string, Flow>();
  const places = new Map<string, { href: string; origin: string; address: string }>();
  for (const flow of flows) {
    const { method, url } = flow.request;
    if (!places.has(url)) {
      const [{ href, origin }, base] = [new URL(url), baseAddress(url)];
      places.set(url, { href, origin, address: agents.get(base) ?? base });
    }
    const { href, origin, address } = places.get(url)!;
    const wasAccepted = method === 'POST' && flow.head?.status === 202;
    const carrier =
      streams.get(href) ?? (wasAccepted && /session/i.test(url) ? blankStreams.get(origin) : undefined);
    if (method === 'POST') flow.carrier = carrier;
    flow.follows = redirects.size > 0 ? redirects.get(`${method} ${href}`) : undefined;
    if (flow.follows) redirects.delete(`${method} ${href}`);
    const close = flow.follows?.steps.at(-1)?.what;
    if (close?.type === 'close') close.isContinued = true;
    flow.address = (flow.carrier ?? flow.follows)?.address ?? address;

    const endpoint = endpointOf(flow);
    if (endpoint) streams.set(endpoint.href, flow);
    if (method === 'GET' && isEventStream(flow) && flow.lacksBody) blankStreams.set(origin, flow);
    const location =
      [307, 308].includes(flow.head?.status ?? 0) && headerValue(flow.head?.headers, 'location');
    if (location) redirects.set(`${method} ${webUrl(location, url)?.href}`, flow);
  }
  const addresses = new Set(Array.from(certain, ({ address }) => address));
  return flows.filter(({ address }) => addresses.has(address));
}

/** Maps an agent's card and each interface that it names to one address: the one that the card is served under. */
function agentAddresses(flows: Flow[]): Map<string, string> {
  const agents = new Map<string, string>();
  for (const flow of flows) {
    const card = cardIn(flow);
    if (!card && !asksForCard(flow)) continue;
    const { url } = flow.request;
    const address = baseAddress(url).replace(/\/\.well-known\/.*/, '');
    agents.set(baseAddress(url), address);
    for (const named of interfacesIn(card, url)) {
      agents.set(baseAddress(named.href), address);
      // Cards often name a host that only the agent itself can reach.
      const nearby = baseAddress(new URL(url).origin + asHttp(named).pathname);
      if (!agents.has(nearby)) agents.set(nearby, address);
    }
  }
  return agents;
}
