import { isGrpc } from '../../capture/headers';
import type { Cause, Header, NoteRecord, Pins, Route } from '../../capture/records';
import type { Connection } from '../../model/connection';
import { channelOf, isMixedContent } from '../address';
import { credentialHeaders, type CredentialSource } from '../credentials';
import { whyBrowserRefuses } from '../header-rules';
import { COMPANION_GONE, type Network } from '../ports';
import type { Recorder } from './recorder';
import type { Outgoing } from './transfer';

/** The part of a `LiveConnection` that its router uses. */
export interface RoutedConnection extends CredentialSource {
  readonly recorder: Recorder;
  readonly connection: Connection;
  readonly address: URL;
  readonly pins: Pins;
  readonly pageOrigin: string | undefined;
  note(title: string, text: string, cause?: Cause, verdict?: NoteRecord['verdict']): void;
}

export const WHY_NO_GRPC = 'gRPC needs HTTP/2 trailers, which a page cannot read.';

/** Returns the reason why a page cannot make this connection without the relay, if there is one. */
export function whyNotDirect(
  address: URL,
  headers: Header[],
  pageOrigin: string | undefined,
): string | undefined {
  if (pageOrigin === undefined) return undefined;
  if (channelOf(address) === 'stdio') return 'A page cannot start a process.';
  if (isMixedContent(address, pageOrigin))
    return `This page came over https, and may not call ${address.origin}, which is not encrypted.`;
  return whyBrowserRefuses(headers);
}

/** Chooses a connection's network. Unless the route is pinned, it starts direct, and moves to the relay if it must. */
export class Router {
  readonly #live: RoutedConnection;
  #route: Route;
  /** The id of the connection's tap, which has the certificates and the proxy for its server. */
  tap: string | undefined;

  constructor(live: RoutedConnection, route: Route) {
    this.#live = live;
    this.#route = route;
  }

  get route(): Route {
    return this.#route;
  }

  get relay(): Network | undefined {
    return this.#live.recorder.networks.relay?.(this.#live.address);
  }

  /** The route for an audit or a sign-in. The relay sees more than the page does, so it is used unless the user forbade it. */
  get preferredRoute(): Route {
    return this.relay && this.#live.pins.route !== 'direct' ? 'relay' : 'direct';
  }

  get current(): Network {
    return this.#route === 'direct' ? this.#live.recorder.networks.direct : (this.relay ?? NO_RELAY);
  }

  get canSendGrpc(): boolean {
    return !this.#live.pageOrigin || this.preferredRoute === 'relay';
  }

  /** Returns whether it moved. */
  moveToRelay(reason: string): boolean {
    const mayMove = this.relay !== undefined && !this.#live.pins.route && this.#route === 'direct';
    if (mayMove) this.#switchTo('relay', 'moved to the relay', reason);
    return mayMove;
  }

  networkFor({ url, priority, channel, headers }: Outgoing): Network {
    const live = this.#live;
    if (channel === 'webhook') return this.relay ?? NO_RELAY;
    if (isGrpc(headers) && !this.canSendGrpc) return NO_RELAY;
    if (isGrpc(headers) && live.pageOrigin) this.moveToRelay(WHY_NO_GRPC);
    if (
      this.#route === 'relay' &&
      !this.relay &&
      !live.pins.route &&
      !whyNotDirect(live.address, credentialHeaders(live), live.pageOrigin)
    ) {
      this.#switchTo('direct', 'back to the direct route', 'The companion has stopped.');
    }
    if (this.#route === 'direct' && live.trusts(url)) {
      const slots = live.recorder.slotsFor(this.current, url);
      const obstacle = whyNotDirect(
        new URL(url),
        [...headers, ...(live.credentials?.headers ?? [])],
        live.pageOrigin,
      );
      if (obstacle) this.moveToRelay(obstacle);
      else if (channel && credentialHeaders(live).length > 0)
        this.moveToRelay('A page cannot set headers on a WebSocket.');
      else if (!slots.hasRoomFor(priority))
        this.moveToRelay(`A browser opens ${slots.capacity} connections to a host, and they ran short.`);
    }
    if (live.trusts(url)) this.current.trust?.(url);
    return this.current;
  }

  #switchTo(route: Route, title: string, reason: string): void {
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
