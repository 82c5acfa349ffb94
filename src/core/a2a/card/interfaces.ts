/** The interfaces of a card that Wirelens can use, and which of them it picks. */
import type { Json } from '../../json/json';
import type { Explanation } from '../../model/causes/explanation';
import { oneLine, transportName } from '../../model/phrases';
import { channelOf } from '../../net/address';
import type { LiveConnection } from '../../net/client/live-connection';
import type { Dialect } from '../bindings/binding';
import { bindingNamed } from '../bindings';
import { member } from '../member';
import { A2A_VERSIONS, type Version } from '../methods';
import { interfacesOf } from './card';

/** A card, and where it came from. */
export interface Agent {
  card: Json;
  cardUrl: URL;
  /** The server has no card, so this one is made up. */
  isAssumed?: boolean;
}

export interface UsableInterface extends Dialect {
  /** As the card has it. */
  address: string;
  url: URL;
  tenant: string | undefined;
  label: string;
}

/** 0.2 differs so little from 0.3 that it is spoken as 0.3. */
const versionFor = (declared: string): Version | undefined =>
  declared.startsWith('0.') ? '0.3' : /^1(\.|$)/.test(declared) ? '1.0' : undefined;

/** Whether the agent is of 0.2. Its cards state a version only from 0.2.5 on, but all are named agent.json. */
export function predatesV03({ card, cardUrl }: Agent): boolean {
  const stated = member(card, 'protocolVersion').string;
  if (member(card, 'supportedInterfaces').exists) return false;
  return stated ? /^v?0\.[12]\b/i.test(stated) : cardUrl.pathname.endsWith('/agent.json');
}

/** In the card's order of preference. */
export function usableInterfaces({ card, cardUrl }: Agent): UsableInterface[] {
  return interfacesOf(card).flatMap((entry) => {
    const { tenant } = entry;
    const binding = bindingNamed(entry.binding);
    const version = versionFor(entry.version);
    if (!binding || !version || !entry.url) return [];
    const name = transportName({ protocol: 'a2a', transport: binding.transport });
    const label = `${name} ${entry.version} at ${entry.url}${tenant ? ` for ${tenant}` : ''}`;
    return binding.resolveUrls(entry.url, cardUrl.href).map((url, _, { length }) => {
      const security = length === 1 ? '' : url.protocol === 'https:' ? ', with TLS' : ', without TLS';
      return { version, binding, address: entry.url, url, tenant, label: label + security };
    });
  });
}

export const samePath = (a: URL | undefined, b: URL): boolean =>
  a?.pathname.replace(/\/$/, '') === b.pathname.replace(/\/$/, '');

type Client = Pick<LiveConnection, 'address' | 'pins' | 'router' | 'trusts'>;

/**
 * Prefers the pinned version, then what works without more ado, then the path that the user typed, then its kind of
 * scheme, then the card's order. gRPC needs the companion, and nearly always trust in a port of its own.
 */
export function pickInterface(agent: Agent, live: Client): UsableInterface | undefined {
  const { address, pins, router } = live;
  const rank = ({ version, binding, url }: UsableInterface): number =>
    Number(version === pins.version) * 8 +
    Number(!binding.protobuf || (router.canSendGrpc && live.trusts(url.href))) * 4 +
    Number(address.pathname !== '/' && samePath(url, address)) * 2 +
    Number(channelOf(url) === channelOf(address));
  const best = usableInterfaces(agent)
    .filter(({ binding }) => !pins.transport || binding.transport === pins.transport)
    .sort((a, b) => rank(b) - rank(a))[0];
  // A pinned version overrules the card, which may be wrong.
  return best && { ...best, version: A2A_VERSIONS.find((known) => known === pins.version) ?? best.version };
}

/** Says why `pickInterface` found none. */
export function explainInterfaces(card: Json, pinned: string | undefined): Explanation {
  const interfaces = interfacesOf(card);
  const offered = interfaces.map(
    ({ version, binding, url }) => `${version} over ${binding} at ${url || 'no URL'}`,
  );
  const cause = `Its card lists A2A ${oneLine(offered.join('; '), 400)}.`;
  return {
    title: pinned
      ? `This agent offers no ${pinned} interface`
      : 'This agent offers no interface that Wirelens speaks',
    cause,
    action: pinned
      ? 'Pin a transport that the card lists, or remove the pin.'
      : 'List an interface for A2A 1.0 or 0.3 in the card, over JSONRPC, HTTP+JSON or GRPC, with an http or https URL.',
  };
}
