import { BoundedMap } from '../../model/bounded-map';
import type { Layout } from '../../model/rows/row-outline';
import { startSlice } from '../../net/ports/time-slices';
import type { EngineContext } from '../context';
import { listingsOf, type RowListings } from './filtered-listings';
import { everyRow, type RowListing } from './listing';

/** How often a search reports its progress after its first hits. */
const PROGRESS_MS = 100;
/** Enough for the filter on the screen and a few that a script polls. */
const KEPT_FILTERS = 4;

/** Caches the listings of the latest filters, and brings them up to date a slice at a time. */
export class RowLister {
  readonly #context: EngineContext;
  readonly #everyRow: RowListing;
  readonly #kept = new BoundedMap<RowListings>(KEPT_FILTERS);
  /** Kept apart, so that clearing a filter never has to read every row again. */
  #unfiltered: RowListings | undefined;
  readonly #scanning = new Set<RowListing>();
  /** The listing on the screen, unless its search was stopped. Only this one is scanned in the background. */
  shown: RowListing | undefined;

  constructor(context: EngineContext) {
    this.#context = context;
    this.#everyRow = everyRow(context.model.rows);
  }

  listing(filter: string, layout: Layout): RowListing {
    const isArranged = layout.isGrouped || layout.isFolded || layout.isCondensed;
    if (filter === '' && (!isArranged || this.#everyRow.matches === 0)) return this.#everyRow;
    const kept = filter === '' ? this.#unfiltered : this.#kept.get(filter);
    const listings = kept ?? listingsOf(this.#context, filter);
    if (filter === '') this.#unfiltered = listings;
    else this.#kept.set(filter, listings);
    return listings(layout);
  }

  slice(listing: RowListing): Promise<void> {
    return listing.advance(startSlice(this.#context.recorder.clock));
  }

  /** Scans until `rowCount` rows are done, or `shouldContinue` returns false. */
  async scanTo(listing: RowListing, rowCount: number, shouldContinue = (): boolean => true): Promise<void> {
    while (shouldContinue()) {
      await this.slice(listing);
      if (listing.scanned >= rowCount) return;
      await this.#context.recorder.clock.nextTask();
    }
  }

  /** Keeps scanning for as long as the listing is shown, and announces its progress. */
  async scanInBackground(listing: RowListing): Promise<void> {
    if (this.#scanning.has(listing)) return;
    this.#scanning.add(listing);
    const { model, changes, recorder } = this.#context;
    const { clock } = recorder;
    let announced = { at: clock.now(), matches: listing.matches };
    await clock.nextTask();
    await this.scanTo(listing, model.rows.length, () => {
      if (clock.now() > announced.at + PROGRESS_MS || (announced.matches === 0 && listing.matches > 0)) {
        announced = { at: clock.now(), matches: listing.matches };
        changes.announce();
      }
      return this.shown === listing;
      // The next `rowWindow` call will meet the same failure, and can report it.
    }).catch(() => {});
    this.#scanning.delete(listing);
    changes.announce();
  }
}
