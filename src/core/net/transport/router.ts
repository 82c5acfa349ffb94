import type { Header, Route } from '../../capture/records';
import { channelOf, isMixedContent } from '../address';
import type { LiveConnection } from '../client/live-connection';
import { credentialHeaders } from '../credentials/index';
import { browserOwnedHeader } from '../header-rules';
import { COMPANION_GONE, type Network, type Networks } from '../ports/index';
import type { Outgoing } from './transfer';

/** Why a page cannot make this connection by itself, if it cannot. */
export function whyNotDirect(
  address: URL,
  headers: Header[],
  pageOrigin: string | undefined,
): string | undefined {
  if (pageOrigin === undefined) return undefined;
  if (channelOf(address) === 'stdio') return 'A page cannot start a process.';
  if (isMixedContent(address, pageOrigin))
    return `This page came over https, and may not call ${address.origin}, which is not encrypted.`;
  const owned = browserOwnedHeader(headers);
  return owned && `A browser does not let a page set the ${owned} header.`;
}

/** Picks a line's network. Unless the route is pinned, it goes direct first and stays on the relay once it has moved there. */
export class Router {
  readonly #live: LiveConnection;
  readonly #networks: Networks;
  #route: Route;

  constructor(live: LiveConnection, networks: Networks, route: Route) {
    this.#live = live;
    this.#networks = networks;
    this.#route = route;
  }

  get route(): Route {
    return this.#route;
  }

  get relay(): Network | undefined {
    return this.#networks.relay?.(this.#live.address);
  }

  get current(): Network {
    return this.#route === 'direct' ? this.#networks.direct : (this.relay ?? NO_RELAY);
  }

  /** Returns whether it moved. */
  move(reason: string): boolean {
    const mayMove = this.relay !== undefined && !this.#live.pins.route && this.#route === 'direct';
    if (mayMove) this.#take('relay', 'moved to the relay', reason);
    return mayMove;
  }

  networkFor({ url, priority, channel, headers }: Outgoing): Network {
    const live = this.#live;
    if (channel === 'webhook') return this.relay ?? NO_RELAY;
    if (
      this.#route === 'relay' &&
      !this.relay &&
      !live.pins.route &&
      !whyNotDirect(live.address, credentialHeaders(live), live.pageOrigin)
    ) {
      this.#take('direct', 'back to the direct route', 'The companion has stopped.');
    }
    if (this.#route === 'direct' && live.trusts(url)) {
      const slots = live.recorder.slotsFor(this.current, url);
      const obstacle = whyNotDirect(
        new URL(url),
        [...headers, ...(live.credentials?.headers ?? [])],
        live.pageOrigin,
      );
      if (obstacle) this.move(obstacle);
      else if (channel && credentialHeaders(live).length > 0)
        this.move('A page cannot set headers on a WebSocket.');
      else if (!slots.hasRoomFor(priority))
        this.move(`A browser opens ${slots.capacity} connections to a host, and they ran short.`);
    }
    if (live.trusts(url)) this.current.trust?.(url);
    return this.current;
  }

  #take(route: Route, title: string, reason: string): void {
    const { recorder, connection } = this.#live;
    this.#route = route;
    recorder.record({ type: 'route', connection: connection.id, route, blindSpots: this.current.blindSpots });
    this.#live.note(title, reason);
  }
}

const NO_RELAY: Network = {
  route: 'relay',
  blindSpots: [],
  slots: () => Infinity,
  send: () => Promise.reject(new Error(COMPANION_GONE)),
};
