import type { RowIndex } from '../../model/rows/row-index';
import type { Layout, Place } from '../../model/rows/row-outline';
import type { HeadView } from './head-view';

interface ListedLine extends Place {
  /** The row before it among the matches, or in its group. */
  previous: number | undefined;
  isInFold?: boolean;
  describe?: () => Promise<HeadView>;
}

export interface Whereabouts {
  /** Of the place, or of the closed head that hides it, or of the next row that matches, or the list's end. */
  position: number;
  isListed: boolean;
  group?: string | undefined;
  fold?: number | undefined;
}

/** A filter's matches as the lines of a list. */
export interface RowListing {
  readonly matches: number;
  /** How many of the capture's rows it has dealt with. */
  readonly scanned: number;
  readonly isSearch: boolean;
  advance(mustPause: () => boolean): Promise<void>;
  /** Lists all that has been found, and looks for no more. */
  settle?(): void;
  count(layout: Layout): number;
  lines(layout: Layout, offset: number, limit: number): ListedLine[];
  find(layout: Layout, place: Place): Whereabouts;
}

export const FLAT: Layout = { isGrouped: false, isFolded: false, closedGroups: [], openFolds: [] };

/** What the first screen shows, for which no filter has to be loaded. */
export const everyRow = (rows: RowIndex): RowListing => ({
  get matches() {
    return rows.length;
  },
  get scanned() {
    return rows.length;
  },
  isSearch: false,
  advance: async () => {},
  count: () => rows.length,
  lines: (_, offset, limit) =>
    Array.from({ length: Math.max(Math.min(limit, rows.length - offset), 0) }, (_line, i) => ({
      row: offset + i,
      previous: offset + i > 0 ? offset + i - 1 : undefined,
    })),
  find: (_, { row }) => ({ position: row, isListed: true }),
});

/** Where a window on a list begins. It stays within the list, and as full as that allows. */
export const windowOffset = (asked: number | 'tail', limit: number, total: number): number =>
  Math.max(Math.min(asked === 'tail' ? total : asked, total - limit), 0);
