import type { Listing } from '../../model/catalog';
import type { EngineContext } from '../context';
import { rowView } from '../rows/row-view';

export type ListingView = ReturnType<ReturnType<typeof compareApi>['listings']>[number];
export type Subject = 'messages' | 'catalogs';

const LATEST_LISTINGS = 30;

export function compareApi(context: EngineContext) {
  const { connections, rows } = context.model;
  const listingAt = (row: number): Listing =>
    rows.classOf(row).connection.listings.all.findLast((listing) => listing.row <= row)!;

  return {
    /** The first and the latest listings of every connection, closed ones too. A listing's first row is its id. */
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

    rowOutline: (row: number) => rowView(context, row),

    /** `a` and `b` are the rows of two messages, or of two listings. */
    async compare(subject: Subject, a: number, b: number, ignoresOrder: boolean) {
      if (subject === 'messages')
        return (await import('./messages')).compareMessages(context, [a, b], ignoresOrder);
      const { compareCatalogs } = await import('./catalogs');
      return compareCatalogs(context, [listingAt(a), listingAt(b)], ignoresOrder);
    },
  };
}
