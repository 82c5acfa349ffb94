/** The interfaces of a card that Wirelens can use, and which of them it picks. */
import type { Pins } from '../../capture/records';
import type { Json } from '../../json/json';
import { transportName } from '../../model/phrases';
import { channelOf } from '../../net/address';
import type { Dialect } from '../bindings/binding';
import { bindingNamed } from '../bindings';
import { A2A_VERSIONS, type Version } from '../methods';
import { interfacesOf } from './card';

/** A card, and where it came from. */
export interface Agent {
  card: Json;
  cardUrl: URL;
}

export interface UsableInterface extends Dialect {
  url: URL;
  tenant: string | undefined;
  label: string;
}

/** 0.2 differs so little from 0.3 that it is spoken as 0.3. */
const versionFor = (declared: string): Version | undefined =>
  declared.startsWith('0.') ? '0.3' : /^1(\.|$)/.test(declared) ? '1.0' : undefined;

/** In the card's order of preference. */
export function usableInterfaces({ card, cardUrl }: Agent): UsableInterface[] {
  return interfacesOf(card).flatMap((entry) => {
    const { tenant } = entry;
    const binding = bindingNamed(entry.binding);
    const version = versionFor(entry.version);
    const url = entry.url && binding?.resolveUrl(entry.url, cardUrl.href);
    if (!binding || !version || !url) return [];
    const name = transportName({ protocol: 'a2a', transport: binding.transport });
    const label = `${name} ${entry.version} at ${entry.url}${tenant ? ` for ${tenant}` : ''}`;
    return { version, binding, url, tenant, label };
  });
}

export const samePath = (a: URL | undefined, b: URL): boolean =>
  a?.pathname.replace(/\/$/, '') === b.pathname.replace(/\/$/, '');

/** Prefers the pinned version, then the path that the user typed, then its kind of scheme, then the card's order. */
export function pickInterface(agent: Agent, address: URL, pins: Pins): UsableInterface | undefined {
  const rank = ({ version, url }: UsableInterface): number =>
    Number(version === pins.version) * 4 +
    Number(address.pathname !== '/' && samePath(url, address)) * 2 +
    Number(channelOf(url) === channelOf(address));
  const best = usableInterfaces(agent)
    .filter(({ binding }) => !pins.transport || binding.transport === pins.transport)
    .sort((a, b) => rank(b) - rank(a))[0];
  // A pinned version overrules the card, which may be wrong.
  return best && { ...best, version: A2A_VERSIONS.find((known) => known === pins.version) ?? best.version };
}
