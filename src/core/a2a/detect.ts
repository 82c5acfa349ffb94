import type { Header } from '../capture/records';
import type { Json } from '../json/json';
import { oneLine } from '../model/phrases';
import { httpUrl } from '../net/address';
import { diagnosisOf, type Explanation } from '../net/diagnose';
import type { Detector } from '../net/driver';
import type { Line } from '../net/line';
import type { Probe, Probes } from '../net/probes';
import { interfacesOf, isCard, type AgentInterface } from './card';
import { A2aDriver } from './driver';
import { Endpoint } from './endpoint';
import { A2A_VERSION, Session } from './session';

const CARD_PATH = '/.well-known/agent-card.json';

export const namesCard = ({ pathname }: URL): boolean => pathname.endsWith('.json');

/** Looks for a card at the address, under it, and at its origin. */
export const detectA2a: Detector = async (line, probes) => {
  const { address } = line;
  const under = `${address.origin}${address.pathname.replace(/\/$/, '')}${CARD_PATH}`;
  const places = namesCard(address) ? [address.href] : [...new Set([under, address.origin + CARD_PATH])];
  for (const place of places) {
    const probe = await fetchCard(place, line, probes);
    const card = probe.exchange.document;
    if (!card || !isCard(card)) continue;
    const cardUrl = new URL(probe.exchange.response?.redirectedTo ?? place);
    // One origin may serve an agent and much else. Its card counts only if it names the address.
    const namesAddress = interfacesOf(card).some(({ url }) => samePath(httpUrl(url, place), address));
    if (place === places[0] || namesAddress)
      return open(card, cardUrl, line) ?? diagnosisOf(probe, explainInterfaces(card));
  }
  return undefined;
};

const samePath = (a: URL | undefined, b: URL): boolean =>
  a?.pathname.replace(/\/$/, '') === b.pathname.replace(/\/$/, '');

function fetchCard(url: string, line: Line, probes: Probes): Promise<Probe> {
  // An agent that speaks several versions picks its card by the version header.
  const headers: Header[] = [
    ['Accept', 'application/json'],
    ['A2A-Version', A2A_VERSION],
  ];
  const transfer = line.send({
    method: 'GET',
    url,
    headers,
    protocol: 'a2a',
    cause: {},
    pace: 'brief',
    purpose: 'agent card',
  });
  return probes.run('A2A agent card', transfer);
}

const isSpoken = ({ binding, version }: AgentInterface): boolean =>
  binding.toUpperCase() === 'JSONRPC' && version === A2A_VERSION;

function open(card: Json, cardUrl: URL, line: Line): A2aDriver | undefined {
  const chosen = interfacesOf(card).find(isSpoken);
  const url = chosen?.url ? httpUrl(chosen.url, cardUrl.href) : undefined;
  if (!chosen || !url) return undefined;
  const canStream = card.get('capabilities').get('streaming').value === true;
  const session = new Session(line, new Endpoint(line, url, cardUrl), canStream, chosen.tenant);
  return new A2aDriver(session, oneLine(card.get('name').string || url.host));
}

function explainInterfaces(card: Json): Explanation {
  const offered = interfacesOf(card).map(
    ({ version, binding, url }) => `${version} over ${binding} at ${url || 'no URL'}`,
  );
  return {
    title: 'This agent offers no interface that Wirelens speaks',
    cause: `Its card lists A2A ${oneLine(offered.join('; '), 400)}.`,
    action: `Add an http or https interface for A2A ${A2A_VERSION} over JSONRPC to the card’s supportedInterfaces.`,
  };
}
