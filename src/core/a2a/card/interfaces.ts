import type { Pins } from '../../capture/records';
import type { Json } from '../../json/json';
import { transportName } from '../../model/phrases';
import { asSocket, httpUrl, webUrl } from '../../net/address';
import { AdvertisedAddress } from '../../net/client/advertised-address';
import type { LiveConnection } from '../../net/client/live-connection';
import type { Link } from '../drive/session';
import { A2A_VERSIONS, type Dialect } from '../methods';
import { dialectOf, interfacesOf } from './card';

/** A card, and where it came from. */
export interface Agent {
  card: Json;
  cardUrl: URL;
}

export interface SpokenInterface extends Dialect {
  url: URL;
  tenant: string | undefined;
  label: string;
}

/** Best first. */
export function spokenInterfaces({ card, cardUrl }: Agent): SpokenInterface[] {
  return interfacesOf(card).flatMap((entry) => {
    const dialect = dialectOf(entry);
    const url = entry.url && (dialect?.transport === 'websocket' ? webUrl : httpUrl)(entry.url, cardUrl.href);
    if (!dialect || !url) return [];
    const label = `${transportName({ protocol: 'a2a', transport: dialect.transport })} ${entry.version} at ${entry.url}${entry.tenant ? ` for ${entry.tenant}` : ''}`;
    return [
      {
        ...dialect,
        url: dialect.transport === 'websocket' ? asSocket(url) : url,
        tenant: entry.tenant,
        label,
      },
    ];
  });
}

export const samePath = (a: URL | undefined, b: URL): boolean =>
  a?.pathname.replace(/\/$/, '') === b.pathname.replace(/\/$/, '');

/** The one that the user pinned or typed, and else the agent's own preference, the draft binding last. */
export function pickInterface(
  agent: Agent,
  address: URL,
  { transport, version }: Pins,
): SpokenInterface | undefined {
  const rank = (entry: SpokenInterface): number =>
    Number(entry.version === version) * 4 +
    Number(address.pathname !== '/' && samePath(entry.url, address)) * 2 +
    Number((entry.transport === 'websocket') === address.protocol.startsWith('ws'));
  const best = spokenInterfaces(agent)
    .filter((entry) => !transport || entry.transport === transport)
    .sort((a, b) => rank(b) - rank(a))[0];
  // A pinned version overrules the card, which may be wrong.
  return best && { ...best, version: A2A_VERSIONS.find((known) => known === version) ?? best.version };
}

export const linkTo = (
  live: LiveConnection,
  { cardUrl }: Agent,
  { version, transport, url, tenant }: SpokenInterface,
): Link => ({
  version,
  transport,
  tenant,
  endpoint: new AdvertisedAddress(live, url, cardUrl, 'card'),
});
