import type { Json } from '../../json/json';
import { percentDecoded } from '../../json/values';
import { BoundedMap } from '../../model/bounded-map';
import type { Place } from '../../model/checks/rule';
import { isCard } from '../card/card';
import { usableInterfaces, type UsableInterface } from '../card/interfaces';
import { member } from '../member';
import type { Version } from '../methods';
import { endpointOf, type A2aCall } from './call';
import { cardFaults } from './shapes';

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

/** Other kinds of manifest have a `url` and `capabilities` too, so a card must have one of these. */
const CARD_MEMBERS = ['supportedInterfaces', 'skills', 'defaultInputModes', 'defaultOutputModes'];

/** The version to check a card against. Undefined if it is no card, or of a version that has no rules here. */
export function cardVersion(card: Json, address: string): Version | undefined {
  if (!isCard(card) || !CARD_MEMBERS.some((name) => member(card, name).exists)) return undefined;
  const listsInterfaces = member(card, 'supportedInterfaces').exists;
  const stated = member(card, 'protocolVersion').string;
  if (listsInterfaces && !card.get('url').exists) return '1.0';
  // A card for clients of both versions may write its security schemes for either.
  if (listsInterfaces) return cardFaults(card, '0.3').length < cardFaults(card, '1.0').length ? '0.3' : '1.0';
  if (stated !== undefined)
    return /^1\.0\b/.test(stated) ? '1.0' : /^0\.3\b/.test(stated) ? '0.3' : undefined;
  // Cards had this name before 0.3, and at first stated no version.
  if (/\/agent\.json(\?|$)/.test(address)) return undefined;
  return card.get('url').exists ? '0.3' : '1.0';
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
        const isUnder = binding.routes && tenant !== undefined && declared === path.slice(0, cut);
        return isUnder ? [{ card, tenant, pathTenant: percentDecoded(path.slice(cut + 1)) }] : [];
      }),
    );
  }
}
