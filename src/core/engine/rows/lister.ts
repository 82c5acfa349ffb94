import { BoundedMap } from '../../model/bounded-map';
import type { Layout } from '../../model/rows/row-outline';
import { startSlice } from '../../net/ports/time-slices';
import type { EngineContext } from '../context';
import type { RowListings } from './filtered-listings';
import { everyRow, type RowListing } from './listing';

/** How often a search tells of its progress, once it has told of its first hits. */
const PROGRESS_MS = 100;
/** The screen's filter, and a few that a script polls. */
const KEPT_FILTERS = 4;

/** Keeps the latest filters' listings, and brings them up to date in slices. */
export class RowLister {
  readonly #context: EngineContext;
  readonly #everyRow: RowListing;
  readonly #kept = new BoundedMap<RowListings>(KEPT_FILTERS);
  readonly #pursued = new Set<RowListing>();
  /** The one on the screen, unless its search was stopped. No other is worked on unasked. */
  shown: RowListing | undefined;

  constructor(context: EngineContext) {
    this.#context = context;
    this.#everyRow = everyRow(context.model.rows);
  }

  async listing(filter: string, layout: Layout): Promise<RowListing> {
    if (filter === '' && !layout.isGrouped && !layout.isFolded) return this.#everyRow;
    const make = this.#kept.has(filter) ? undefined : (await import('./filtered-listings')).listingsOf;
    const listings = this.#kept.get(filter) ?? make!(this.#context, filter);
    this.#kept.set(filter, listings);
    return listings(layout);
  }

  slice(listing: RowListing): Promise<void> {
    return listing.advance(startSlice(this.#context.recorder.clock));
  }

  /** Works until so many rows are dealt with, or `goesOn` says no. */
  async reach(listing: RowListing, rowCount: number, goesOn = (): boolean => true): Promise<void> {
    while (goesOn()) {
      await this.slice(listing);
      if (listing.scanned >= rowCount) return;
      await this.#context.recorder.clock.nextTask();
    }
  }

  /** Goes on with the listing that is shown, without waiting to be asked for each slice. */
  async pursue(listing: RowListing): Promise<void> {
    if (this.#pursued.has(listing)) return;
    this.#pursued.add(listing);
    const { model, changes, recorder } = this.#context;
    const { clock } = recorder;
    let told = { at: clock.now(), matches: listing.matches };
    await clock.nextTask();
    await this.reach(listing, model.rows.length, () => {
      if (clock.now() > told.at + PROGRESS_MS || (told.matches === 0 && listing.matches > 0)) {
        told = { at: clock.now(), matches: listing.matches };
        changes.announce();
      }
      return this.shown === listing;
      // The next window runs into the same failure, and has someone to tell.
    }).catch(() => {});
    this.#pursued.delete(listing);
    changes.announce();
  }
}
