import type { ListingView } from '../../core/engine/compare';
import type { ConnectionView } from '../../core/engine/connections/view';

/**
 * The default pair: the connection's latest listing against its previous one, or else against that of a server with
 * the same name, or else with the same protocol.
 */
export function likelyPair(
  listings: ListingView[],
  connection: string | undefined,
  connections: ConnectionView[],
): number[] {
  const protocolOf = (listing: ListingView | undefined): string | undefined =>
    connections.find(({ id }) => id === listing?.connection)?.identity?.protocol;
  const latest = listings.findLast((listing) => listing.connection === connection) ?? listings.at(-1);
  const others = listings.filter((listing) => listing !== latest);
  const other =
    others.findLast((listing) => listing.connection === latest?.connection) ??
    others.findLast((listing) => listing.connectionName === latest?.connectionName) ??
    others.findLast((listing) => protocolOf(listing) === protocolOf(latest)) ??
    others.at(-1);
  return latest && other ? [other.row, latest.row].sort((a, b) => a - b) : [];
}
