import type { Header } from '../../capture/records';
import { asHttp, namesCard, webUrl } from '../../net/address';
import type { LiveConnection } from '../../net/client/live-connection';
import type { Probe, Probes } from '../../net/transport/probes';
import { interfacesOf, isCard } from '../card/card';
import { samePath, type Agent } from '../card/interfaces';

const CARD_PATH = '/.well-known/agent-card.json';
/** Until 0.3. */
const OLD_CARD_PATH = '/.well-known/agent.json';

/** Looks for a card at the address, under it, and at its origin. */
export async function findCard(live: LiveConnection, probes: Probes): Promise<Agent | undefined> {
  const address = asHttp(live.address);
  const under = address.origin + address.pathname.replace(/\/$/, '');
  const places = namesCard(address)
    ? [address.href]
    : [...new Set([CARD_PATH, OLD_CARD_PATH].flatMap((path) => [under + path, address.origin + path]))];
  for (const place of places) {
    const { exchange } = await fetchCard(place, live, probes);
    const card = exchange.document;
    if (!card || !isCard(card)) continue;
    // One origin may serve an agent and much else. Its card counts only if it names the address.
    const namesAddress = interfacesOf(card).some(({ url }) => samePath(webUrl(url, place), address));
    if (place.startsWith(under) || namesAddress || live.pins.protocol) {
      return { card, cardUrl: new URL(exchange.response?.redirectedTo ?? exchange.request.url) };
    }
  }
  return undefined;
}

export async function fetchCard(url: string, live: LiveConnection, probes: Probes): Promise<Probe> {
  const get = (...more: Header[]): Promise<Probe> => {
    const headers: Header[] = [['Accept', 'application/json'], ...more];
    return probes.run(
      'A2A agent card',
      live.send({
        method: 'GET',
        url,
        headers,
        protocol: 'a2a',
        cause: {},
        priority: 'brief',
        purpose: 'agent card',
      }),
    );
  };
  if (live.pins.version === '0.3') return get();
  // An agent that speaks several versions picks its card by this header. An older one's CORS list may lack it.
  const probe = await get(['A2A-Version', '1.0']);
  const mayBeBlocked = !probe.exchange.response && probe.exchange.vantage.blindSpots.includes('preflights');
  return mayBeBlocked && url.endsWith(CARD_PATH) ? get() : probe;
}
