import type { InterventionKind, MessageDirection } from '../../capture/records';
import { decodeUtf8 } from '../../framing/bytes';
import { exactPartnerOf, openRequests } from '../../model/rows/pairs';
import type { RowKind } from '../../model/rows/row-index';
import { methodOf } from '../../model/rows/row-method';
import type { Place } from '../../model/rows/row-outline';
import { sliceBreaks } from '../../net/ports/time-slices';
import type { EngineContext } from '../context';
import type { Completions, FilterFault } from './filter-help';
import type { HeadView, TuckedView } from './head-view';
import { RowLister } from './lister';
import { FLAT, type ListOptions, type ListPosition, windowOffset } from './listing';
import { rowView, type RowView } from './row-view';

/** One line of the timeline. A header line also has the view of its first row. */
export interface LineView extends RowView {
  head: HeadView | undefined;
  tucked: TuckedView | undefined;
  isInFold: boolean;
  /** The fold that will hide it once its run has ended. */
  comingFold: number | undefined;
}

export interface RowWindow {
  /** How many lines the list has so far. */
  total: number;
  /** How many rows match so far, including those in closed groups and folds. */
  matches: number;
  offset: number;
  rows: LineView[];
  /** The part of the capture that has been searched, from 0 to 1, or undefined once it all has. */
  progress: number | undefined;
}

interface WireRow {
  kind: RowKind;
  method?: string;
  text: string;
  intervention?: {
    action: InterventionKind;
    dir: MessageDirection;
    reason: string;
    original: string;
    delivered: { dir: MessageDirection; text: string }[];
  };
}

export interface Totals {
  rows: number;
  bytes: number;
  openRequests: number;
  /** The checks of a large message are still to run. */
  isChecking: boolean;
  /** The clock time of the first record. */
  startedAt: number | undefined;
}

interface RowQuery {
  filter?: string;
  offset?: number;
  limit?: number;
}

export interface RowApi {
  /** Answers within a few frames. A longer search goes on until another is asked for, and announces changes. */
  rowWindow(
    filter: string,
    offset: number | 'tail',
    limit: number,
    options?: ListOptions,
  ): Promise<RowWindow>;
  rows(query?: RowQuery): Promise<{ total: number; rows: WireRow[] }>;
  /** The matches that follow the first `offset`, as soon as a search has found any. There are none at the end. */
  rowsAfter(filter: string, offset: number, limit: number): Promise<RowView[]>;
  wireRow(row: number): Promise<WireRow>;
  locate(filter: string, place: Place, options?: ListOptions): Promise<ListPosition>;
  /** The line that is `lines` further down, within the list's bounds. It does not wait for a search. */
  step(filter: string, from: Place, lines: number, options?: ListOptions): Promise<Place | undefined>;
  /** A request's response, or a response's request. */
  partnerOf(row: number): Promise<number | undefined>;
  filterFault(filter: string): Promise<FilterFault | undefined>;
  filterCompletions(filter: string, caret: number): Promise<Completions>;
  totals(): Totals;
  /** How many rows the first `records` records of the capture produce. */
  rowsIn(records: number): number;
}

export function rowApi(context: EngineContext): RowApi {
  const { capture, model, payloads, recorder, active } = context;
  const lister = new RowLister(context);

  async function wireRow(row: number): Promise<WireRow> {
    const rowClass = model.rows.classOf(row);
    const [kind, method] = [rowClass.kind, methodOf(model.rows, rowClass)];
    const wire = { kind, ...(method !== undefined && { method }), text: await payloads.text(row) };
    if (!rowClass.intervention) return wire;
    const { kind: action, dir, reason } = rowClass.intervention;
    const bytes = await payloads.ofIntervention(rowClass.intervention);
    const delivered = bytes.delivered.map((sent) => ({ dir: sent.dir, text: decodeUtf8(sent.bytes) }));
    return {
      ...wire,
      intervention: { action, dir, reason, original: decodeUtf8(bytes.original), delivered },
    };
  }

  return {
    wireRow,

    async rowWindow(filter, start, limit, options = FLAT) {
      const listing = lister.listing(filter, options);
      const rowCount = model.rows.length;
      lister.shown = options.isStopped ? undefined : listing;
      if (options.isStopped) listing.settle?.();
      else if (listing.isSearch) await lister.slice(listing);
      // Without a text search, finishing is quicker than painting a partial list first.
      else await lister.scanTo(listing, rowCount);
      const { matches, scanned } = listing;
      if (scanned < rowCount && !options.isStopped) void lister.scanInBackground(listing);
      const total = listing.count(options);
      const offset = windowOffset(start, limit, total);
      const views = listing
        .lines(options, offset, limit)
        .map(async ({ row, previous, describe, describeTucked, isInFold, comingFold }) => ({
          ...(await rowView(context, row, previous)),
          head: await describe?.(),
          tucked: await describeTucked?.(),
          isInFold: isInFold === true,
          comingFold,
        }));
      const progress = scanned < rowCount ? scanned / rowCount : undefined;
      return { total, matches, offset, rows: await Promise.all(views), progress };
    },

    async rows({ filter = '', offset = 0, limit = Infinity } = {}) {
      const listing = lister.listing(filter, FLAT);
      await lister.scanTo(listing, model.rows.length);
      const total = listing.matches;
      const rows: WireRow[] = [];
      const takeBreak = sliceBreaks(recorder.clock);
      for (const { row } of listing.lines(FLAT, Math.max(offset, 0), limit)) {
        rows.push(await wireRow(row));
        await takeBreak();
      }
      return { total, rows };
    },

    async rowsAfter(filter, offset, limit) {
      // These rows are printed once, with their findings.
      model.backlog.catchUp();
      const listing = lister.listing(filter, FLAT);
      await lister.scanTo(listing, model.rows.length, () => !listing.isSearch || listing.matches <= offset);
      return Promise.all(listing.lines(FLAT, offset, limit).map(({ row }) => rowView(context, row)));
    },

    async locate(filter, place, options = FLAT) {
      const listing = lister.listing(filter, options);
      // Where a row's line is depends on later rows too, once they are grouped or folded.
      if (!listing.isSearch) await lister.scanTo(listing, model.rows.length);
      else await lister.scanTo(listing, place.row + 1, () => lister.shown === listing);
      return listing.find(options, place);
    },

    async step(filter, from, lines, options = FLAT) {
      const listing = lister.listing(filter, options);
      if (!listing.isSearch) await lister.scanTo(listing, model.rows.length);
      const { position, isListed } = listing.find(options, from);
      // If the row is not listed, `position` is already that of the next row that is.
      const wanted = position + (!isListed && lines > 0 ? lines - 1 : lines);
      const [line] = listing.lines(options, Math.max(Math.min(wanted, listing.count(options) - 1), 0), 1);
      return line && { row: line.row, head: line.head };
    },

    partnerOf: (row) => exactPartnerOf(payloads, row),

    filterFault: async (filter) => (await import('./filter-help')).faultIn(filter),

    filterCompletions: async (filter, caret) =>
      (await import('./filter-help')).completionsAt(model, filter, caret),

    rowsIn: (records) => model.rowsBefore[records] ?? model.rows.length,

    totals: () => ({
      rows: model.rows.length,
      bytes: capture.byteCount,
      openRequests: openRequests(model).filter(({ request }) => active.has(request.connection)).length,
      isChecking: model.backlog.isBehind,
      startedAt: recorder.startedAt,
    }),
  };
}
