import type { Json } from '../../json/json';
import { BoundedMap } from '../../model/bounded-map';
import { percentDecoded } from '../../net/address';
import { spokenInterfaces, type SpokenInterface } from '../card/interfaces';
import type { SeenCard } from './check';
import { endpointOf, type Inquiry } from './inquiry';

const MAX_KEPT = 100;

/** An interface that a call may have been made to, and the card that offers it. */
export interface Offer {
  card: Json;
  tenant: string | undefined;
  /** In HTTP+JSON, what the call's path has between the interface's and the route. */
  pathTenant: string | undefined;
}

/** A tap or a proxy changes the origin, and leaves the path. */
const pathOf = (address: string): string => endpointOf(address).replace(/^[^/]*\/\/[^/]*/, '');

/** What the agents on one connection have shown of themselves. */
export class Agents {
  readonly #cards = new BoundedMap<{ card: Json; interfaces: SpokenInterface[] }>(MAX_KEPT);
  readonly #answered = new BoundedMap<true>(MAX_KEPT);

  addCard({ card, version, place, isExtended }: SeenCard): void {
    const { url } = place.exchange.request;
    if (!URL.canParse(url)) return;
    const interfaces = spokenInterfaces({ card, cardUrl: new URL(url) }).slice(0, MAX_KEPT);
    this.#cards.set(`${version} ${isExtended} ${endpointOf(url)}`, { card, interfaces });
  }

  addAnswer({ version, endpoint }: Inquiry): void {
    this.#answered.set(`${version} ${endpoint}`, true);
  }

  /** The endpoint has given a result in the call's version. */
  hasAnswered({ version, endpoint }: Inquiry): boolean {
    return this.#answered.has(`${version} ${endpoint}`);
  }

  /** There is reason to hold the endpoint to the call's version. */
  speaks(inquiry: Inquiry): boolean {
    return this.hasAnswered(inquiry) || this.offersFor(inquiry).length > 0;
  }

  offersFor({ version, transport, endpoint }: Inquiry): Offer[] {
    const path = pathOf(endpoint);
    const cut = path.lastIndexOf('/');
    return [...this.#cards.values()].flatMap(({ card, interfaces }) =>
      interfaces.flatMap(({ url, tenant, ...dialect }): Offer[] => {
        if (dialect.version !== version || dialect.transport !== transport) return [];
        const offered = pathOf(url.href);
        if (offered === path) return [{ card, tenant, pathTenant: undefined }];
        // Under an interface without a tenant, a longer path may be another agent's.
        const isUnder = transport === 'http+json' && tenant !== undefined && offered === path.slice(0, cut);
        return isUnder ? [{ card, tenant, pathTenant: percentDecoded(path.slice(cut + 1)) }] : [];
      }),
    );
  }
}
