import { withoutNumbers } from '../../capture/masking/stand-ins';
import type { CatalogBreak } from '../../diff/breaks';
import type { Listing } from '../../model/catalog';
import type { EngineContext } from '../context';
import { rowView, type RowView } from '../rows/row-view';
import type { Comparison } from './messages';
import { catalogChangesAfter, type CatalogChanges } from './restarts';
import type { Baseline, RunChanges } from './runs';
import type { Snapshot } from './snapshot';

export interface ListingView {
  /** The row of its first message, which also serves as its id. */
  row: number;
  at: number;
  connection: string;
  connectionName: string;
  connectionOrdinal: number;
  /** Which of its connection's listings it is, from 1. */
  number: number;
}

export type Subject = 'messages' | 'catalogs';

export interface CompareApi {
  /** The first and the latest catalog listings of every connection, including closed ones. */
  listings(): ListingView[];
  rowOutline(row: number): Promise<RowView>;
  /** `a` and `b` are the rows of two messages, or of two listings. */
  compare(
    subject: Subject,
    a: number,
    b: number,
    ignoresOrder: boolean,
  ): Promise<Comparison & { breaks?: CatalogBreak[] }>;
  /** The latest of each of a connection's lists, if it has listed any, to compare with another capture's. */
  latestCatalog(connection: string): Promise<Snapshot | undefined>;
  /** The last run of the same call, if there is one to compare with. */
  baseline(operation: string): Promise<Baseline>;
  runChanges(operation: string): Promise<RunChanges | undefined>;
  /** For each server, what its latest restart changed in its catalog, if anything. */
  catalogChanges(): Promise<CatalogChanges[]>;
}

const LATEST_LISTINGS = 30;

export function compareApi(context: EngineContext): CompareApi {
  const { connections, operations, rows } = context.model;
  const listingAt = (row: number): Listing =>
    rows.classOf(row).connection.listings.all.findLast((listing) => listing.row <= row)!;

  return {
    listings: () =>
      [...connections.values()].flatMap(({ id, name, ordinal, listings: { all } }) =>
        all
          .map(({ row }, index) => ({ row, number: index + 1 }))
          .filter(({ number }) => number === 1 || number > all.length - LATEST_LISTINGS)
          .map((listing) => ({
            ...listing,
            at: rows.at(listing.row),
            connection: id,
            connectionName: name,
            connectionOrdinal: ordinal,
          })),
      ),

    rowOutline: (row) => rowView(context, row),

    async compare(subject, a, b, ignoresOrder) {
      if (subject === 'messages')
        return (await import('./messages')).compareMessages(context, a, b, ignoresOrder);
      const { compareListings } = await import('./catalogs');
      const { fates: _, ...comparison } = await compareListings(
        context,
        listingAt(a),
        listingAt(b),
        ignoresOrder,
      );
      return comparison;
    },

    async latestCatalog(connection) {
      const listing = connections.get(connection)?.listings.latest();
      return listing && (await import('./snapshot')).snapshotOf(context, listing, withoutNumbers);
    },

    baseline: async (id) =>
      operations.has(id)
        ? (await import('./runs')).baselineOf(context, operations.get(id)!)
        : { status: 'first' },

    runChanges: async (id) =>
      operations.has(id) ? (await import('./runs')).runChanges(context, operations.get(id)!) : undefined,

    async catalogChanges() {
      const latest = context.model.servers.flatMap((server) =>
        server.restarts.slice(-1).map((restart) => catalogChangesAfter(context, server, restart)),
      );
      return (await Promise.all(latest)).filter((changes) => changes !== undefined);
    },
  };
}
