import type { Json } from '../../json/json';
import { BoundedMap } from '../../model/bounded-map';
import type { Place } from '../../model/checks/rule';
import { percentDecoded } from '../../net/address';
import { usableInterfaces, type UsableInterface } from '../card/interfaces';
import type { Version } from '../methods';
import { endpointOf, type A2aCall } from './call';

const MAX_KEPT = 100;

export interface ServedCard {
  card: Json;
  version: Version;
  place: Place;
  isExtended: boolean;
}

/** An interface that a call may have been made to, and the card that declares it. */
export interface DeclaredInterface {
  card: Json;
  tenant: string | undefined;
  /** The tenant in the call's path, between the interface's path and the route. */
  pathTenant: string | undefined;
}

/** Only paths are compared, since a tap or a proxy changes the origin. */
const pathOf = (url: string): string => endpointOf(url).replace(/^[^/]*\/\/[^/]*/, '');

/** Remembers the cards seen on one connection, and which endpoints have answered in which version. */
export class KnownAgents {
  readonly #cards = new BoundedMap<{ card: Json; interfaces: UsableInterface[] }>(MAX_KEPT);
  readonly #answered = new BoundedMap<true>(MAX_KEPT);

  addCard({ card, version, place, isExtended }: ServedCard): void {
    const { url } = place.exchange.request;
    if (!URL.canParse(url)) return;
    const interfaces = usableInterfaces({ card, cardUrl: new URL(url) }).slice(0, MAX_KEPT);
    this.#cards.set(`${version} ${isExtended} ${endpointOf(url)}`, { card, interfaces });
  }

  addAnswer({ version, endpoint }: A2aCall): void {
    this.#answered.set(`${version} ${endpoint}`, true);
  }

  /** Whether the endpoint has given a result in the call's version. */
  hasAnswered({ version, endpoint }: A2aCall): boolean {
    return this.#answered.has(`${version} ${endpoint}`);
  }

  /** Whether the endpoint is known to speak the call's version, by a result or by a card. */
  speaks(call: A2aCall): boolean {
    return this.hasAnswered(call) || this.interfacesFor(call).length > 0;
  }

  interfacesFor(call: A2aCall): DeclaredInterface[] {
    const path = pathOf(call.endpoint);
    const cut = path.lastIndexOf('/');
    return [...this.#cards.values()].flatMap(({ card, interfaces }) =>
      interfaces.flatMap(({ url, tenant, version, binding }): DeclaredInterface[] => {
        if (version !== call.version || binding !== call.binding) return [];
        const declared = pathOf(url.href);
        if (declared === path) return [{ card, tenant, pathTenant: undefined }];
        // Under an interface without a tenant, a longer path may be another agent's.
        const isUnder =
          binding.checks.hasTenantInPath && tenant !== undefined && declared === path.slice(0, cut);
        return isUnder ? [{ card, tenant, pathTenant: percentDecoded(path.slice(cut + 1)) }] : [];
      }),
    );
  }
}
